package toolschema

import (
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
