package edit

import (
	"strings"

	"mcplumb/pkg/internal/document"
)

// commaAfter finds the comma that follows a value, or gives -1.
func commaAfter(text string, end int) int {
	if next := skipBlank(text, end); strings.HasPrefix(text[next:], ",") {
		return next
	}
	return -1
}

// nextInBrackets finds the next child, or the closing bracket.
func nextInBrackets(text string, end int) int {
	return skipBlank(text, max(end, commaAfter(text, end)+1))
}

// closeBrackets sets the end of a list or an object whose children are known.
func (p *place) closeBrackets(text string, opening int) {
	end := opening + 1
	if len(p.children) > 0 {
		end = p.last().End
	}
	p.End = min(len(text), nextInBrackets(text, end)+1)
}

// spread reports whether the children have lines of their own.
func (p *place) spread(text string) bool {
	return len(p.children) > 0 && startsLine(text, p.last().head)
}

// beforeClosing is the end of the last child or comment.
func (p *place) beforeClosing(text string) int {
	return len(strings.TrimRight(text[:p.End-1], " \t\r\n"))
}

// childText writes values on one line, with their keys if their parent is an object.
func childText(parent *place, values []*document.Node, label func(string) string) string {
	bracketed := oneLine(parent.holding(values), label)
	return bracketed[1 : len(bracketed)-1]
}

// holding makes a list or an object, whichever the place is, of these values alone.
func (p *place) holding(values []*document.Node) *document.Node {
	if p.isList {
		return List(values...)
	}
	return Object(values...)
}

// insertInBrackets lays out a new child as its neighbours are.
func insertInBrackets(text string, parent *place, index int, child string) []splice {
	if len(parent.children) == 0 {
		return []splice{insertAt(parent.Start+1, child)}
	}
	last := parent.last()
	if index < len(parent.children) {
		next, gap := parent.children[index].head, " "
		if startsLine(text, next) {
			gap = "\n" + indentAt(text, next)
		}
		return []splice{insertAt(next, indented(child, indentAt(text, next))+","+gap)}
	}
	if !parent.spread(text) {
		return []splice{insertAt(last.End, ", "+child)}
	}
	line := indented("\n"+child, indentAt(text, last.head))
	if commaAfter(text, last.End) >= 0 {
		return []splice{insertAt(parent.beforeClosing(text), line+",")}
	}
	return []splice{insertAt(last.End, ","), insertAt(parent.beforeClosing(text), line)}
}

func removeInBrackets(text string, parent *place, index int) (splices []splice) {
	child := parent.children[index]
	cut := splice{start: child.head, end: child.End}
	if comma := commaAfter(text, child.End); comma >= 0 {
		cut.end = len(text) - len(strings.TrimLeft(text[comma+1:], " \t"))
	} else if index > 0 {
		comma := commaAfter(text, parent.children[index-1].End)
		if comma >= 0 && strings.Trim(text[comma+1:child.head], " \t") == "" {
			cut.start = comma
		} else if comma >= 0 {
			splices = append(splices, splice{start: comma, end: comma + 1})
		}
	}
	switch {
	case len(parent.children) == 1 && strings.TrimSpace(text[parent.Start+1:cut.start]+text[cut.end:parent.End-1]) == "":
		cut = splice{start: parent.Start + 1, end: parent.End - 1}
	case startsLine(text, cut.start) && strings.TrimSpace(text[cut.end:lineEnd(text, cut.end)]) == "":
		cut = removeLines(text, cut.start, cut.end)
	}
	return append(splices, cut)
}
