package secret

import (
	"slices"
	"strings"
	"unicode"

	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/internal/text"
)

// namedInText finds name=value, "name": "value" and a header's line. Prose such as "password: how to reset" is none of them.
var namedInText = text.Pattern(`(?i)(?:([\w-]+)(?:=|\\?["']\s*:\s*\\?["'])|\b(authorization|cookie|x-[\w-]+): *)((?:bearer |basic )?[^\s"'&;]+)`)

// InCall reports whether an argument of a call holds a credential. It asks for more
// evidence than [Named] does, since calls are made of keys, cursors and random ids.
func InCall(name, value string) bool {
	if isCredentialArgument(name, value) {
		return true
	}
	for _, found := range namedInText().FindAllStringSubmatch(value, -1) {
		if isCredentialArgument(found[1]+found[2], found[3]) {
			return true
		}
	}
	previous := ""
	for word := range strings.FieldsSeq(value) {
		if Named("id", word, true).Credential || previous == "Bearer" && looksLikeKey(word) {
			return true
		}
		previous = word
	}
	return false
}

// MaskInCall masks what [InCall] finds, in a value of a call's result.
func MaskInCall(name, value string) string {
	if isCredentialArgument(name, value) {
		return template.Mask
	}
	value = namedInText().ReplaceAllStringFunc(value, func(pair string) string {
		if found := namedInText().FindStringSubmatch(pair); found != nil && isCredentialArgument(found[1]+found[2], found[3]) {
			return strings.TrimSuffix(pair, found[3]) + template.Mask
		}
		return pair
	})
	previous := ""
	return nonSpace().ReplaceAllStringFunc(value, func(word string) string {
		afterBearer := previous == "Bearer"
		previous = word
		if masked := Named("id", word, true); masked.Credential {
			return masked.Text
		} else if afterBearer && looksLikeKey(word) {
			return template.Mask
		}
		return word
	})
}

var nonSpace = text.Pattern(`[^\s"']+`)

func isCredentialArgument(name, value string) bool {
	// Tokens may also be words, or a count of them.
	if strings.HasSuffix(strings.ToLower(name), "tokens") && strings.ContainsAny(value, digits) && strings.ContainsFunc(value, unicode.IsLetter) &&
		isCredentialArgument(name[:len(name)-1], value) {
		return true
	}
	if !sensitiveName(name) || !Named(name, value, true).Credential {
		return false
	}
	words := nameWords(name)
	has := func(list string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return oneOf(word, list) })
	}
	switch last := words[len(words)-1]; {
	case has("api access secret private auth bearer refresh license client signing encryption master subscription") && last != "id":
		return true
	case has("page next continuation cursor sync progress resume idempotency public"), oneOf(last, "id ids sessionid"):
		return false
	case oneOf(last, "key keys session sig signature sk"): // as in issueKey: PROJ-1
		return looksLikeKey(value) && !isPath(value)
	case last == "token": // a currency's symbol or address is none
		return len(value) >= 8 && !strings.HasPrefix(value, "0x")
	}
	return true
}

// Within gives the credentials that are part of a value, such as the password of a URL.
func Within(value string) (parts []string) {
	for _, s := range textSpans(value, "", false) {
		if part := value[s.start:s.end]; !s.precaution {
			parts = append(parts, part, unescape(part))
			if _, password, isLogin := strings.Cut(part, ":"); isLogin {
				parts = append(parts, password, unescape(password))
			}
		}
	}
	return parts
}
