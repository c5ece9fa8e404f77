package edit

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/text"
)

func (yamlSyntax) outline(text string, _ *document.Node) *place {
	var top yaml.Node
	if yaml.Unmarshal([]byte(text), &top) != nil || len(top.Content) == 0 {
		return new(place)
	}
	o := yamlOutline{text: text, lineStarts: []int{0}}
	for line := range strings.Lines(text) {
		o.lineStarts = append(o.lineStarts, o.lineStarts[len(o.lineStarts)-1]+len(line))
	}
	return o.place(top.Content[0], 0)
}

// yamlOutline works out where values end, since the library tells only where they start.
type yamlOutline struct {
	text       string
	lineStarts []int
}

var (
	// yamlProperties are an anchor and a tag, which stay when their value is replaced.
	yamlProperties = text.Pattern(`^(?:[&!][^\s,\]}]*\s*)*`)
	yamlQuoted     = text.Pattern(`(?s)^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')`)
)

func (o yamlOutline) offset(n *yaml.Node) int {
	offset := o.lineStarts[min(n.Line, len(o.lineStarts))-1]
	for range n.Column - 1 {
		_, size := utf8.DecodeRuneInString(o.text[offset:])
		offset += size
	}
	return offset
}

// place outlines a value whose key or dash starts at head.
func (o yamlOutline) place(n *yaml.Node, head int) *place {
	start := o.offset(n)
	start += len(yamlProperties().FindString(o.text[start:]))
	p := &place{Span: document.Span{Start: start}, head: head, isList: n.Kind == yaml.SequenceNode}
	if n.Kind != yaml.SequenceNode && n.Kind != yaml.MappingNode {
		p.End = o.scalarEnd(n, start, head)
		return p
	}
	if p.style = lines; n.Style&yaml.FlowStyle != 0 {
		p.style = bracketed
	}
	for i := 0; i < len(n.Content); i++ {
		var child *place
		if p.isList {
			child = o.item(p, n.Content[i])
		} else {
			child = o.member(n.Content[i], n.Content[i+1])
			i++
		}
		child.inBlock = p.style == lines
		p.children = append(p.children, child)
	}
	if p.style == bracketed {
		p.closeBrackets(o.text, start)
	} else {
		p.End = p.last().End
	}
	return p
}

func (o yamlOutline) item(list *place, n *yaml.Node) *place {
	if list.style == bracketed {
		return o.place(n, o.offset(n))
	}
	previousEnd := list.Start
	if len(list.children) > 0 {
		previousEnd = list.last().End
	}
	return o.place(n, skipBlank(o.text, previousEnd))
}

func (o yamlOutline) member(key, value *yaml.Node) *place {
	head := o.offset(key)
	p := o.place(value, head)
	p.key, p.keys = key.Value, []document.Span{o.place(key, head).Span}
	return p
}

func (o yamlOutline) scalarEnd(n *yaml.Node, start, head int) int {
	rest := o.text[start:]
	switch {
	case n.Kind == yaml.AliasNode:
		return min(len(o.text), start+len("*"+n.Value))
	case n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		return start + len(yamlQuoted().FindString(rest))
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 && strings.HasPrefix(rest, n.Value):
		return start + len(n.Value)
	}
	// A scalar of several lines runs as long as they are indented more than its key.
	end, column := lineEnd(o.text, start), len(columnOf(o.text, head))
	for line := nextLine(o.text, end); line < len(o.text); line = nextLine(o.text, line) {
		indent := len(indentAt(o.text, line))
		if line+indent == lineEnd(o.text, line) {
			continue
		}
		if indent <= column {
			break
		}
		end = lineEnd(o.text, line)
	}
	return end
}
