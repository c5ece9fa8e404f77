package toolschema

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/http/httpguts"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/shape"
	"mcplumb/pkg/record"
)

// PortableCharacters are those that every model API accepts in a name.
const PortableCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

// PortableLength is the longest name that every model API accepts.
const PortableLength = 64

const headerKeyword = "x-mcp-header"

// CheckInput checks an inputSchema that is an object, and describes it in facts.
func CheckInput(schema gjson.Result, at shape.Place, facts *record.ToolFacts) {
	if !Bounded(schema) {
		facts.Traits = append(facts.Traits, record.TraitUnchecked)
		at.Breaks(spec.ToolSchemaBounds)
		return
	}
	valid := Check(schema, at)
	if !valid { // one finding is enough, but the traits are still wanted
		at.Report = func(shape.Place) {}
	}
	root := &node{Result: schema, at: at}
	s := survey{facts: facts, refs: newReferences(root), headers: map[string]bool{}}
	if _, known := dialectOf(schema.Get(`\$schema`).Str); !valid && (known || !schema.Get(`\$schema`).Exists()) {
		s.add(record.TraitInvalid)
	}
	if !validAs(draft7, schema) {
		s.add(record.TraitInvalidDraft7)
	}
	if invalidAsNewest(schema) {
		s.add(record.TraitInvalid2020)
	}
	if misshapen(schema) {
		s.add(record.TraitMisshapen)
	}
	s.checkRoot(root)
	walk(root, s.visit)
	slices.Sort(facts.Keywords)
}

// survey is one pass over an inputSchema.
type survey struct {
	facts   *record.ToolFacts
	refs    *references
	headers map[string]bool
}

func (s *survey) add(trait record.Trait) {
	if !s.facts.Has(trait) {
		s.facts.Traits = append(s.facts.Traits, trait)
	}
}

func (s *survey) checkRoot(root *node) {
	if !root.Get("properties").Exists() {
		s.add(record.TraitRootNoProperties)
	}
	root.eachKeyword(func(keyword string, value gjson.Result) {
		switch keyword {
		case "additionalProperties":
			if value.Type != gjson.False {
				s.add(record.TraitRootOpen)
			}
		case "oneOf", "anyOf", "allOf":
			s.add(record.TraitRootCombinator)
			root.at.At(keyword).Breaks(spec.ToolRootCombinator)
		case "not", "enum":
			s.add(record.TraitRootNotOrEnum)
			root.at.At(keyword).Breaks(spec.ToolRootKeyword)
		case "if", "then", "else":
			s.add(record.TraitRootConditional)
		}
	})
}

func (s *survey) visit(n *node) bool {
	s.facts.Depth = max(s.facts.Depth, n.depth())
	isArgument := n.keyword == "properties" && n.parent.parent == nil
	if isArgument && (n.key == "" || len(n.key) > PortableLength || strings.Trim(n.key, PortableCharacters+".") != "") {
		s.add(record.TraitArgumentName)
		n.at.Breaks(spec.ToolArgumentName)
	}
	switch {
	case n.IsBool() && isArgument:
		s.add(record.TraitBooleanProperty)
	case n.IsBool() && (n.keyword == "properties" || n.keyword == "items"):
		s.add(record.TraitNestedBoolean)
	case n.IsObject():
		if n.parent != nil && untyped(n.Result) {
			s.add(record.TraitUntyped)
		}
		n.eachKeyword(func(keyword string, value gjson.Result) { s.visitKeyword(n, keyword, value) })
	}
	return true
}

func (s *survey) visitKeyword(n *node, keyword string, value gjson.Result) {
	if name := recordedKeyword(keyword); name != "" && !slices.Contains(s.facts.Keywords, name) {
		s.facts.Keywords = append(s.facts.Keywords, strings.Clone(name))
	}
	switch keyword {
	case "type":
		s.checkType(n, value)
	case "items":
		if value.IsArray() {
			s.add(record.TraitTupleItems)
		}
	case "enum":
		shape.Each(value, func(_ int, _ string, choice gjson.Result) {
			if choice.Type != gjson.String {
				s.add(record.TraitNonStringEnum)
			}
		})
	case "$ref":
		if s.refs.target(n) == nil {
			s.add(record.TraitDanglingRef)
			n.at.At(keyword).Breaks(spec.ToolInputRef)
		}
	case headerKeyword:
		if n.at.Revision >= spec.Rev20260728 {
			s.checkHeader(n, value.Str)
		}
	}
}

// recordedKeyword keeps a server's own words out of the record.
func recordedKeyword(keyword string) string {
	switch keyword {
	case "type", "properties", "required", "description":
		return ""
	case "const", "default", "example", "nullable", "propertyOrdering", headerKeyword:
		return keyword
	}
	if kindOf(keyword) == anyValue {
		return "other"
	}
	return keyword
}

func (s *survey) checkType(n *node, declared gjson.Result) {
	if declared.IsArray() {
		s.add(record.TraitTypeArray)
	}
	if (declared.Str == "array" || declared.IsArray() && shape.HasType(n.Result, "array")) && !n.Get("items").Exists() {
		s.add(record.TraitArrayNoItems)
		if !n.Get("prefixItems").Exists() {
			n.at.At("items").Breaks(spec.ToolArrayItems)
		}
	}
}

func (s *survey) checkHeader(n *node, header string) {
	at, name := n.at.At(headerKeyword), strings.ToLower(header)
	switch {
	case !httpguts.ValidHeaderFieldName(header):
		at.Breaks(spec.ToolHeaderToken)
	case s.headers[name]:
		at.Breaks(spec.ToolHeaderUnique)
	case n.path() == nil:
		at.Breaks(spec.ToolHeaderReachable)
	case shape.HasType(n.Result, "number") || !shape.HasType(n.Result, "string") && !shape.HasType(n.Result, "integer") && !shape.HasType(n.Result, "boolean"):
		at.Breaks(spec.ToolHeaderType)
	}
	s.headers[name] = true
}

// HeaderArguments returns the arguments that an inputSchema marks with x-mcp-header,
// as text, by the name that it gives them. A null or absent one has no header.
func HeaderArguments(schema, arguments gjson.Result) map[string]string {
	values := map[string]string{}
	if !Bounded(schema) {
		return values
	}
	walk(&node{Result: schema}, func(n *node) bool {
		name, path := n.Get(headerKeyword).Str, n.path()
		value := arguments
		for _, key := range path {
			value = value.Get(gjson.Escape(key))
		}
		if path != nil && httpguts.ValidHeaderFieldName(name) && value.Type != gjson.Null && value.Type != gjson.JSON {
			values[name] = value.String()
		}
		return true
	})
	return values
}
