package toolschema

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/wire/shape"
)

// Two ways in which clients read an inputSchema, and drop the tool when that fails.

// invalidAsNewest reports a schema that names no other draft, and that the meta-schema of 2020-12 refuses.
// A meta-schema does not compile patterns, and a null at the root is taken out beforehand.
func invalidAsNewest(schema gjson.Result) (invalid bool) {
	if declared := schema.Get(`\$schema`); declared.Exists() {
		if d, known := dialectOf(declared.Str); !known || d != draft2020 {
			return false
		}
	}
	draft2020.schema(schema, shape.Place{Report: func(fault shape.Place) {
		atRoot := strings.Count(fault.Pointer, "/") == 1
		invalid = invalid || !strings.HasSuffix(fault.Pointer, "/pattern") && !(atRoot && schema.Get(gjson.Escape(fault.Pointer[1:])).Type == gjson.Null)
	}})
	return invalid
}

// misshapen reports a schema that cannot be decoded into fixed types, with null for what is absent.
func misshapen(schema gjson.Result) (wrong bool) {
	if !schema.IsObject() {
		return !schema.IsBool()
	}
	anyOf := func(values gjson.Result, test func(gjson.Result) bool) (found bool) {
		shape.Each(values, func(_ int, _ string, value gjson.Result) { found = found || test(value) })
		return found
	}
	notString := func(value gjson.Result) bool { return value.Type != gjson.String }
	shape.Each(schema, func(_ int, keyword string, value gjson.Result) {
		if wrong || value.Type == gjson.Null {
			return
		}
		switch keyword {
		case "description", "$ref":
			wrong = notString(value)
		case "enum":
			wrong = !value.IsArray()
		case "required":
			wrong = !value.IsArray() || anyOf(value, notString)
		case "items", "additionalProperties":
			wrong = misshapen(value)
		case "anyOf", "oneOf", "allOf":
			wrong = !value.IsArray() || anyOf(value, misshapen)
		case "properties", "$defs", "definitions":
			wrong = !value.IsObject() || anyOf(value, misshapen)
		}
	})
	return wrong
}

// untyped reports a subschema whose type is invalid, or that is described but has nothing from which a type follows.
func untyped(schema gjson.Result) bool {
	if declared := schema.Get("type"); declared.Type != gjson.Null {
		return !draft2020.allows(aTypeList, declared)
	}
	typing := []string{"type", `\$ref`, "anyOf", "oneOf", "allOf", "enum", "const", "properties", "required", "items", "additionalProperties"}
	return !slices.ContainsFunc(typing, func(keyword string) bool { return schema.Get(keyword).Exists() }) && schema.Get("description").Exists()
}
