package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// ParseYAML resolves aliases and merge keys. The root is nil when there is no value.
func ParseYAML(data []byte) (*Node, *Error) {
	if len(data) > maxMarkupBytes {
		return nil, tooLarge(maxMarkupBytes)
	}
	var tree yamlTree
	var root *Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, describeYAMLError(err, data)
		}
		next := tree.build(document.Content[0], 1)
		switch {
		case tree.err != nil:
			return nil, tree.err
		case next.Is(Null):
		case root != nil:
			return nil, &Error{next.Line, 1, "holds a second YAML document"}
		default:
			root = next
		}
	}
}

// describeYAMLError gives the first column, because the library tells only the line.
func describeYAMLError(err error, data []byte) *Error {
	line, cause := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if _, err := fmt.Sscanf(cause, "line %d:", &line); err == nil {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	switch {
	case strings.Contains(cause, "anchor"):
		// This error names the anchor, in quotes, instead of the line.
		if quoted := strings.Split(cause, "'"); len(quoted) == 3 {
			if before, _, found := bytes.Cut(data, []byte("*"+quoted[1])); found {
				line = 1 + bytes.Count(before, []byte("\n"))
			}
		}
		cause = "an alias has no anchor; quote a value that starts with *"
	case strings.Contains(cause, "cannot start any token"):
		cause = "found a character that cannot start a value, such as a tab, ` or @"
	case strings.Contains(cause, "max depth"):
		return &Error{line, 1, tooDeep()}
	}
	return &Error{line, 1, "not valid YAML: " + cause}
}

// yamlTree counts aliases at their expanded size, so that a small file cannot stand for a huge one.
type yamlTree struct {
	values, bytes int
	err           *Error
}

func (t *yamlTree) build(y *yaml.Node, depth int) *Node {
	n := &Node{Line: y.Line}
	if y.Kind == yaml.AliasNode {
		y = y.Alias
	}
	t.values, t.bytes = t.values+1, t.bytes+len(y.Value)
	switch {
	case t.err != nil:
	case depth > MaxDepth && y.Kind != yaml.ScalarNode:
		t.err = &Error{y.Line, y.Column, tooDeep()}
	case t.values > maxValues:
		t.err = &Error{y.Line, y.Column, tooMany()}
	case t.bytes > MaxBytes:
		t.err = tooLarge(MaxBytes)
	case y.Kind == yaml.MappingNode:
		n.Kind, n.Children = Object, t.members(y, depth)
	case y.Kind == yaml.SequenceNode:
		n.Kind = List
		for _, item := range y.Content {
			n.Children = append(n.Children, t.build(item, depth+1))
		}
	case y.Tag == "!!str":
		n.Kind, n.Text = String, y.Value
	case y.Tag == "!!bool":
		n.Kind, n.Text = Literal, strings.ToLower(y.Value)
	case y.Tag != "!!null":
		n.Kind, n.Text = Literal, y.Value
	}
	return n
}

// members leaves out a merged member that the mapping, or an earlier merge, already has.
func (t *yamlTree) members(y *yaml.Node, depth int) []*Node {
	var merged, own []*Node
	for i := 0; i+1 < len(y.Content); i += 2 {
		key, value := t.build(y.Content[i], depth+1), t.build(y.Content[i+1], depth+1)
		if y.Content[i].Tag != "!!merge" {
			value.Key, value.Line = key.Text, key.Line
			own = append(own, value)
			continue
		}
		for _, source := range append([]*Node{value}, value.Items()...) {
			merged = append(merged, source.Members()...)
		}
	}
	if len(merged) == 0 {
		return own
	}
	taken := map[string]bool{}
	for _, member := range own {
		taken[member.Key] = true
	}
	merged = slices.DeleteFunc(merged, func(member *Node) bool {
		overridden := taken[member.Key]
		taken[member.Key] = true
		return overridden
	})
	return append(merged, own...)
}
