package edit

import (
	"cmp"
	"slices"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/text"
)

// jsonSyntax knows what the file indents one level by.
type jsonSyntax struct{ step string }

func (jsonSyntax) parse(text []byte) (*document.Node, *document.Error) {
	root, _, err := document.ParseJSON(text)
	return root, err
}

func (s jsonSyntax) outline(text string, n *document.Node) *place {
	p := &place{Span: n.Span, head: cmp.Or(n.KeySpan, n.Span).Start, key: n.Key, keys: []document.Span{n.KeySpan}, isList: n.Is(document.List)}
	if p.isList || n.Is(document.Object) {
		p.style = bracketed
	}
	for _, child := range n.Children {
		p.children = append(p.children, s.outline(text, child))
	}
	return p
}

func (jsonSyntax) key(key string) string { return quote(key) }

func jsonLabel(key string) string { return quote(key) + ": " }

func (jsonSyntax) create(value *document.Node) string { return spreadJSON(value, "  ") }

func (s jsonSyntax) replace(text string, parent, old *place, value *document.Node) []splice {
	written := oneLine(value, jsonLabel)
	if parent.spread(text) {
		written = indented(spreadJSON(value, s.step), indentAt(text, old.head))
	}
	return []splice{{old.Start, old.End, written}}
}

func (s jsonSyntax) insert(text string, parent *place, index int, values ...*document.Node) []splice {
	children := make([]string, len(values))
	for i, value := range values {
		if children[i] = spreadJSON(value, s.step); !parent.isList {
			children[i] = jsonLabel(value.Key) + children[i]
		}
	}
	child := strings.Join(children, ",\n")
	switch {
	case parent.spread(text):
		return insertInBrackets(text, parent, index, child)
	case len(parent.children) > 0 || !startsLine(text, parent.head) || parent.isList && !hasChildren(values[0]):
		return insertInBrackets(text, parent, index, childText(parent, values, jsonLabel))
	}
	indent := indentAt(text, parent.head)
	return []splice{{parent.beforeClosing(text), parent.End - 1, indented("\n"+child, indent+s.step) + "\n" + indent}}
}

func (jsonSyntax) remove(text string, parent *place, index int) []splice {
	return removeInBrackets(text, parent, index)
}

var indentedKey = text.Pattern(`[\r\n]([ \t]+)"`)

func indentStep(text string) string {
	if found := indentedKey().FindStringSubmatch(text); found != nil {
		return found[1]
	}
	return "  "
}

// spreadJSON gives each child a line, except in a list of scalars.
func spreadJSON(n *document.Node, step string) string {
	if !hasChildren(n) || n.Is(document.List) && !slices.ContainsFunc(n.Children, hasChildren) {
		return oneLine(n, jsonLabel)
	}
	children := make([]string, len(n.Children))
	for i, child := range n.Children {
		if children[i] = spreadJSON(child, step); n.Is(document.Object) {
			children[i] = jsonLabel(child.Key) + children[i]
		}
	}
	body := indented("\n"+strings.Join(children, ",\n"), step) + "\n"
	if n.Is(document.List) {
		return "[" + body + "]"
	}
	return "{" + body + "}"
}
