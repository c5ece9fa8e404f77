package schemadiff

import (
	"bytes"
	"encoding/json"
	"math/big"
	"strings"

	"mcplumb/pkg/internal/document"
)

// JSON writes a value compactly and with sorted keys. It is empty for an absent one.
func JSON(n *document.Node) string {
	if n == nil {
		return ""
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(plain(n)) // what was parsed from JSON encodes
	return strings.TrimSuffix(text.String(), "\n")
}

func plain(n *node) any {
	switch n.Kind {
	case document.String:
		return n.Text
	case document.Literal:
		return json.RawMessage(strings.TrimSuffix(n.Text, ".0"))
	case document.Object:
		object := map[string]any{}
		for _, member := range n.Children {
			object[member.Key] = plain(member)
		}
		return object
	case document.List:
		list := make([]any, len(n.Children))
		for i, item := range n.Children {
			list[i] = plain(item)
		}
		return list
	}
	return nil
}

func walk(n *node, visit func(*node)) {
	if n == nil {
		return
	}
	visit(n)
	for _, child := range n.Children {
		walk(child, visit)
	}
}

func isLiteral(n *node, text string) bool { return n.Is(document.Literal) && n.Text == text }

// number is nil for any other value. A float64 would round large integers together.
func number(n *node) *big.Float {
	const precision = 512
	if !n.Is(document.Literal) {
		return nil
	}
	value, _, _ := big.ParseFloat(n.Text, 10, precision, big.ToNearestEven)
	return value
}
