package calls

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func read(t *testing.T, name, content string) (*File, error) {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path, nil)
}

const smoke = `# after each deploy
calls:
  - tool: forecast
    server: "weather*"
    arguments: {city: Oslo, day: 2026-03-01, id: 12345678901234567890, hours: [6, null, true], doc: 1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms}
    expect: .structuredContent.high > -60
    within: 2s
  - prompt: greet
    arguments: {zip: 01234}
  - {resource: "note://a?page=2", server: notes}
`

func TestEachServerGetsItsCalls(t *testing.T) {
	const forecast = `{"tool":"forecast","arguments":{"city":"Oslo","day":"2026-03-01","doc":"1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms",` +
		`"hours":[6,null,true],"id":12345678901234567890},"expect":".structuredContent.high \u003e -60","withinMs":2000}`
	for _, content := range []string{smoke, "\ufeff" + strings.ReplaceAll(smoke, "\n", "\r\n")} {
		file, err := read(t, "calls.yaml", content)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := fmt.Sprint(file.For("weather-eu")), `[`+forecast+` {"prompt":"greet","arguments":{"zip":"01234"}}]`; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		if err := file.Unmatched(); err == nil || !strings.Contains(err.Error(), `calls.yaml:10: server "notes" matches no server`) {
			t.Errorf("got %v", err)
		}
		if calls := file.For("notes"); len(calls) != 2 || file.Unmatched() != nil {
			t.Errorf("got %v, %v", calls, file.Unmatched())
		}
	}
}

func TestACallMayOverrideWhatItMerges(t *testing.T) {
	file, err := read(t, "calls.yaml", "calls:\n- &first {tool: a, within: 2s}\n- {<<: *first, tool: b}\n")
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(file.For("any")); got != `[{"tool":"a","withinMs":2000} {"tool":"b","withinMs":2000}]` {
		t.Errorf("got %s", got)
	}
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	for content, want := range map[string]string{
		"":                                             ":1: no calls",
		"- tool: a":                                    `list them under "calls:"`,
		"call: []":                                     `unknown key "call"`,
		"calls: {tool: a}":                             "a list is expected",
		"calls:\n- a":                                  ":2: a mapping is expected",
		"calls:\n- tool: a\n  args: {}":                `:3: unknown key "args"`,
		"calls:\n- tool: a\n  tool: b":                 "already defined",
		"calls:\n- {tool: a, prompt: b}":               "exactly one of",
		"calls:\n- server: a":                          "exactly one of",
		"calls:\n- tool: a\n  expect:":                 ":3: expect is empty",
		"calls:\n- tool: a\n  server: ''":              "server is empty",
		"calls:\n- tool: a\n  expect: .a >":            ":3: expect is not valid jq",
		"calls:\n- tool: a\n  within: 2":               "with its unit",
		"calls:\n- tool: a\n  mutates: yes":            "true or false",
		"calls:\n- {prompt: a, mutates: true}":         "tools only",
		"calls:\n- {tool: a, arguments: [1]}":          "arguments must be a mapping",
		"calls:\n- tool: a\n  server: [a, b]":          ":3: server takes one value",
		"calls:\n- tool: a\n  expect: .a == \"b: c\"":  "needs single quotes",
		"calls:\n- tool: a\n  expect: [.a[]] | any":    "needs single quotes",
		"calls:\n- tool: a\n  expect: .a == \"b #1\"":  "starts a comment",
		"calls:\n- {resource: a, arguments: {}}":       "takes no arguments",
		"calls:\n- {tool: a, arguments: {zip: 01234}}": "in quotes",
		"calls:\n- {tool: a, arguments: {t: ghp_" + strings.Repeat("aB3", 12) + "}}":    "credential",
		"calls:\n- {tool: a, arguments: {argv: [--password, aB3hunter]}}":               "credential",
		"calls:\n- resource: postgres://app:" + strings.Repeat("aB3", 4) + "@db/orders": "credential",
	} {
		if _, err := read(t, "calls.yaml", content); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "aB3") {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestJSONArgumentsArriveUnchanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		arguments, _ := json.Marshal(map[string]any{
			rapid.String().Draw(t, "key"): []any{rapid.Float64().Draw(t, "number"), rapid.StringN(0, 8, -1).Draw(t, "text"), map[string]any{}},
		})
		entries, mistake := parse("calls", fmt.Appendf(nil, `{"calls":[{"tool":"a","arguments":%s}]}`, arguments))
		if mistake != nil || string(entries[0].Arguments) != string(arguments) {
			t.Fatalf("got %v, %v", entries, mistake)
		}
	})
}
