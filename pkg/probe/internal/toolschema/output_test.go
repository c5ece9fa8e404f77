package toolschema

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/shape"
	"mcplumb/pkg/record"
)

// faults returns each broken requirement with its pointer.
func faults(check func(at shape.Place)) string {
	var found []string
	check(shape.Place{Revision: spec.Rev20251125, Report: func(at shape.Place) { found = append(found, at.Requirement.Name+" "+at.Pointer) }})
	return strings.Join(found, ", ")
}

// The verdicts are those of Node.js 20.
func TestUnicodePatterns(t *testing.T) {
	for valid, patterns := range map[bool]string{
		true: `^[A-Za-z\u00C0-\u{10FFFF}]+$ [\w-]+ [\-\/] ^\p{L}\P{Script=Greek}\p{Emoji}$ (?<y>\d{4})-\k<y> (a)\1 [^] [] a{2,}?` +
			` [\uD83D\uDE00-\uD83D\uDE4F] (?<!a)b\0 [[a]`,
		false: `^[a-z\_]+$ \- [\w-.] [z-a] (?P<n>x) (?i)a a++ a{ a{,3} a{3,1} ] \p{Greek} \p{Alnum} \u{110000} \1 \k<n> (?=a)* \A ( ) \01 (?<n>a)(?<n>b) \`,
	} {
		for pattern := range strings.FieldsSeq(patterns) {
			if validUnicodePattern(pattern) != valid {
				t.Errorf("%s: valid should be %v", pattern, valid)
			}
		}
	}
}

func TestAnyPatternGetsAVerdict(t *testing.T) {
	pieces := strings.Fields(`a - ^ | * ( ) [ ] { } {2} (?<n> \k<n> \ \1 \0 \d \c \cA \u \u{ \uD83D \uDE00 \x4 \p{L} \p{ = é`)
	rapid.Check(t, func(t *rapid.T) {
		pattern := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		if validUnicodePattern(pattern) && !validUnicodePattern("(?:"+pattern+")+") {
			t.Fatalf("%s is valid, but not in a group", pattern)
		}
	})
}

// The verdicts are those of Ajv 8, set up as the TypeScript 1.x client does.
func TestOutputSchemasCompileAsInTheClient(t *testing.T) {
	for members, want := range map[string]string{
		`"$ref":"#/$defs/Gone"`:                                                       "tool.output-ref /$ref",
		`"items":{"$ref":"https://example.test/a.json"}`:                              "tool.output-ref /items/$ref",
		`"$ref":"#/$defs/a~1b%20c","$defs":{"a/b c":{"$ref":"#"}}`:                    "",
		`"$ref":"#here","$defs":{"a":{"$anchor":"here"}}`:                             "",
		`"$id":"https://a.test/x","$ref":"y","$defs":{"a":{"$id":"y"}}`:               "",
		`"$ref":"http://json-schema.org/draft-07/schema#"`:                            "",
		`"$defs":{"unused":{"$ref":"#/gone"}}`:                                        "",
		`"$ref":"#/$defs/KEY","$defs":{"KEY":{"pattern":"\\_"}}`:                      "tool.output-pattern /$defs/#0/pattern",
		`"patternProperties":{"a":{},"\\_":{}}`:                                       "tool.output-pattern /patternProperties/#1",
		`"properties":{"id":{"type":"int"}}`:                                          "tool.output-compiles /properties/#0/type",
		`"id":"old"`:                                                                  "tool.output-compiles /id",
		`"nullable":true`:                                                             "tool.output-compiles /nullable",
		`"enum":[]`:                                                                   "tool.output-compiles /enum",
		`"$schema":"http://json-schema.org/draft-04/schema#","exclusiveMinimum":true`: "tool.output-compiles /exclusiveMinimum",
		`"title":7`: "tool.schema-valid /title",
	} {
		if got := faults(func(at shape.Place) { CheckOutput(gjson.Parse("{"+members+"}"), at) }); got != want {
			t.Errorf("%s: got %q, want %q", members, got, want)
		}
	}
}

func TestInputSchemasAreDescribed(t *testing.T) {
	for _, c := range []struct{ members, facts, faults string }{
		{`"properties":{"a":{"type":"string"}}`, "1 [] []", ""},
		{`"x-own":1,"additionalProperties":false`, "0 [additionalProperties other] [root_no_properties]", ""},
		{`"properties":{"ids[]":{"type":["array","null"]}}`, "1 [] [argument_name type_array array_no_items]", "tool.argument-name /properties/#0, tool.array-items /properties/#0/items"},
		{`"properties":{"a":{"properties":{"b<":{"items":{"enum":[1]}},"c":true}}}`, "3 [enum items] [non_string_enum nested_boolean]", ""},
		{`"properties":{"const":{"$ref":"#/$defs/gone"}},"not":{}`, "1 [$ref not] [root_not_or_enum dangling_ref]", "tool.root-keyword /not, tool.input-ref /properties/#0/$ref"},
		{`"properties":{"a":{"items":[{}]}},"anyOf":[{}]`, "2 [anyOf items] [invalid invalid_2020 misshapen root_combinator tuple_items]", "tool.schema-valid /properties/#0/items"},
		{`"$schema":"http://json-schema.org/draft-04/schema","properties":{},"exclusiveMinimum":true`, "0 [$schema exclusiveMinimum] [invalid_draft7]", ""},
	} {
		var facts record.ToolFacts
		found := faults(func(at shape.Place) { CheckInput(gjson.Parse(`{"type":"object",`+c.members+"}"), at, &facts) })
		if got := fmt.Sprint(facts.Depth, facts.Keywords, facts.Traits); got != c.facts || found != c.faults {
			t.Errorf("%s: got %s, %q", c.members, got, found)
		}
	}
}

func TestValidate(t *testing.T) {
	for _, c := range []struct{ schema, value, want string }{
		{`{"properties":{"KEY":{"type":"number"}}}`, `{"KEY":1}`, ""},
		{`{"properties":{"a":{},"a/b c":{"type":"number"}}}`, `{"a/b c":null}`, "/properties/#1/type"},
		{`{"required":["a"]}`, `{}`, "/required"},
		{`{"additionalProperties":false}`, `{"SECRET":1}`, "/additionalProperties"},
		{`{"anyOf":[{"type":"string"},{"type":"null"}]}`, `1`, "/anyOf"},
		{`{"items":{"$ref":"#/$defs/n"},"$defs":{"n":{"maximum":3}}}`, `[1,4]`, "/$defs/#0/maximum"},
		{`{"items":[{"type":"string"}]}`, `[1]`, "/items/0/type"},
		{`{"$schema":"http://json-schema.org/draft-07/schema#","format":"date-time"}`, `"2026-01-01T00:00:00"`, "/format"},
		{`{"format":"date-time"}`, `"2026-01-01 00:00:00+01"`, ""},
		{`{"format":"semver"}`, `"x"`, ""},
		{`{"pattern":"^(?!x)[\\u00C0-\\u{10FFFF}]\\p{Script=Greek}\\p{Letter}$"}`, `"😀αb"`, ""},
		{`{"pattern":"^\\d$"}`, `"٣"`, "/pattern"},
	} {
		err := Validate(gjson.Parse(c.schema), gjson.Parse(c.value), false)
		if mismatch, _ := errors.AsType[*Mismatch](err); c.want == "" && err != nil || c.want != "" && (mismatch == nil || mismatch.Pointer != c.want) {
			t.Errorf("%s, %s: got %v, want %q", c.schema, c.value, err, c.want)
		}
	}
}

func TestValidationLoadsNothingAndEnds(t *testing.T) {
	var doubling []string
	for i := range 50 {
		doubling = append(doubling, fmt.Sprintf(`"d%d":{"allOf":[{"$ref":"#/$defs/d%d"},{"$ref":"#/$defs/d%[2]d"}]}`, i, i+1))
	}
	definitions := `"$ref":"#/$defs/d0","$defs":{` + strings.Join(slices.Concat(doubling, []string{`"d50":{}`}), ",") + "}}"
	file := filepath.Join(t.TempDir(), "any.json")
	if err := os.WriteFile(file, []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, schema := range []string{
		`{"$ref":"file://` + file + `"}`, "{" + definitions, `{"$schema":"http://json-schema.org/draft-07/schema#",` + definitions,
	} {
		if err := Validate(gjson.Parse(schema), gjson.Parse(`"a"`), true); !errors.Is(err, ErrUnchecked) {
			t.Errorf("%.60s: got %v", schema, err)
		}
	}
}
