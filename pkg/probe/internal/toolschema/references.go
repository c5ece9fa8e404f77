package toolschema

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/wire/shape"
)

// baseURI is that of a schema without an $id. Nothing is ever loaded from it.
const baseURI = "https://mcplumb.invalid/schema"

// references resolves the $refs of one schema, within that schema.
type references struct {
	// named holds the root, and each schema with an $id or an anchor, by its URI.
	named map[string]*node
	// children keeps what a pointer has passed through, so that many $refs take linear time.
	children map[*node]map[string]*node
}

func newReferences(root *node) *references {
	r := &references{named: map[string]*node{baseURI: root}, children: map[*node]map[string]*node{}}
	if !strings.Contains(root.Raw, `"$id"`) && !strings.Contains(root.Raw, `nchor"`) {
		return r
	}
	walk(root, func(n *node) bool {
		if id := n.Get(`\$id`); id.Type == gjson.String {
			r.named[absolute(n.parent, id.Str).String()] = n
		}
		for _, keyword := range []string{`\$anchor`, `\$dynamicAnchor`} {
			if anchor := n.Get(keyword); anchor.Type == gjson.String {
				r.named[absolute(n, "#"+anchor.Str).String()] = n
			}
		}
		return true
	})
	return r
}

// absolute resolves a reference against the $ids of a node and those above it.
func absolute(n *node, reference string) *url.URL {
	address, fragment, _ := strings.Cut(reference, "#")
	base, _ := url.Parse(baseURI)
	if n != nil {
		base = absolute(n.parent, n.id())
	}
	if resolved, err := base.Parse(address); err != nil {
		base = new(url.URL)
	} else if address != "" {
		base = resolved
	}
	base.Fragment = fragment
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		base.Fragment = unescaped
	}
	return base
}

// target returns what a node's $ref names, or nil. A draft's meta-schema, which
// validators have built in, is returned as a schema that allows anything.
func (r *references) target(n *node) *node {
	uri := absolute(n, n.Get(`\$ref`).Str)
	if found := r.named[uri.String()]; found != nil {
		return found
	}
	pointer, isPointer := strings.CutPrefix(uri.Fragment, "/")
	uri.Fragment = ""
	if _, isMeta := dialectOf(uri.String()); isMeta {
		return &node{Result: gjson.Parse("true")}
	}
	found := r.named[uri.String()]
	if !isPointer {
		return nil
	}
	for step := range strings.SplitSeq(pointer, "/") {
		if found != nil && pointer != "" {
			found = r.child(found, step)
		}
	}
	return found
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// child takes one step of a pointer.
func (r *references) child(parent *node, step string) *node {
	if r.children[parent] == nil {
		children := map[string]*node{}
		shape.Each(parent.Result, func(i int, name string, value gjson.Result) {
			child := &node{Result: value, at: parent.at.AtKey(i), parent: parent}
			if parent.IsArray() {
				name, child.at = strconv.Itoa(i), parent.at.AtIndex(i)
			} else if isKeyword := kindOf(name) != anyValue || name == "const"; isKeyword && kindOf(parent.keyword) < aSchemaMap {
				child.keyword, child.at = name, parent.at.At(name)
			}
			children[name] = child
		})
		r.children[parent] = children
	}
	return r.children[parent][strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")]
}
