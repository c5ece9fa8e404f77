package toolschema

import (
	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/wire/shape"
)

// node is a schema within a schema.
type node struct {
	gjson.Result
	at     shape.Place
	parent *node
	// keyword is the one of the parent that holds it, and key its name there, if it has one.
	keyword, key string
	// declaredID keeps $id once it has been looked up.
	declaredID *string
}

func (n *node) id() string {
	if n.declaredID == nil {
		n.declaredID = new(n.Get(`\$id`).Str)
	}
	return *n.declaredID
}

// eachKeyword stops at a number that only repeated keys reach, since a visit may search the node again.
func (n *node) eachKeyword(visit func(keyword string, value gjson.Result)) {
	left := 128
	n.ForEach(func(keyword, value gjson.Result) bool {
		visit(keyword.Str, value)
		left--
		return left > 0
	})
}

// walk visits the root and every schema below it, valid or not, each before
// its children. It does not go below a node for which visit returns false.
func walk(n *node, visit func(*node) bool) {
	if !visit(n) || !n.IsObject() {
		return
	}
	n.eachKeyword(func(keyword string, value gjson.Result) {
		switch kind := kindOf(keyword); {
		case kind < aSchema:
		case kind >= aSchemaMap:
			shape.Each(value, func(i int, key string, child gjson.Result) {
				walk(&node{Result: child, at: n.at.At(keyword).AtKey(i), parent: n, keyword: keyword, key: key}, visit)
			})
		case value.IsArray():
			shape.Each(value, func(i int, _ string, child gjson.Result) {
				walk(&node{Result: child, at: n.at.At(keyword).AtIndex(i), parent: n, keyword: keyword}, visit)
			})
		default:
			walk(&node{Result: value, at: n.at.At(keyword), parent: n, keyword: keyword}, visit)
		}
	})
}

// kindOf is what a keyword holds in the newest dialect that has it.
func kindOf(keyword string) valueKind {
	if kind, known := keywords()[draft2020][keyword]; known {
		return kind
	}
	return keywords()[draft7][keyword]
}

// path returns the names that lead to an argument, or nil when more than "properties" leads to it.
func (n *node) path() []string {
	switch {
	case n.keyword != "properties":
		return nil
	case n.parent.parent == nil:
		return []string{n.key}
	}
	if above := n.parent.path(); above != nil {
		return append(above, n.key)
	}
	return nil
}

// depth counts the objects and arrays around the value that the node describes.
func (n *node) depth() (levels int) {
	for ; n != nil; n = n.parent {
		switch n.keyword {
		case "properties", "patternProperties", "items", "prefixItems":
			levels++
		}
	}
	return levels
}
