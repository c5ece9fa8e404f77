package toolschema

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/wire/shape"
)

// maxSubschemas bounds a translation.
const maxSubschemas = 5000

// translation writes what Ajv makes of a schema as a valid one, which the library reads the same
// way. Ajv overlooks many mistakes, adds nullable, and has its own idea of formats and multiples.
//
// Each subschema becomes one of the $defs, named by its index in nodes.
type translation struct {
	draft    dialect
	compiler *jsonschema.Compiler
	refs     *references
	nodes    []*node
	index    map[*node]int
}

// translate reports false for a schema that Ajv cannot compile, or that is out of bounds.
func translate(schema gjson.Result, draft dialect, compiler *jsonschema.Compiler) (document map[string]any, nodes []*node, ok bool) {
	root, definitions := &node{Result: schema}, map[string]any{}
	t := &translation{draft: draft, compiler: compiler, refs: newReferences(root), index: map[*node]int{}}
	t.refer(root)
	for i := 0; i < len(t.nodes); i++ {
		if definitions[strconv.Itoa(i)], ok = t.subschema(i); !ok || len(t.nodes) > maxSubschemas {
			return nil, nil, false
		}
	}
	return map[string]any{"$ref": "#/$defs/0", "$defs": definitions}, t.nodes, true
}

func (t *translation) refer(n *node) any {
	if !n.IsObject() {
		return n.Type != gjson.False
	}
	if _, seen := t.index[n]; !seen {
		t.index[n], t.nodes = len(t.nodes), append(t.nodes, n)
	}
	return map[string]any{"$ref": "#/$defs/" + strconv.Itoa(t.index[n])}
}

func (t *translation) subschema(i int) (out map[string]any, ok bool) {
	n := t.nodes[i]
	out, ok = map[string]any{}, true
	n.eachKeyword(func(keyword string, value gjson.Result) {
		if ok = ok && ajvAccepts(n, keyword, value); ok {
			out[keyword], ok = t.keyword(n, keyword, value)
		}
		if out[keyword] == nil && keyword != "const" {
			delete(out, keyword)
		}
	})
	if target, refers := out["$ref"]; refers { // so that it may be true or false too
		all, _ := out["allOf"].([]any)
		out["allOf"] = append(all, target)
		delete(out, "$ref")
	}
	if n.Get("format").Exists() || n.Get("multipleOf").Exists() {
		out["format"] = strconv.Itoa(i)
		t.compiler.RegisterFormat(&jsonschema.Format{Name: strconv.Itoa(i), Validate: n.checkScalar})
	}
	return out, ok
}

// keyword gives nil for one that asserts nothing.
func (t *translation) keyword(n *node, keyword string, value gjson.Result) (translated any, ok bool) {
	kind, known := keywords()[t.draft][keyword]
	switch keyword {
	case "$ref":
		if target := t.refs.target(n); target != nil {
			return t.refer(target), true
		}
		return nil, false
	case "$dynamicRef", "$recursiveRef":
		return nil, !known
	case "definitions", "$defs", "contentSchema", "examples", "multipleOf":
		return nil, true
	case "const", "enum", "pattern", "uniqueItems", "dependentRequired":
		if known || keyword == "const" {
			ok = json.Unmarshal([]byte(value.Raw), &translated) == nil
			return translated, ok
		}
	case "type":
		types := distinctStrings(value)
		if n.Get("nullable").Bool() && !shape.HasType(n.Result, "null") {
			types = append(types, "null")
		}
		if len(types) > 0 {
			return types, true
		}
	}
	switch {
	case kind == aNumber:
		return value.Num, true
	case kind == aCount && keyword[:3] == "min":
		return max(math.Ceil(value.Num), 0), true
	case kind == aCount:
		return min(max(math.Floor(value.Num), 0), math.MaxInt32), true
	case kind == aNameList:
		return distinctStrings(value), true
	case kind >= aSchema:
		return t.applicator(t.refs.child(n, keyword), kind), kind != aSchema || !value.IsArray()
	}
	return nil, true
}

// applicator translates a keyword's schema, or its list or map of schemas.
func (t *translation) applicator(holder *node, kind valueKind) any {
	child := func(step string) *node { return t.refs.child(holder, pointerEscapes.Replace(step)) }
	switch {
	case kind >= aSchemaMap:
		members := map[string]any{}
		shape.Each(holder.Result, func(_ int, name string, value gjson.Result) {
			if members[name] = t.refer(child(name)); kind == aDependencyMap && value.IsArray() {
				members[name] = distinctStrings(value)
			}
		})
		return members
	case holder.IsArray():
		var items []any
		shape.Each(holder.Result, func(i int, _ string, _ gjson.Result) { items = append(items, t.refer(child(strconv.Itoa(i)))) })
		if items == nil { // no choice can be met, and an empty tuple or allOf asks for nothing
			return []any{holder.keyword != "anyOf" && holder.keyword != "oneOf"}
		}
		return items
	}
	return t.refer(holder)
}

func distinctStrings(value gjson.Result) []any {
	var names []string
	for _, item := range value.Array() {
		if item.Type == gjson.String && (item.Str != "" || value.IsArray()) {
			names = append(names, item.Str)
		}
	}
	slices.Sort(names)
	distinct := []any{}
	for _, name := range slices.Compact(names) {
		distinct = append(distinct, name)
	}
	return distinct
}

// checkScalar asserts format and multipleOf. Its error is the keyword that is not met.
func (n *node) checkScalar(value any) error {
	if !meetsFormat(n.Get("format").Str, value) {
		return errors.New("format")
	}
	number, isNumber := value.(float64)
	if divisor := n.Get("multipleOf"); isNumber && divisor.Exists() {
		// Ajv divides floats, so 0.3 is no multiple of 0.1. It reads the quotient back from its text, which has an exponent from 1e21 on.
		if quotient := number / divisor.Num; quotient != math.Trunc(quotient) || math.Abs(quotient) >= 1e21 {
			return errors.New("multipleOf")
		}
	}
	return nil
}
