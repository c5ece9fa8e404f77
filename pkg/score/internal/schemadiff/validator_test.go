package schemadiff

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

type object = map[string]any

// generator makes random schemas, edits and arguments from a small vocabulary, so that they often meet.
type generator struct{ *rand.Rand }

var (
	names   = []any{"a", "b", "c"}
	scalars = []any{nil, true, -1.0, 0.0, 1.0, 2.0, 2.5, 4.0, "", "a", "ab", "abc", "2026-01-31"}
	types   = []any{"null", "boolean", "integer", "number", "string", "array", "object"}
	// The commoner keywords are listed more often.
	keywords = []string{
		"type", "type", "type", "properties", "properties", "properties", "required", "required", "enum", "const", "description",
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "pattern", "format",
		"items", "items", "prefixItems", "minItems", "maxItems", "uniqueItems", "contains",
		"additionalProperties", "additionalProperties", "patternProperties", "minProperties", "maxProperties", "unevaluatedProperties",
		"anyOf", "anyOf", "oneOf", "oneOf", "allOf", "not", "if", "then", "$ref", "$ref",
	}
)

func pick[T any](g generator, list []T) T { return list[g.IntN(len(list))] }

func (g generator) some(list []any) (chosen []any) {
	for _, i := range g.Perm(len(list))[:1+g.IntN(3)] {
		chosen = append(chosen, list[i])
	}
	return chosen
}

func (g generator) schema(depth int) any {
	if g.IntN(20) == 0 {
		return g.IntN(3) > 0
	}
	s := object{}
	for range 1 + g.IntN(3) {
		g.set(s, pick(g, keywords), depth)
	}
	return s
}

func (g generator) set(s object, keyword string, depth int) {
	switch keyword {
	case "type":
		s[keyword] = pick(g, []any{pick(g, types), g.some(types)})
	case "enum":
		s[keyword] = g.some(scalars)
	case "const":
		s[keyword] = pick(g, scalars)
	case "required":
		s[keyword] = g.some(names)
	case "description", "pattern":
		s[keyword] = pick(g, []any{"^a", "b$"})
	case "format":
		s[keyword] = "date"
	case "uniqueItems":
		s[keyword] = g.IntN(2) == 0
	case "multipleOf":
		s[keyword] = float64(1 + g.IntN(2))
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		s[keyword] = float64(g.IntN(3))
	case "$ref":
		s[keyword] = pick(g, []any{"#/$defs/x", "#/$defs/y"})
	default:
		if depth > 0 {
			s[keyword] = g.subschemas(keyword, depth-1)
		}
	}
}

func (g generator) subschemas(keyword string, depth int) any {
	switch keyword {
	case "properties", "patternProperties":
		properties := object{}
		for _, name := range g.some(names) {
			properties[name.(string)] = g.schema(depth)
		}
		return properties
	case "anyOf", "oneOf", "allOf", "prefixItems":
		return []any{g.schema(depth), g.schema(depth), g.schema(depth)}[:1+g.IntN(3)]
	case "additionalProperties", "unevaluatedProperties":
		return pick(g, []any{false, g.schema(depth)})
	}
	return g.schema(depth)
}

func (g generator) tool() object {
	root := object{"type": "object", "$defs": object{"x": g.schema(1), "y": g.schema(1)}}
	g.set(root, "properties", 3)
	if g.IntN(3) == 0 {
		root["$schema"] = "http://json-schema.org/draft-07/schema#"
	}
	return root
}

// objects lists a schema and all its subschemas, in a fixed order.
func objects(schema any) (all []object) {
	if list, ok := schema.([]any); ok {
		for _, item := range list {
			all = append(all, objects(item)...)
		}
	}
	s, ok := schema.(object)
	if !ok {
		return all
	}
	all = append(all, s)
	for _, keyword := range slices.Sorted(maps.Keys(s)) {
		if byName, ok := s[keyword].(object); ok && (keyword == "properties" || keyword == "patternProperties" || keyword == "$defs") {
			for _, name := range slices.Sorted(maps.Keys(byName)) {
				all = append(all, objects(byName[name])...)
			}
		} else {
			all = append(all, objects(s[keyword])...)
		}
	}
	return all
}

