package format

import (
	"strings"
	"unicode/utf8"
)

// line folds what is too long for the terminal, and indents the rest under its start.
func (p *textPage) line(indent string, spans ...span) {
	if p.w.Width == 0 {
		p.print(indent, spans)
		return
	}
	hanging := indent + "  "
	fits := func(w word, after int) bool { return after+w.width <= p.w.Width }
	var line []span
	used := len(indent)
	for _, w := range words(spans) {
		// A word that is too long for any line, such as a link, stays where it is.
		if !fits(w, used) && fits(w, len(hanging)) {
			p.print(indent, line)
			line, indent, used = nil, hanging, len(hanging)
		}
		line, used = append(line, w.spans...), used+w.width
	}
	p.print(indent, line)
}

// word is text that is never folded, with the space that ends it.
type word struct {
	spans []span
	width int
}

// words keeps a name or a command whole, so that it can be copied.
func words(spans []span) []word {
	list := []word{{}}
	for _, s := range spans {
		pieces := []string{s.text}
		if s.style != styleCode {
			pieces = strings.SplitAfter(s.text, " ")
		}
		for _, s.text = range pieces {
			last := &list[len(list)-1]
			last.spans, last.width = append(last.spans, s), last.width+s.width()
			if strings.HasSuffix(s.text, " ") {
				list = append(list, word{})
			}
		}
	}
	return list
}

func (s span) width() int { return utf8.RuneCountInString(plain(s.text)) }
