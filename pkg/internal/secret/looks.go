package secret

import (
	"slices"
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

// nameWords splits API_KEY, x-api-key and apiKey alike.
func nameWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && (unicode.IsLower(previous) || unicode.IsDigit(previous)) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), isSeparator)
}

// sensitiveName reports whether a header, variable, flag or parameter of this name holds a secret.
func sensitiveName(name string) bool {
	words := nameWords(name)
	if len(words) == 0 || name == "PWD" || oneOf(words[0], "no use enable disable skip allow require max") && len(words) > 1 {
		return false
	}
	const describes = "file path dir url uri endpoint host port name type mode method env var limit ttl timeout expiry " +
		"enabled count size prefix provider scope scopes sock store domain issuer audience region user username email"
	if oneOf(words[len(words)-1], describes) {
		return false
	}
	return slices.ContainsFunc(words, func(word string) bool {
		word = strings.TrimRight(word, digits)
		endings := []string{"token", "secret", "password", "passwd", "apikey", "accesskey", "secretkey", "privatekey"}
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) }) ||
			oneOf(word, "key keys secrets pass pwd passphrase auth authorization authentication credential credentials creds "+
				"cookie cookies bearer pat jwt sig signature session sessionid")
	})
}

// identifierName reports whether a random-looking value of this name is public.
func identifierName(name string) bool {
	words := nameWords(name)
	return len(words) > 0 && oneOf(words[len(words)-1], "id ids sha sha1 sha256 sha512 hash digest checksum commit rev ref version")
}

// hasKeyPrefix knows the tokens that their issuers mark.
func hasKeyPrefix(word string) bool {
	const prefixes = "sk- sk_live_ sk_test_ rk_live_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xoxb- xoxp- xoxa- xapp- " +
		"AKIA ASIA AIza ya29. eyJ hf_ npm_ pypi- sbp_ ntn_ lin_api_ tvly- pplx- figd_ dop_v1_ shpat_ whsec_ private_ secret_"
	if len(word) < 16 {
		return false
	}
	for prefix := range strings.SplitSeq(prefixes, " ") {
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
