package toolschema

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/wire/shape"
)

// The table of keywords must agree with the published meta-schemas, as a validator library applies them.
func TestKeywordsAgreeWithTheMetaSchemas(t *testing.T) {
	values := strings.Fields(`null true 0 1 -1 1.5 "string" "int" [] ["string"] ["a","a"] [1] [{}] [true] {} {"type":"int"} {"a":{}} {"a":1} {"a":["b"]} {"a":true}`)
	names := map[string]valueKind{"const": anyValue, "default": anyValue, "unknown": anyValue}
	for _, table := range keywords() {
		maps.Copy(names, table)
	}
	// These hold URIs, whose syntax only a validator that asserts formats checks.
	maps.DeleteFunc(names, func(name string, _ valueKind) bool { return name == "$schema" || name == "id" })
	sorted, random := slices.Sorted(maps.Keys(names)), rand.New(rand.NewPCG(7, 8))
	for d, uri := range []string{
		"http://json-schema.org/draft-04/schema", "http://json-schema.org/draft-06/schema", "http://json-schema.org/draft-07/schema",
		"https://json-schema.org/draft/2019-09/schema", "https://json-schema.org/draft/2020-12/schema",
	} {
		meta, err := jsonschema.NewCompiler().Compile(uri)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range sorted {
			for _, value := range values {
				schema := `{"` + name + `":` + value + `}`
				if strings.HasPrefix(name, "exclusive") { // draft 4 wants the bound beside it
					schema = `{"minimum":0,"maximum":9,` + schema[1:]
				}
				schema = strings.Replace([]string{"%", `{"properties":{"p":%}}`, `{"anyOf":[{"not":%}]}`}[random.IntN(3)], "%", schema, 1)
				decoded, _ := jsonschema.UnmarshalJSON(strings.NewReader(schema))
				want := meta.Validate(decoded) == nil
				if got := firstFault(gjson.Parse(schema), dialect(d), shape.Place{}) == ""; got != want {
					t.Errorf("%s: %s is valid: %v, want %v", uri, schema, got, want)
				}
			}
		}
	}
}

func TestPatternsAreECMAScript(t *testing.T) {
	for pattern, valid := range map[string]bool{`^(?!x)(?<=a)(?<name>b)\k<name>$`: true, `^\p{Script=Greek}[\u{1F600}\w-]+$`: true, `[^]`: true, `(`: false, `[a`: false, `*`: false} {
		if validPattern(pattern) != valid {
			t.Errorf("%s: valid should be %v", pattern, valid)
		}
	}
}

func TestSampledArgumentsFitTheirSchema(t *testing.T) {
	for _, property := range []string{
		`{"type":"string","minLength":20}`, `{"type":"string","maxLength":2}`, `{"type":"string","format":"uuid"}`, `{"enum":[3,4]}`,
		`{"type":"integer","exclusiveMinimum":7}`, `{"type":"number","maximum":-2}`, `{"type":["null","boolean"]}`,
		`{"type":"array","minItems":2,"items":{"type":"integer"}}`, `{"anyOf":[{"type":"integer"},{"type":"null"}]}`, `{"$ref":"#/$defs/point"}`,
	} {
		text := `{"type":"object","required":["a.b"],"properties":{"a.b":` + property + `},"$defs":{"point":{"type":"object","required":["x"],"properties":{"x":{"type":"number"}}}}}`
		document, _ := jsonschema.UnmarshalJSON(strings.NewReader(text))
		compiler := jsonschema.NewCompiler()
		compiler.AssertFormat()
		if err := compiler.AddResource("tool.json", document); err != nil {
			t.Fatal(err)
		}
		encoded, _ := json.Marshal(Sample(gjson.Parse(text)))
		arguments, _ := jsonschema.UnmarshalJSON(strings.NewReader(string(encoded)))
		if err := compiler.MustCompile("tool.json").Validate(arguments); err != nil {
			t.Errorf("%s: %s: %v", property, encoded, err)
		}
	}
}

func TestSamplingEndsOnASchemaThatRefersToItself(t *testing.T) {
	schema := `{"$ref":"#/$defs/a","required":["a"],"properties":{"a":{"$ref":"#/$defs/a"}},"$defs":{"a":{"type":"object","required":[` +
		strings.Repeat(`"a",`, 30) + `"a"],"properties":{"a":{"type":"array","minItems":99,"items":{"$ref":"#/$defs/a"}}}}}}`
	if encoded, err := json.Marshal(Sample(gjson.Parse(schema))); err != nil || len(encoded) > 3*maxSampleBytes {
		t.Errorf("%d bytes, %v", len(encoded), err)
	}
}
