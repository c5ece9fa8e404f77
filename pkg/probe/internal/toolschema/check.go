// Package toolschema checks and describes the JSON Schemas of tools, and
// validates results against them. It loads nothing from outside a schema.
package toolschema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/wire/shape"
)

// The bounds on a schema that is checked, which keep the work linear in its size.
const (
	maxSchemaDepth = 64
	maxSchemaBytes = 1 << 20
)

// Bounded reports whether a schema is small and shallow enough to be looked into.
func Bounded(schema gjson.Result) bool {
	return len(schema.Raw) <= maxSchemaBytes && !text.NestedDeeper([]byte(schema.Raw), maxSchemaDepth)
}

// Check holds a bounded schema to its own dialect, and reports whether it is valid.
func Check(schema gjson.Result, at shape.Place) bool {
	declared := schema.Get(`\$schema`)
	d, known := dialectOf(declared.Str)
	switch {
	case !declared.Exists():
		d = draft2020
	case !shape.IsURI(declared.Str):
		at.At("$schema").Breaks(spec.ToolDialectInvalid)
		return false
	case !known:
		at.At("$schema").Breaks(spec.ToolDialectUnsupported)
		return false
	}
	fault := firstFault(schema, d, at)
	// Before 2025-11-25 there was no default dialect, and draft 7 was usual.
	if fault == "" || !declared.Exists() && at.Revision < spec.Rev20251125 && validAs(draft7, schema) {
		return true
	}
	at.Pointer = fault
	at.Breaks(spec.ToolSchemaValid)
	return false
}

func validAs(d dialect, schema gjson.Result) bool {
	return firstFault(schema, d, shape.Place{Pointer: "#"}) == ""
}

// firstFault returns the pointer of the first invalid keyword, or "".
func firstFault(schema gjson.Result, d dialect, at shape.Place) (pointer string) {
	at.Report = func(at shape.Place) { pointer = cmp.Or(pointer, at.Pointer) }
	d.schema(schema, at)
	return pointer
}

func (d dialect) schema(schema gjson.Result, at shape.Place) {
	if !schema.IsObject() {
		if !schema.IsBool() || d == draft4 {
			at.Report(at)
		}
		return
	}
	shape.Each(schema, func(_ int, keyword string, value gjson.Result) {
		if kind := keywords()[d][keyword]; kind >= aSchema {
			d.subschemas(kind, value, at.At(keyword))
		} else if !d.allows(kind, value) {
			at.Report(at.At(keyword))
		}
	})
}

func (d dialect) subschemas(kind valueKind, value gjson.Result, at shape.Place) {
	switch {
	case kind == aSchemaOrBoolean && value.IsBool():
	case kind == aSchemaList, kind == aSchemaOrList && value.IsArray():
		shape.Array(d.schema)(value, at)
		if !value.Get("0").Exists() {
			at.Report(at)
		}
	case kind >= aSchemaMap:
		shape.Map(func(key string) shape.Shape {
			return func(entry gjson.Result, at shape.Place) {
				switch {
				case kind == aPatternMap && !validPattern(key), kind == aDependencyMap && entry.IsArray() && !d.allows(aNameList, entry):
					at.Report(at)
				case kind != aDependencyMap || !entry.IsArray():
					d.schema(entry, at)
				}
			}
		})(value, at)
	default:
		d.schema(value, at)
	}
}

func (d dialect) allows(kind valueKind, value gjson.Result) bool {
	isString := func(v gjson.Result) bool { return v.Type == gjson.String }
	switch kind {
	case aString:
		return isString(value)
	case aBoolean:
		return value.IsBool()
	case aNumber:
		return value.Type == gjson.Number
	case aPositive:
		return value.Num > 0
	case aCount:
		return shape.IsCount(value)
	case anArray:
		return value.IsArray()
	case aDistinctArray:
		return distinct(value, 1, gjson.Result.Exists)
	case aNameList:
		if d == draft4 { // the later drafts allow an empty list
			return distinct(value, 1, isString)
		}
		return distinct(value, 0, isString)
	case aNameListMap:
		valid := value.IsObject()
		shape.Each(value, func(_ int, _ string, names gjson.Result) { valid = valid && d.allows(aNameList, names) })
		return valid
	case aTypeList:
		return isType(value) || distinct(value, 1, isType)
	case aPattern:
		return isString(value) && validPattern(value.Str)
	case anAnchor:
		return anchorName().MatchString(value.Str)
	case aBaseURI:
		return isString(value) && !strings.Contains(strings.TrimSuffix(value.Str, "#"), "#")
	}
	return true
}

func isType(v gjson.Result) bool {
	return slices.Contains([]string{"array", "boolean", "integer", "null", "number", "object", "string"}, v.Str)
}

// distinct reports whether list is an array of at least fewest different items that all pass valid.
func distinct(list gjson.Result, fewest int, valid func(gjson.Result) bool) bool {
	seen, holds := map[string]bool{}, list.IsArray()
	shape.Each(list, func(_ int, _ string, item gjson.Result) {
		holds = holds && valid(item) && !seen[item.Raw]
		seen[item.Raw] = true
	})
	return holds && len(seen) >= fewest
}

var anchorName = text.Pattern(`^[A-Za-z_][-A-Za-z0-9.:_]*$`)
