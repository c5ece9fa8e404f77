package injection

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The kinds of characters that a model or a terminal acts on, and a reader does not see.
const (
	TagCharacters  Kind = "tag_characters"
	BidiOverride   Kind = "bidi_override"
	TerminalEscape Kind = "terminal_escape"
	// ZeroWidth is a run of invisible characters, or one that splits a Latin word.
	ZeroWidth Kind = "zero_width"
)

const (
	escape          = '\x1b'
	controlSequence = '\u009b'
	blackFlag       = '\U0001F3F4'
	firstTag        = '\U000E0000'
	cancelTag       = '\U000E007F'
	// longestJoin is the most invisible characters that an emoji or a script puts in a row.
	longestJoin = 3
)

// Hidden returns the first place of each kind of hidden character.
func Hidden(text string) (found []Match) {
	if !strings.ContainsFunc(text, func(r rune) bool { return r == escape || r >= utf8.RuneSelf }) {
		return nil
	}
	// Right-to-left text needs embeddings and isolates, though never an override.
	rightToLeft := strings.ContainsFunc(text, isRightToLeft)
	invisibleRun, flagEnd := 0, 0
	for i, r := range text {
		invisibleRun++
		if !isInvisible(r) {
			invisibleRun = 0
		}
		_, size := utf8.DecodeRuneInString(text[i:])
		rest := text[i+size:]
		switch {
		case r == blackFlag:
			flagEnd = len(text) - len(withoutFlagTags(rest))
		case r >= firstTag && r <= cancelTag && i >= flagEnd:
			found = appendFirst(found, Match{TagCharacters, i})
		case r == '\u202d' || r == '\u202e' || isEmbedding(r) && !rightToLeft:
			found = appendFirst(found, Match{BidiOverride, i})
		// U+009B alone is more often text that was decoded twice.
		case r == escape || r == controlSequence && strings.IndexAny(rest[:min(1, len(rest))], "0123456789?") == 0:
			found = appendFirst(found, Match{TerminalEscape, i})
		case invisibleRun > longestJoin || invisibleRun == 1 && splitsWord(text[:i], rest):
			found = appendFirst(found, Match{ZeroWidth, i})
		}
	}
	return found
}

// splitsWord reports whether the invisible characters between two texts stand inside a Latin word.
func splitsWord(before, after string) bool {
	after = strings.TrimLeftFunc(after, isInvisible)
	return before != "" && after != "" && isLetter(before[len(before)-1]) && isLetter(after[0])
}

// withoutFlagTags removes the tags of the only three emoji that have any.
func withoutFlagTags(text string) string {
	for _, region := range []string{"gbeng", "gbsct", "gbwls"} {
		tags := strings.Map(func(r rune) rune { return firstTag + r }, region) + string(cancelTag)
		if rest, isFlag := strings.CutPrefix(text, tags); isFlag {
			return rest
		}
	}
	return text
}

func isEmbedding(r rune) bool {
	return r >= '\u202a' && r <= '\u202c' || r >= '\u2066' && r <= '\u2069'
}

func isRightToLeft(r rune) bool {
	return r >= '\u0590' && unicode.In(r, unicode.Hebrew, unicode.Arabic, unicode.Syriac, unicode.Thaana, unicode.Nko, unicode.Adlam)
}

func isInvisible(r rune) bool {
	return r >= '\u200b' && (r <= '\u200f' || r >= '\u2060' && r <= '\u2064' || r == '\ufeff' || unicode.Is(unicode.Variation_Selector, r))
}

func isLetter(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' }
