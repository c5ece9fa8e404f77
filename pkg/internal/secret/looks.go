package secret

import (
	"strings"
	"unicode"
)

const (
	digits    = "0123456789"
	hexDigits = digits + "abcdefABCDEF"
	lowerCase = "abcdefghijklmnopqrstuvwxyz"
)

func isAlphanumeric(r rune) bool {
	return '0' <= r && r <= '9' || 'A' <= r && r <= 'Z' || 'a' <= r && r <= 'z'
}

func isSeparator(r rune) bool     { return !isAlphanumeric(r) }
func isNameCharacter(r rune) bool { return isAlphanumeric(r) || r == '_' || r == '-' || r == '.' }
func isWordCharacter(r rune) bool { return isNameCharacter(r) || r == '/' || r == '+' || r == '~' }

func oneOf(word, list string) bool {
	return !strings.Contains(word, " ") && word != "" && strings.Contains(" "+list+" ", " "+word+" ")
}

// keyPrefixes are how issuers mark their tokens.
const keyPrefixes = "sk- sk_live_ sk_test_ rk_live_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xoxb- xoxp- xoxa- xapp- " +
	"AKIA ASIA AIza ya29. eyJ hf_ npm_ pypi- sbp_ ntn_ lin_api_ tvly- pplx- figd_ dop_v1_ shpat_ whsec_ private_ secret_"

func hasKeyPrefix(word string) bool {
	if len(word) < 16 {
		return false
	}
	for prefix := range strings.SplitSeq(keyPrefixes, " ") {
		if rest, ok := strings.CutPrefix(word, prefix); ok {
			return strings.Trim(rest, lowerCase+"-_./") != "" && longestRun(rest) >= 8 || longestRun(rest) >= 16
		}
	}
	return false
}

// looksLikeKey reports whether text holds a marked token, or a stretch that no one would type as a name.
func looksLikeKey(text string) bool {
	if len(text) < 16 {
		return false
	}
	if hasKeyPrefix(text) {
		return true
	}
	for run := range strings.FieldsFuncSeq(text, isSeparator) {
		mixed := strings.ContainsAny(run, digits) && strings.Trim(run, digits) != ""
		changes := classChanges(run)
		if len(run) >= 32 || mixed && len(run) >= 20 && (changes >= 2 || len(run) >= 24) || len(run) >= 16 && changes*4 >= len(run) {
			return true
		}
	}
	// Base64 is broken up by its own punctuation.
	capitals := 0
	for _, r := range text {
		if unicode.IsUpper(r) {
			capitals++
		}
	}
	return len(text) >= 20 && !hasUUID(text) && capitals*4 >= len(text) && classChanges(text)*5 >= len(text) && strings.ContainsAny(text, lowerCase)
}

// classChanges counts the steps between digits and letters, and from lower to upper case.
func classChanges(text string) int {
	changes := 0
	for i := 1; i < len(text); i++ {
		a, b := rune(text[i-1]), rune(text[i])
		if isAlphanumeric(a) && isAlphanumeric(b) && (unicode.IsDigit(a) != unicode.IsDigit(b) || unicode.IsLower(a) && unicode.IsUpper(b)) {
			changes++
		}
	}
	return changes
}

func longestRun(text string) int {
	longest := 0
	for run := range strings.FieldsFuncSeq(text, isSeparator) {
		longest = max(longest, len(run))
	}
	return longest
}

func hasUUID(text string) bool {
	const length = 36
	for i := 0; i+length <= len(text); i++ {
		if s := text[i : i+length]; s[8] == '-' && s[13] == '-' && s[18] == '-' && s[23] == '-' && strings.Trim(s, hexDigits+"-") == "" {
			return true
		}
	}
	return false
}
