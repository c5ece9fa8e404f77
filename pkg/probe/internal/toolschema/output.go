package toolschema

import (
	"slices"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/shape"
	"mcplumb/pkg/record"
)

// CheckOutput checks an outputSchema that is an object, and returns its traits.
func CheckOutput(schema gjson.Result, at shape.Place) (traits []record.Trait) {
	if !Bounded(schema) {
		at.Breaks(spec.ToolSchemaBounds)
		return nil
	}
	if d, known := dialectOf(schema.Get(`\$schema`).Str); known && d == draft4 {
		traits = append(traits, record.TraitOutputDraft4)
	} else if known && d == draft7 {
		traits = append(traits, record.TraitOutputDraft7)
	}
	if !compiles(&node{Result: schema, at: at}) {
		return append(traits, record.TraitOutputUncompilable)
	}
	Check(schema, at)
	return traits
}

// compiles reports the first place that Ajv cannot compile. The TypeScript 1.x
// client gives it every outputSchema as soon as the tools are listed. Ajv reads
// each as draft 7, and passes over the keywords and definitions that it does not use.
func compiles(root *node) bool {
	refs, queue, queued := newReferences(root), []*node{root}, map[*node]bool{root: true}
	var fault *shape.Place
	// Targets may lie within each other, so the work needs a bound of its own.
	work := 4 * maxSchemaDepth * len(root.Raw)
	for ; len(queue) > 0 && fault == nil && work > 0; queue = queue[1:] {
		start := queue[0]
		walk(start, func(n *node) bool {
			if fault != nil || !n.IsObject() || n != start && !compiledByAjv(n) {
				return false
			}
			work -= len(n.Raw)
			fault = keywordFault(n)
			if fault != nil || !n.Get(`\$ref`).Exists() {
				return true
			}
			if target := refs.target(n); target == nil {
				fault = breaking(n.at.At("$ref"), spec.ToolOutputRef)
			} else if !queued[target] {
				queued[target] = true
				queue = append(queue, target)
			}
			return true
		})
	}
	if fault != nil {
		fault.Report(*fault)
	}
	return fault == nil
}

func breaking(at shape.Place, requirement spec.Requirement) *shape.Place {
	at.Requirement = requirement
	return &at
}

func compiledByAjv(n *node) bool {
	switch n.keyword {
	case "definitions":
		return false
	case "then", "else":
		return n.parent.Get("if").Exists()
	case "if":
		return n.parent.Get("then").Exists() || n.parent.Get("else").Exists()
	case "additionalItems":
		return n.parent.Get("items").IsArray()
	}
	return keywords()[draft7][n.keyword] >= aSchema
}

func keywordFault(n *node) (fault *shape.Place) {
	n.eachKeyword(func(keyword string, value gjson.Result) {
		switch {
		case fault != nil:
		case !ajvAccepts(n, keyword, value):
			fault = breaking(n.at.At(keyword), spec.ToolOutputCompiles)
		case keyword == "pattern" && !validUnicodePattern(value.Str):
			fault = breaking(n.at.At(keyword), spec.ToolOutputPattern)
		case keyword == "patternProperties":
			shape.Each(value, func(i int, pattern string, _ gjson.Result) {
				if !validUnicodePattern(pattern) {
					fault = breaking(n.at.At(keyword).AtKey(i), spec.ToolOutputPattern)
				}
			})
		}
	})
	return fault
}

// ajvAccepts checks little more than the JSON type of a keyword's value, as Ajv does.
func ajvAccepts(n *node, keyword string, value gjson.Result) bool {
	switch keyword {
	case "id":
		return false
	case "nullable":
		return value.IsBool() && n.Get("type").Exists() && (value.Bool() || !shape.HasType(n.Result, "null"))
	case "type":
		return value.Raw == `""` || isType(value) || value.IsArray() && !slices.ContainsFunc(value.Array(), func(v gjson.Result) bool { return !isType(v) })
	case "enum":
		return value.IsArray() && value.Get("0").Exists()
	case "$id":
		return value.Type == gjson.String || value.Type == gjson.Null
	case "$ref", "pattern", "format":
		return value.Type == gjson.String
	case "uniqueItems":
		return value.IsBool()
	case "$anchor":
		return value.Type != gjson.String || anchorName().MatchString(value.Str)
	}
	switch keywords()[draft7][keyword] {
	case aNumber, aPositive, aCount:
		return value.Type == gjson.Number
	case aNameList, aSchemaList:
		return value.IsArray()
	case aSchema, aSchemaOrBoolean:
		return value.IsObject() || value.IsBool()
	case aSchemaOrList:
		return value.IsObject() || value.IsBool() || value.IsArray()
	case aSchemaMap, aPatternMap, aDependencyMap:
		return value.IsObject() || keyword == "definitions"
	}
	return true
}
