// Package document reads JSON, YAML and TOML into one tree that knows where
// each value stands. Size, depth and the number of values are bounded.
package document

import (
	"maps"
	"slices"
)

// Kind is the type of a value.
type Kind uint8

// The kinds. A Literal is a number, a boolean or a date.
const (
	Null Kind = iota
	String
	Literal
	Object
	List
)

// Span is a range of bytes in the parsed text. It is zero where it is not known.
type Span struct{ Start, End int }

// Node is a value in any syntax. Its methods take nil for an absent value.
type Node struct {
	Kind Kind
	// Line is the line of the key, or of the value when it has none.
	Line int
	// Key is the name under which an object holds this value.
	Key string
	// Text is a scalar without its quotes and escapes.
	Text string
	// Children are in the order of the text, repeated keys included.
	Children []*Node
	// KeySpan and Span include any quotes. JSON has them for every value, TOML
	// for keys and scalars, and YAML for none.
	KeySpan, Span Span
}

// Get follows a path of keys. The last of two equal keys wins, as in the
// clients, and null counts as absent.
func (n *Node) Get(path ...string) *Node {
	for _, key := range path {
		n = n.member(key)
	}
	if n.Is(Null) {
		return nil
	}
	return n
}

func (n *Node) member(key string) *Node {
	for _, member := range slices.Backward(n.Members()) {
		if member.Key == key {
			return member
		}
	}
	return nil
}

// Is reports whether the value is present and of this kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// IsScalar reports whether the value is a string or a literal.
func (n *Node) IsScalar() bool { return n.Is(String) || n.Is(Literal) }

// Members returns the children of an object.
func (n *Node) Members() []*Node {
	if !n.Is(Object) {
		return nil
	}
	return n.Children
}

// Items returns the children of a list.
func (n *Node) Items() []*Node {
	if !n.Is(List) {
		return nil
	}
	return n.Children
}

// Str returns the text of a scalar.
func (n *Node) Str() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// Names returns the scalars of a list as a set.
func (n *Node) Names() map[string]bool {
	set := map[string]bool{}
	for _, item := range n.Items() {
		set[item.Text] = true
	}
	return set
}

// ByKey indexes an object. It keeps null values, and the last of two equal keys.
func (n *Node) ByKey() map[string]*Node {
	byKey := make(map[string]*Node, len(n.Members()))
	for _, member := range n.Members() {
		byKey[member.Key] = member
	}
	return byKey
}

// Equal compares values as a client would, whatever the order of an object's keys.
func (n *Node) Equal(other *Node) bool {
	switch {
	case n == nil || other == nil || n.Kind != other.Kind || n.Text != other.Text:
		return n == other
	case n.Kind == Object:
		return maps.EqualFunc(n.ByKey(), other.ByKey(), (*Node).Equal)
	}
	return slices.EqualFunc(n.Children, other.Children, (*Node).Equal)
}
