package schemadiff

import (
	"fmt"
	"strings"
	"testing"

	"mcplumb/pkg/internal/document"
)

func parse(t *testing.T, text string) *document.Node {
	t.Helper()
	root, _, err := document.ParseJSON([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return root
}

// describe marks each breaking change with "!".
func describe(changes []Change) string {
	var lines []string
	for _, c := range changes {
		if c.Breaking {
			c.Message = "!" + c.Message
		}
		lines = append(lines, c.Message)
	}
	return strings.Join(lines, "; ")
}

type diffCase struct{ before, after, want string }

func check(t *testing.T, role Role, wrap string, cases []diffCase) {
	t.Helper()
	for _, c := range cases {
		before, after := fmt.Sprintf(wrap, c.before), fmt.Sprintf(wrap, c.after)
		if got := describe(Compare(role, parse(t, before), parse(t, after))); got != c.want {
			t.Errorf("%s\n%s\n got %s\nwant %s", before, after, got, c.want)
		}
	}
}

const (
	oneMember = `{"type":"object","properties":{"a":%s}}`
	rewritten = "the inputSchema was rewritten, and accepts the same values"
	unknown   = " changed in a way that cannot be classified"
)

func TestOneArgument(t *testing.T) {
	check(t, Input, oneMember, []diffCase{
		{`{"type":"string","title":"x"}`, `{"title":"x","type":"string"}`, ""},
		{`{"type":"number"}`, `{"type":"integer"}`, "!the type of argument a was narrowed"},
		{`{"type":"integer"}`, `{"type":["number","null"]}`, "the type of argument a was widened"},
		{`{"type":"string"}`, `{"type":"array"}`, "!the type of argument a changed"},
		{`{"enum":["x","y"]}`, `{"enum":["y"]}`, "!the enum of argument a was narrowed"},
		{`{"enum":["x"]}`, `{"enum":["y","x"],"type":"string"}`, "the enum of argument a was widened"},
		{`{"const":1}`, `{"enum":[1.0]}`, rewritten},
		{`{"maximum":9007199254740993}`, `{"maximum":9007199254740992}`, "!the maximum of argument a was narrowed"},
		{`{"minimum":0}`, `{"minimum":-1}`, "the minimum of argument a was widened"},
		{`{"exclusiveMinimum":0}`, `{"minimum":0}`, "argument a gained the keyword minimum; argument a lost the keyword exclusiveMinimum"},
		{`{}`, `{"minLength":0}`, rewritten},
		{`{}`, `{"maxItems":3}`, "!argument a gained the keyword maxItems"},
		{`{"pattern":"^a"}`, `{"pattern":"^[ab]"}`, "!the pattern of argument a" + unknown},
		{`{"format":"uri"}`, `{}`, "argument a lost the keyword format"},
		{`{"description":"x","default":null}`, `{"description":"y"}`, "argument a lost the keyword default; the description of argument a changed"},
		{`{"items":{"properties":{"b":{},"c":{}}}}`, `{"items":{"properties":{"b":{}}}}`, "!argument a[].c was removed"},
		{`{"type":"string"}`, `{"anyOf":[{"type":"string"},{"type":"null"}]}`, "an alternative of argument a was added"},
		{`{"anyOf":[{"type":"null"},{"type":"string"}]}`, `{"type":"string"}`, "!an alternative of argument a was removed"},
		{`{"type":["string","null"],"minLength":1}`, `{"anyOf":[{"type":"null"},{"type":"string","minLength":1}]}`, rewritten},
		{`{"oneOf":[{"const":1},{"const":2}]}`, `{"oneOf":[{"const":3},{"const":2},{"const":1}]}`, "an alternative of argument a was added"},
		{`{"oneOf":[{"maximum":1},{"minimum":5}]}`, `{"oneOf":[{"maximum":9},{"minimum":5}]}`, "!the oneOf of argument a" + unknown},
		{`{"not":{"maximum":1}}`, `{"not":{"maximum":2}}`, "!the not of argument a" + unknown},
		{`{"type":"object"}`, `{"type":"object","properties":{"b":{"type":"string"}}}`, "!argument a.b was added, and changes what that name could hold before"},
		{`true`, `false`, "!argument a was narrowed"},
	})
}

func TestArguments(t *testing.T) {
	check(t, Input, `{"type":"object",%s}`, []diffCase{
		{`"properties":{}`, `"properties":{"a":{"type":"string"}}`, "argument a was added"},
		{`"properties":{"a":{}},"required":["a"]`, `"properties":{"b":{}},"required":["b"]`, "!argument a was removed; !argument b was added, and is required"},
		{`"properties":{"a":{}}`, `"properties":{"a":{}},"required":["a"]`, "!argument a is now required"},
		{`"properties":{"a":{}},"required":["a"]`, `"properties":{"a":{}}`, "argument a is no longer required"},
		{`"required":["a","b"]`, `"required":["b","a"]`, rewritten},
		{`"properties":{}`, `"additionalProperties":false`, "!the inputSchema gained the keyword additionalProperties"},
		{`"additionalProperties":false`, `"additionalProperties":false,"properties":{"a":{}}`, "argument a was added"},
		{`"$schema":"http://json-schema.org/draft-07/schema#"`, `"properties":{}`, "the inputSchema lost the keyword $schema"},
		{`"$schema":"http://json-schema.org/draft-07/schema#","dependentRequired":{"a":["b"]}`, `"dependentRequired":{"a":["b"]}`, "!the inputSchema" + unknown},
	})
}

func TestReferencesAreFollowed(t *testing.T) {
	const tree = `"properties":{"a":{"$ref":"#/$defs/n~1"}},"$defs":{"n/":{"properties":{"next":{"$ref":"#/$defs/n~1"},"size":{"maximum":%d}}}}`
	check(t, Input, `{%s}`, []diffCase{
		{fmt.Sprintf(tree, 5), fmt.Sprintf(tree, 4), "!the maximum of argument a.next.size was narrowed; !the maximum of argument a.size was narrowed"},
		{`"properties":{"a":{"type":"string"}}`, `"properties":{"a":{"allOf":[{"$ref":"#/definitions/s"}]}},"definitions":{"s":{"type":"string"}}`, rewritten},
		{`"$defs":{"unused":{"type":"string"}}`, `"$defs":{"unused":false}`, rewritten},
		{`"properties":{"a":{}}`, `"properties":{"a":{"$ref":"#/$defs/gone"}}`, "!argument a" + unknown},
		{`"$ref":"#x","$defs":{"x":{"$anchor":"x"}}`, `"$ref":"#x","$defs":{"x":{"$anchor":"x","type":"null"}}`, "!the inputSchema" + unknown},
		{`"anyOf":[{"$ref":"#"},{"type":"null"}]`, `"anyOf":[{"$ref":"#"},{"type":"string"}]`, "!the inputSchema" + unknown},
	})
}

func TestOutputMustNotWiden(t *testing.T) {
	check(t, Output, `{"type":"object",%s}`, []diffCase{
		{`"properties":{"a":{}}`, `"properties":{}`, "!output member a was removed"},
		{`"properties":{},"additionalProperties":false`, `"properties":{"a":{}},"required":["a"],"additionalProperties":false`, "output member a was added"},
		{`"properties":{"a":{}},"required":["a"]`, `"properties":{"a":{}}`, "!output member a is no longer required"},
		{`"properties":{"a":{"enum":[1]}}`, `"properties":{"a":{"enum":[1,2]}}`, "!the enum of output member a was widened"},
		{`"properties":{"a":{"type":"number"}}`, `"properties":{"a":{"type":"integer"}}`, "the type of output member a was narrowed"},
		{`"properties":{"a":{"type":"string"}}`, `"properties":{"a":{"anyOf":[{"type":"string"},{"type":"null"}]}}`, "!an alternative of output member a was added"},
	})
}

// Forty definitions that each use the next one twice stand for 2^40 members.
func TestVastSchemaEndsAsBreaking(t *testing.T) {
	vast := func(leaf string) string {
		var definitions strings.Builder
		for i := range 40 {
			fmt.Fprintf(&definitions, `"d%d":{"properties":{"l":{"$ref":"#/$defs/d%[2]d"},"r":{"$ref":"#/$defs/d%[2]d"}}},`, i, i+1)
		}
		return `{"$ref":"#/$defs/d0","$defs":{` + definitions.String() + `"d40":` + leaf + `}}`
	}
	check(t, Input, "%s", []diffCase{{vast(`{"type":"string"}`), vast(`{}`), "!the inputSchema" + unknown}})
}
