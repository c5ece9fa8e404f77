package fix

import (
	"cmp"
	"slices"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/internal/text"
)

// secretWords holds the longest word of each line of each secret in a file. No escape or quoting changes such a word.
type secretWords map[string]bool

var (
	token = text.Pattern(`[\pL\pN]+`)
	// namedValue and flagValue find settings in comments and prose, which no document tree holds.
	namedValue = text.Pattern(`([\w-]+)["']?[ \t]*[:=][ \t]*["']?((?:Bearer |Basic )?[^\s"',{[][^\s"',]*)`)
	flagValue  = text.Pattern(`[\s"'](--?[\w-]+)[\s"',/#]+(?:- +)?([^\s"',\]-][^\s"',\]]*)`)
	// namesVariables are the keys whose values are only the names of variables.
	namesVariables = []string{"bearer_token_env_var", "env_http_headers", "env_vars", "env_keys"}
	variableName   = text.Pattern(`^[A-Z]+(?:_[A-Z]+)*$`)
)

// findSecrets takes a file's text, and its tree if it has one.
func findSecrets(text string, top *document.Node) secretWords {
	words := secretWords{}
	words.addTree(top, "")
	text = withoutReferences(text)
	for _, found := range namedValue().FindAllStringSubmatch(text, -1) {
		if !variableName().MatchString(found[2]) {
			words.addCredential(found[2], secret.Named(found[1], found[2], true))
		}
	}
	for _, found := range flagValue().FindAllStringSubmatch(text, -1) {
		words.addCredential(found[2], secret.Argument(found[1], found[2], true))
	}
	return words
}

func (w secretWords) shownIn(line string) bool {
	known := slices.ContainsFunc(token().FindAllString(line, -1), func(word string) bool { return w[word] })
	return known || secret.Named("", withoutReferences(line), true).Credential && !mentionsVariableKey(line)
}

func mentionsVariableKey(line string) bool {
	return text.ContainsAny(line, namesVariables...)
}

// withoutReferences keeps a variable in a client's own syntax from being taken for a secret. Its default can be one.
func withoutReferences(value string) string {
	return reference().ReplaceAllStringFunc(value, func(written string) string {
		part := environmentVariable(written)
		part.Name = "NAME"
		return part.String()
	})
}

// addTree is given the item before n, when that is in a list.
func (w secretWords) addTree(n *document.Node, previous string) {
	if n == nil || slices.Contains(namesVariables, n.Key) && (!n.IsScalar() || n.Text == strings.ToUpper(n.Text)) {
		return
	}
	if value := withoutReferences(n.Text); n.IsScalar() {
		w.add(value, secret.Named(n.Key, value, false))
		w.add(value, secret.Argument(previous, value, false))
	}
	previous = ""
	for _, child := range n.Children {
		if w.addTree(child, previous); n.Is(document.List) {
			previous = child.Text
		}
	}
}

func (w secretWords) addCredential(value string, masked secret.Masked) {
	if masked.Credential {
		w.add(value, masked)
	}
}

func (w secretWords) add(value string, masked secret.Masked) {
	if value == masked.Text {
		return
	}
	kept := token().FindAllString(masked.Text, -1)
	for line := range strings.Lines(value) {
		words := token().FindAllString(line, -1)
		// None is gone when the secret repeats a word that stays, such as the user's name.
		if gone := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(kept, word) }); len(gone) > 0 {
			words = gone
		}
		if len(words) > 0 {
			w[slices.MaxFunc(words, func(a, b string) int { return cmp.Compare(len(a), len(b)) })] = true
		}
	}
}
