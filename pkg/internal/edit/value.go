package edit

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/document"
)

// Path leads from the top of a document to a value. An index into a list is written in decimal.
type Path []string

// To gives the path of a value further down.
func (p Path) To(keys ...string) Path { return slices.Concat(p, keys) }

func (p Path) split() (parent Path, last string) { return p[:len(p)-1], p[len(p)-1] }

// In finds the value, which may be null, or gives nil.
func (p Path) In(n *document.Node) *document.Node {
	for _, key := range p {
		i := childIndex(n, key)
		if i < 0 {
			return nil
		}
		n = n.Children[i]
	}
	return n
}

func childIndex(n *document.Node, key string) int {
	if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(n.Items()) {
		return i
	}
	for i, member := range slices.Backward(n.Members()) {
		if member.Key == key {
			return i
		}
	}
	return -1
}

// String makes a string value.
func String(s string) *document.Node { return &document.Node{Kind: document.String, Text: s} }

// Literal makes a number or a boolean.
func Literal(s string) *document.Node { return &document.Node{Kind: document.Literal, Text: s} }

// List makes a list.
func List(items ...*document.Node) *document.Node {
	return &document.Node{Kind: document.List, Children: items}
}

// Strings makes a list of strings.
func Strings(items ...string) *document.Node {
	list := List()
	for _, item := range items {
		list.Children = append(list.Children, String(item))
	}
	return list
}

// Object makes an object of values that [Member] has named.
func Object(members ...*document.Node) *document.Node {
	return &document.Node{Kind: document.Object, Children: members}
}

// Member gives a copy of the value its key.
func Member(key string, value *document.Node) *document.Node {
	member := *value
	member.Key = key
	return &member
}

// hasChildren is false for scalars and for empty lists and objects, which all fit on one line.
func hasChildren(n *document.Node) bool { return len(n.Children) > 0 }

// withChildren copies a list or an object, with a range of its children replaced.
func withChildren(n *document.Node, from, to int, children ...*document.Node) *document.Node {
	changed := *n
	changed.Children = slices.Concat(n.Children[:from], children, n.Children[to:])
	return &changed
}

// rawControls are those that JSON leaves unescaped, and that YAML or TOML do not take so.
var rawControls = strings.NewReplacer("\x7f", `\u007f`, "\u0085", `\u0085`, "\ufeff", `\ufeff`)

// quote writes a string in double quotes, in a form that JSON, YAML and TOML share.
func quote(s string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always can be
	return rawControls.Replace(strings.TrimSuffix(quoted.String(), "\n"))
}

// oneLine writes a value in brackets, given the way that the syntax starts a member.
func oneLine(n *document.Node, label func(key string) string) string {
	parts := make([]string, len(n.Children))
	for i, child := range n.Children {
		if parts[i] = oneLine(child, label); n.Kind == document.Object {
			parts[i] = label(child.Key) + parts[i]
		}
	}
	switch n.Kind {
	case document.Object:
		return "{" + strings.Join(parts, ", ") + "}"
	case document.List:
		return "[" + strings.Join(parts, ", ") + "]"
	case document.String:
		return quote(n.Text)
	case document.Null:
		return "null"
	}
	return n.Text
}
