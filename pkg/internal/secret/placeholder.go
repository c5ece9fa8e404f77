package secret

import (
	"slices"
	"strings"

	"mcplumb/pkg/internal/template"
)

// Placeholder reports whether text holds something that a README's reader was meant to replace.
func Placeholder(text string) bool {
	if _, after, ok := strings.Cut(text, "<"); ok {
		inside, _, closed := strings.Cut(after, ">")
		if closed && len(inside) > 2 && isAlphanumeric(rune(inside[0])) && isAlphanumeric(rune(inside[len(inside)-1])) &&
			strings.TrimFunc(inside, func(r rune) bool { return isNameCharacter(r) || r == ' ' }) == "" {
			return true
		}
	}
	lower := strings.ToLower(text)
	if strings.Contains(lower, "/path/to/") {
		return true
	}
	for word := range strings.FieldsFuncSeq(strings.ReplaceAll(lower, "_", "-"), func(r rune) bool { return r != '-' && isSeparator(r) }) {
		instruction := strings.HasPrefix(word, "your-") || strings.Contains(word, "-your-") || strings.HasSuffix(word, "-here") ||
			strings.HasPrefix(word, "replace-with") || oneOf(word, "changeme change-me replaceme replace-me placeholder")
		if instruction && !looksLikeKey(word) || strings.HasSuffix(word, "xxxx") || word == "xxx" {
			return true
		}
	}
	return false
}

// standsIn reports whether the text in a secret's place only shows where one goes.
func standsIn(text string) bool {
	const vocabulary = "your my the a an api access auth personal private bearer client app bot key apikey token secret password passwd pass pwd " +
		"user username here goes insert enter put paste add set fill in replace change me this with real actual " +
		"redacted removed hidden masked omitted censored todo tbd fixme dummy example sample placeholder unset not none empty required unused " +
		"n needed undefined value"
	text = strings.TrimSpace(text)
	if Placeholder(text) || isFiller(text) || namesVariable(text) || strings.HasSuffix(text, "EXAMPLE") || strings.HasSuffix(text, "EXAMPLEKEY") {
		return true
	}
	if longestRun(text) >= 12 && looksLikeKey(text) {
		return false
	}
	words := nameWords(text)
	cutShort := strings.Contains(text, "...") || strings.Contains(text, "…") || strings.Contains(text, "***")
	isName := len(words) > 2 && text == strings.ToUpper(text) && !strings.ContainsAny(text, digits+"-") && oneOf(words[len(words)-1], "key token secret password")
	announced := len(words) > 1 && (oneOf(words[0], "your insert enter paste replace") || oneOf(words[len(words)-1], "here aqui hier ici")) ||
		slices.Contains(words, "redacted") || len(words) == 1 && strings.HasPrefix(words[0], "your") && sensitiveWord(words[0])
	return cutShort || isName || announced || isBracketed(text) ||
		len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !oneOf(word, vocabulary) })
}

// isFiller spots text such as xxx, 0000 or sk-..., which has at most a key's prefix.
func isFiller(text string) bool {
	for prefix := range strings.SplitSeq(keyPrefixes, " ") {
		text = strings.TrimPrefix(text, prefix)
	}
	return strings.Trim(text, ".…*_-?•xX# ") == "" || len(text) > 8 && strings.Trim(text, "0-") == ""
}

// namesVariable spots a reference in the syntax of a programming language, or without its braces.
func namesVariable(text string) bool {
	return slices.ContainsFunc([]string{"$env:", "$env.", "env:", "$input:", "input:", "process.env.", "$process.env.", "os.environ/"}, func(prefix string) bool {
		name, found := strings.CutPrefix(text, prefix)
		return found && template.ValidName(strings.ReplaceAll(name, "-", "_"))
	})
}

// isBracketed spots a name in a template's brackets, such as {token}, [API KEY] or __TOKEN__.
func isBracketed(text string) bool {
	for _, pair := range [][2]string{{"{", "}"}, {"[", "]"}, {"<", ">"}, {"__", "__"}, {"${", "}"}, {"%", "%"}} {
		if strings.HasPrefix(text, pair[0]) && strings.HasSuffix(text, pair[1]) && !strings.ContainsAny(text, `"=`) {
			return true
		}
	}
	return false
}

// isVaultReference spots the address of a secret in a secret manager.
func isVaultReference(text string) bool {
	scheme, _, found := strings.Cut(text, ":")
	return found && oneOf(scheme, "op vault keyring keychain secretref") && strings.Contains(text, "/") || strings.HasPrefix(text, "arn:aws:")
}
