package guess

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"
)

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
		encoded, _ := json.Marshal(Arguments(gjson.Parse(text)))
		arguments, _ := jsonschema.UnmarshalJSON(strings.NewReader(string(encoded)))
		if err := compiler.MustCompile("tool.json").Validate(arguments); err != nil {
			t.Errorf("%s: %s: %v", property, encoded, err)
		}
	}
}

func TestSamplingEndsOnASchemaThatRefersToItself(t *testing.T) {
	schema := `{"$ref":"#/$defs/a","required":["a"],"properties":{"a":{"$ref":"#/$defs/a"}},"$defs":{"a":{"type":"object","required":[` +
		strings.Repeat(`"a",`, 30) + `"a"],"properties":{"a":{"type":"array","minItems":99,"items":{"$ref":"#/$defs/a"}}}}}}`
	if encoded, err := json.Marshal(Arguments(gjson.Parse(schema))); err != nil || len(encoded) > 3*maxSampleBytes {
		t.Errorf("%d bytes, %v", len(encoded), err)
	}
}

func TestArgumentsComeFromTheSchemaWhereItHasThem(t *testing.T) {
	for schema, want := range map[string]string{
		`{"required":["a","b"],"properties":{"a":{"enum":[1,2],"examples":[2]},"b":{"default":"x"},"c":{"default":1}}}`: `{"a":2,"b":"x"}`,
		`{"required":["a"],"examples":[{"a":1,"b":2}]}`:                                                                 `{"a":1,"b":2}`,
		`{"type":"object","properties":{"id":{"type":"integer"}},"anyOf":[{"required":["id"]},{"required":["url"]}]}`:   `{"id":1}`,
		`{"type":"object","$ref":"#/$defs/a","$defs":{"a":{"required":["on"],"properties":{"on":{"type":"boolean"}}}}}`: `{"on":false}`,
	} {
		if got, _ := json.Marshal(Arguments(gjson.Parse(schema))); string(got) != want {
			t.Errorf("%s: got %s, want %s", schema, got, want)
		}
	}
}
