package secret

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// maxSpelledBytes is longer than a password. What is longer still is a key, which has few characters to escape.
const maxSpelledBytes = 512

// Spellings matches a credential however JSON, a URL or HTML escapes it, since no two
// libraries escape the same characters. It is nil when there is nothing to escape.
func Spellings(value string) *regexp.Regexp {
	if len(value) > maxSpelledBytes || !utf8.ValidString(value) || !strings.ContainsFunc(value, mayBeEscaped) {
		return nil
	}
	var pattern strings.Builder
	for _, c := range value {
		if !mayBeEscaped(c) {
			pattern.WriteString(regexp.QuoteMeta(string(c)))
			continue
		}
		units, octets := "", ""
		for _, unit := range utf16.AppendRune(nil, c) {
			units += fmt.Sprintf(`\\+u%04x`, unit)
		}
		for _, octet := range []byte(string(c)) {
			octets += fmt.Sprintf(`(?:%%|\\+x)%02x`, octet)
		}
		fmt.Fprintf(&pattern, `(?:(?i:%s|%s)|&#?\w+;|\\*%s)`, units, octets, regexp.QuoteMeta(string(c)))
	}
	return regexp.MustCompile(pattern.String())
}

func mayBeEscaped(c rune) bool {
	return !('a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '-' || c == '_' || c == '.')
}
