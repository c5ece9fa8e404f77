package toolschema

import (
	"strings"
	"sync"
)

// dialect is a JSON Schema draft. The values sort by age.
type dialect int

const (
	draft4 dialect = iota
	draft6
	draft7
	draft2019
	draft2020
)

func dialectOf(uri string) (d dialect, known bool) {
	_, rest, _ := strings.Cut(strings.TrimSuffix(uri, "#"), "://")
	d, known = map[string]dialect{
		"json-schema.org/draft-04/schema":      draft4,
		"json-schema.org/draft-06/schema":      draft6,
		"json-schema.org/draft-07/schema":      draft7,
		"json-schema.org/draft/2019-09/schema": draft2019,
		"json-schema.org/draft/2020-12/schema": draft2020,
		"json-schema.org/schema":               draft2020,
	}[rest]
	return d, known
}

// valueKind is what a keyword's value must be.
type valueKind int

const (
	anyValue valueKind = iota
	aString
	aBoolean
	aNumber
	aPositive
	aCount
	anArray
	aDistinctArray
	aNameList
	aNameListMap
	aTypeList
	aPattern
	anAnchor
	aBaseURI
	aSchema
	aSchemaOrBoolean
	aSchemaList
	aSchemaOrList
	aSchemaMap
	aPatternMap
	aDependencyMap
)

// keywords is the meta-schemas as a table, indexed by dialect. It checks a
// schema in linear time, which the validator library does not; a test holds it
// to that library's verdicts.
var keywords = sync.OnceValue(func() (table [draft2020 + 1]map[string]valueKind) {
	for _, row := range []struct {
		from, to dialect
		kind     valueKind
		names    string
	}{
		{draft4, draft2020, aString, "$schema $ref title description format"},
		{draft4, draft4, aString, "id"},
		{draft6, draft7, aString, "$id"},
		{draft7, draft2020, aString, "$comment contentMediaType contentEncoding"},
		{draft2019, draft2020, aString, "$recursiveRef"},
		{draft2020, draft2020, aString, "$dynamicRef"},
		{draft2019, draft2020, aBaseURI, "$id"},
		{draft2019, draft2020, anAnchor, "$anchor"},
		{draft2020, draft2020, anAnchor, "$dynamicAnchor"},
		{draft4, draft2020, aBoolean, "uniqueItems"},
		{draft4, draft4, aBoolean, "exclusiveMinimum exclusiveMaximum"},
		{draft7, draft2020, aBoolean, "readOnly writeOnly"},
		{draft2019, draft2020, aBoolean, "deprecated"},
		{draft4, draft2020, aNumber, "minimum maximum"},
		{draft6, draft2020, aNumber, "exclusiveMinimum exclusiveMaximum"},
		{draft4, draft2020, aPositive, "multipleOf"},
		{draft4, draft2020, aCount, "minLength maxLength minItems maxItems minProperties maxProperties"},
		{draft2019, draft2020, aCount, "minContains maxContains"},
		{draft7, draft2020, anArray, "examples"},
		{draft4, draft7, aDistinctArray, "enum"},
		{draft2019, draft2020, anArray, "enum"},
		{draft4, draft2020, aNameList, "required"},
		{draft2019, draft2020, aNameListMap, "dependentRequired"},
		{draft4, draft2020, aTypeList, "type"},
		{draft4, draft2020, aPattern, "pattern"},
		{draft4, draft2020, aSchema, "not"},
		{draft6, draft2020, aSchema, "contains propertyNames"},
		{draft7, draft2020, aSchema, "if then else"},
		{draft2019, draft2020, aSchema, "unevaluatedItems unevaluatedProperties contentSchema"},
		{draft4, draft2020, aSchemaOrBoolean, "additionalProperties"},
		{draft4, draft2019, aSchemaOrBoolean, "additionalItems"},
		{draft4, draft2019, aSchemaOrList, "items"},
		{draft2020, draft2020, aSchema, "items"},
		{draft4, draft2020, aSchemaList, "allOf anyOf oneOf"},
		{draft2020, draft2020, aSchemaList, "prefixItems"},
		{draft4, draft2020, aSchemaMap, "properties definitions"},
		{draft2019, draft2020, aSchemaMap, "$defs dependentSchemas"},
		{draft4, draft2020, aPatternMap, "patternProperties"},
		{draft4, draft2020, aDependencyMap, "dependencies"},
	} {
		for d := row.from; d <= row.to; d++ {
			if table[d] == nil {
				table[d] = map[string]valueKind{}
			}
			for name := range strings.FieldsSeq(row.names) {
				table[d][name] = row.kind
			}
		}
	}
	return table
})
