package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Plain makes s one harmless line: control characters, line separators and
// marks that reorder or hide text are spelled out as \u escapes.
func Plain(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, isHazard) {
		return s
	}
	var plain strings.Builder
	for _, r := range s {
		if isHazard(r) {
			fmt.Fprintf(&plain, `\u%04x`, r)
		} else {
			plain.WriteRune(r)
		}
	}
	return plain.String()
}

// LogLine is Plain for a line that a CI runner may read, which obeys ##[command] and ##vso[command] anywhere in it.
func LogLine(s string) string {
	if s = Plain(s); strings.Contains(s, "##") {
		s = strings.ReplaceAll(strings.ReplaceAll(s, "##[", `##\u005b`), "##vso[", `##vso\u005b`)
	}
	return s
}

// Bounded is Plain, cut to at most limit characters.
func Bounded(s string, limit int) string {
	if runes := []rune(Plain(s)); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return Plain(s)
}

func isHazard(r rune) bool {
	const zeroWidthJoiner = '\u200d' // part of many emoji and scripts
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return r != zeroWidthJoiner && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point)
}
