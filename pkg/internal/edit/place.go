package edit

import (
	"strconv"
	"strings"

	"mcplumb/pkg/internal/document"
)

// style is how a value's children are written.
type style uint8

const (
	scalar style = iota
	// bracketed children stand between brackets, with commas.
	bracketed
	// lines are YAML's indented blocks and TOML's tables.
	lines
)

// place is where a value stands in the text.
type place struct {
	// Span is the value alone, and head is where its key or its dash starts.
	document.Span
	head int
	key  string
	// keys are all the spellings of the key; TOML repeats it in headers and dotted keys.
	keys   []document.Span
	style  style
	isList bool
	// inBlock marks a YAML value whose parent is not bracketed.
	inBlock  bool
	children []*place
	table    *tomlTable
	// byKey indexes the first children, as many as indexed says. TOML adds more while it is outlined.
	byKey   map[string]int
	indexed int
}

func (p *place) index(key string) int {
	if i, err := strconv.Atoi(key); p.isList && err == nil && i >= 0 && i < len(p.children) {
		return i
	}
	if p.byKey == nil {
		p.byKey = map[string]int{}
	}
	for ; !p.isList && p.indexed < len(p.children); p.indexed++ {
		p.byKey[p.children[p.indexed].key] = p.indexed
	}
	if i, found := p.byKey[key]; found {
		return i
	}
	return -1
}

func (p *place) find(path Path) *place {
	for _, key := range path {
		i := p.index(key)
		if i < 0 {
			return nil
		}
		p = p.children[i]
	}
	return p
}

func (p *place) last() *place { return p.children[len(p.children)-1] }

func lineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

// lineEnd is the offset of the line's \n or \r\n.
func lineEnd(text string, offset int) int {
	if i := strings.IndexAny(text[offset:], "\r\n"); i >= 0 {
		return offset + i
	}
	return len(text)
}

func nextLine(text string, offset int) int {
	if i := strings.IndexByte(text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(text)
}

// indentAt gives the white space with which the offset's line starts.
func indentAt(text string, offset int) string {
	line := text[lineStart(text, offset):]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func startsLine(text string, offset int) bool {
	before := strings.TrimRight(text[:offset], " \t")
	return before == "" || strings.HasSuffix(before, "\n")
}

// removeLines deletes every line that the range touches.
func removeLines(text string, start, end int) splice {
	return splice{start: lineStart(text, start), end: nextLine(text, end)}
}

func missingLineEnd(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return ""
	}
	return "\n"
}

// indented shifts every line but the first.
func indented(block, indent string) string { return strings.ReplaceAll(block, "\n", "\n"+indent) }

// skipBlank passes over white space, and the comments of any of the syntaxes.
func skipBlank(text string, offset int) int {
	for {
		rest := strings.TrimLeft(text[offset:], " \t\r\n")
		offset = len(text) - len(rest)
		switch {
		case strings.HasPrefix(rest, "#"), strings.HasPrefix(rest, "//"):
			offset = lineEnd(text, offset)
		case strings.HasPrefix(rest, "/*"):
			_, after, _ := strings.Cut(rest[2:], "*/")
			offset = len(text) - len(after)
		default:
			return offset
		}
	}
}
