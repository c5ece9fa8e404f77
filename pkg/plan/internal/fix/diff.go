package fix

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"

	"mcplumb/pkg/internal/edit"
)

var (
	errSecretInDiff = errors.New("its diff would show a secret")
	errNotPlainText = errors.New("its diff would hold control characters, or UTF-16")
)

// Diff gives one of [Fixer.Changes] as a unified diff, under a relative name. It shortens
// the context to get away from a secret, down to the one line that git apply needs.
func (x *Fixer) Diff(file *edit.Text, name string) (string, error) {
	before, after := string(file.Original()), string(file.Bytes())
	edits := udiff.Lines(before, after)
	from := label("a/" + name)
	if !file.Exists() {
		from = "/dev/null"
	}
	var problem error
	for context := 3; context > 0; context-- {
		diff, err := udiff.ToUnified(from, label("b/"+name), before, edits, context)
		if err != nil {
			return "", err
		}
		if problem = checkLines(diff, x.secrets[file]); problem == nil {
			return diff, nil
		}
	}
	return "", problem
}

// label quotes a file's name as git does.
func label(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r == '"' || r == '\\' || !unicode.IsPrint(r) }) {
		return name
	}
	var quoted strings.Builder
	for _, b := range []byte(name) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			fmt.Fprintf(&quoted, `\%03o`, b)
		} else {
			quoted.WriteByte(b)
		}
	}
	return `"` + quoted.String() + `"`
}

func checkLines(diff string, secrets secretWords) error {
	for line := range strings.Lines(diff[strings.Index(diff, "\n@@")+1:]) {
		if line[0] == '@' {
			continue
		}
		line = strings.TrimRight(line[1:], "\r\n")
		if strings.ContainsFunc(line, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }) {
			return errNotPlainText
		}
		if secrets.shownIn(line) {
			return errSecretInDiff
		}
	}
	return nil
}
