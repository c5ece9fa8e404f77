// Package config reads the MCP servers out of client configs, plugin packages
// and URL lists. It reads files, and never runs or resolves anything.
package config

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"
)

// The limits on one config. Input past them is refused.
const (
	// MaxBytes bounds JSON and URL lists, and maxMarkupBytes the costlier YAML and TOML.
	MaxBytes       = 32 << 20
	maxMarkupBytes = 4 << 20
	maxDepth       = 64
	maxValues      = 1_000_000
	// maxEntryBytes keeps every server within the limit on a record.
	maxEntryBytes = 256 << 10
)

type nodeKind uint8

const (
	nullNode nodeKind = iota
	stringNode
	// literalNode is a number, a boolean or a date.
	literalNode
	objectNode
	listNode
)

// node is a value in any syntax. Its methods take nil for an absent value.
type node struct {
	kind nodeKind
	line int
	// key is the name under which an object holds this value.
	key      string
	text     string
	children []*node
}

// get follows a path of keys. The last of two equal keys wins, as in the
// clients, and null counts as absent.
func (n *node) get(path ...string) *node {
	for _, key := range path {
		members := n.members()
		n = nil
		for _, member := range slices.Backward(members) {
			if member.key == key {
				n = member
				break
			}
		}
	}
	if n.is(nullNode) {
		return nil
	}
	return n
}

func (n *node) is(kind nodeKind) bool { return n != nil && n.kind == kind }

func (n *node) members() []*node {
	if !n.is(objectNode) {
		return nil
	}
	return n.children
}

func (n *node) items() []*node {
	if !n.is(listNode) {
		return nil
	}
	return n.children
}

// str is the text of a scalar.
func (n *node) str() string {
	if n == nil {
		return ""
	}
	return n.text
}

func (n *node) isScalar() bool { return n.is(stringNode) || n.is(literalNode) }

// names gives the scalars of a list as a set.
func (n *node) names() map[string]bool {
	set := map[string]bool{}
	for _, item := range n.items() {
		set[item.text] = true
	}
	return set
}

// syntaxError is text that cannot be parsed. Its cause never quotes the text.
type syntaxError struct {
	line, column int
	cause        string
}

func (e *syntaxError) Error() string { return fmt.Sprintf("%d:%d: %s", e.line, e.column, e.cause) }

func errorAt(data []byte, offset int, cause string) *syntaxError {
	before := data[:max(0, min(offset, len(data)))]
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	return &syntaxError{bytes.Count(before, []byte("\n")) + 1, column, cause}
}

func tooDeep() string { return fmt.Sprintf("nested deeper than the limit of %d levels", maxDepth) }
func tooMany() string { return fmt.Sprintf("holds more than the limit of %d values", maxValues) }
func tooLarge(limit int) *syntaxError {
	return &syntaxError{1, 1, fmt.Sprintf("larger than the limit of %d MiB", limit>>20)}
}