func (g generator) edit(root object) {
	s := pick(g, objects(root))
	present := slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(keyword string) bool { return keyword == "$defs" || keyword == "$schema" })
	properties, hasProperties := s["properties"].(object)
	switch choice := g.IntN(12); {
	case choice == 0 && root["$schema"] != nil:
		delete(root, "$schema")
	case choice == 0:
		root["$schema"] = "http://json-schema.org/draft-07/schema#"
	case choice == 1 && s["$defs"] == nil:
		inner := maps.Clone(s)
		clear(s)
		s[pick(g, []string{"anyOf", "oneOf", "allOf"})] = []any{inner, g.schema(1)}
	case choice < 4 && hasProperties:
		properties[pick(g, names).(string)] = g.schema(1)
	case choice < 7 && len(present) > 0:
		delete(s, pick(g, present))
	case choice < 10 && len(present) > 0:
		g.set(s, pick(g, present), 1)
	default:
		g.set(s, pick(g, keywords), 1)
	}
}

// applying lists the subschemas that a caller would read to learn about one value.
func applying(root object, schemas []any, depth int) (all []object) {
	for _, schema := range schemas {
		s, ok := schema.(object)
		if !ok || depth == 0 {
			continue
		}
		var inner []any
		if ref, ok := s["$ref"].(string); ok {
			inner = append(inner, root["$defs"].(object)[ref[len("#/$defs/"):]])
		}
		for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
			branches, _ := s[keyword].([]any)
			inner = append(inner, branches...)
		}
		all = append(append(all, s), applying(root, inner, depth-1)...)
	}
	return all
}

// value makes what a caller might send. An object has only declared members,
// unless its schemas declare none, or describe the others.
func (g generator) value(root object, schemas []any, depth int) any {
	declared, others, items := map[string][]any{}, []any{}, []any{}
	for _, s := range applying(root, schemas, 6) {
		properties, _ := s["properties"].(object)
		for name, property := range properties {
			declared[name] = append(declared[name], property)
		}
		if rest, ok := s["additionalProperties"].(object); ok && len(rest) > 0 {
			others = append(others, rest)
		}
		patterns, _ := s["patternProperties"].(object)
		for _, pattern := range slices.Sorted(maps.Keys(patterns)) {
			others = append(others, patterns[pattern])
		}
		prefix, _ := s["prefixItems"].([]any)
		items = append(append(items, s["items"]), prefix...)
	}
	switch choice := g.IntN(6); {
	case depth == argumentDepth || depth > 0 && choice < 2:
		members := object{}
		for _, name := range g.some(names) {
			if own := declared[name.(string)]; own != nil || len(others) > 0 || len(declared) == 0 && depth < argumentDepth {
				members[name.(string)] = g.value(root, slices.Concat(own, others), depth-1)
			}
		}
		return members
	case depth > 0 && choice == 2:
		return []any{g.value(root, items, depth-1), g.value(root, items, depth-1), g.value(root, items, depth-1)}[:g.IntN(4)]
	}
	return pick(g, scalars)
}

const argumentDepth = 3

// compile returns nil for a schema that the validator refuses.
func compile(schema object) *jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	if compiler.AddResource("urn:tool", schema) != nil {
		return nil
	}
	compiled, _ := compiler.Compile("urn:tool")
	return compiled
}

func TestCompatibleChangeRefusesNothingThatWasAccepted(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(14, 2))}
	var compatible, accepted, trulyBreaking int
	for range 4000 {
		before, after := g.tool(), object{}
		beforeText, _ := json.Marshal(before)
		if err := json.Unmarshal(beforeText, &after); err != nil {
			t.Fatal(err)
		}
		for range 1 + g.IntN(2) {
			g.edit(after)
		}
		afterText, _ := json.Marshal(after)
		changes := Compare(Input, parse(t, string(beforeText)), parse(t, string(afterText)))
		old, edited := compile(before), compile(after)
		if len(changes) == 0 || old == nil || edited == nil {
			continue
		}
		if !anyBreaking(changes) {
			compatible++
		}
		for range 60 {
			arguments := g.value(before, []any{before}, argumentDepth)
			if old.Validate(arguments) != nil {
				continue
			}
			err := edited.Validate(arguments)
			if anyBreaking(changes) && err != nil {
				trulyBreaking++
				break
			} else if err != nil {
				sent, _ := json.Marshal(arguments)
				t.Fatalf("called compatible: %s\nbefore %s\nafter  %s\nrefuses %s: %v", describe(changes), beforeText, afterText, sent, err)
			} else if !anyBreaking(changes) {
				accepted++
			}
		}
	}
	t.Logf("%d compatible edits kept accepting %d sets of arguments; %d breaking edits refused one", compatible, accepted, trulyBreaking)
	if compatible < 1000 || accepted < 20_000 || trulyBreaking < 200 {
		t.Error("the generator no longer exercises enough cases")
	}
}
