package lists

import "unicode/utf8"

// runKind is a class of characters that a tokenizer does not join with another.
type runKind int

const (
	spaces runKind = iota
	letters
	digits
	punctuation
	// wide is a character of three or four bytes, as in Chinese.
	wide
)

// bytesPerToken was fitted to the o200k_base tokenizer. docs/checks.md gives the error.
var bytesPerToken = [...]int{letters: 10, digits: 3, punctuation: 4, wide: 4}

// estimateTokens splits text into runs as a tokenizer does, and counts a token for each few bytes of a run.
func estimateTokens(text string) (tokens int) {
	start, kind, previous := 0, spaces, ' '
	endRun := func(end int) {
		run := text[start:end]
		// These join the word that follows them.
		if kind != spaces && run != "_" && run != "-" && run != "/" {
			tokens += (len(run) + bytesPerToken[kind] - 1) / bytesPerToken[kind]
		}
	}
	for i, r := range text {
		newWord := r >= 'A' && r <= 'Z' && previous >= 'a' && previous <= 'z'
		if next := kindOf(r); next != kind || newWord {
			endRun(i)
			start, kind = i, next
		}
		previous = r
	}
	endRun(len(text))
	return tokens
}

func kindOf(r rune) runKind {
	switch {
	case r <= ' ':
		return spaces
	case r >= '0' && r <= '9':
		return digits
	case utf8.RuneLen(r) > 2:
		return wide
	case r >= utf8.RuneSelf || r|0x20 >= 'a' && r|0x20 <= 'z':
		return letters
	}
	return punctuation
}
