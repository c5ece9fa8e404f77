package document

import (
	"fmt"
	"slices"
	"strings"
)

// Strict reads a tree of a fixed shape. It keeps the first mistake, so that a
// caller can read everything and check once. An absent value is no mistake.
type Strict struct {
	Err *Error
}

// Check notes a mistake at a value, if err is not nil.
func (s *Strict) Check(n *Node, err error) {
	if err != nil && s.Err == nil {
		s.Err = ErrorOnLine(n.Line, err.Error())
	}
}

// Mapping refuses a repeated key and, if keys are given, any key that is not among them.
func (s *Strict) Mapping(n *Node, keys ...string) []*Node {
	s.expect(n, n.Is(Object), "a mapping")
	seen := map[string]bool{}
	for _, member := range n.Members() {
		if len(keys) > 0 && !slices.Contains(keys, member.Key) {
			s.Check(member, fmt.Errorf("unknown key %.60q; the keys here are %s", member.Key, strings.Join(slices.Sorted(slices.Values(keys)), ", ")))
		}
		if seen[member.Key] {
			s.Check(member, fmt.Errorf("mapping key %.60q already defined", member.Key))
		}
		seen[member.Key] = true
	}
	return n.Members()
}

// List returns the items of a list.
func (s *Strict) List(n *Node) []*Node {
	s.expect(n, n.Is(List), "a list")
	return n.Items()
}

// Text returns a scalar as it was written.
func (s *Strict) Text(n *Node) string {
	s.expect(n, n.IsScalar() || n.Is(Null), "text")
	return n.Str()
}

func (s *Strict) expect(n *Node, found bool, what string) {
	if n != nil && !found {
		s.Check(n, fmt.Errorf("%s is expected here", what))
	}
}
