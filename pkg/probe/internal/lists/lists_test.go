package lists

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/record"
)

// results is a server that answers each method with a fixed result.
type results map[string]string

func (s results) Send(_ context.Context, _ *mcp.Conversation, call mcp.Call) mcp.Reply {
	return mcp.Reply{Exchange: record.Exchange{Reply: record.ReplyResult}, Result: gjson.Parse(cmp.Or(s[call.Method], "{}"))}
}

func read(t testing.TB, options Options, server results) (*Reader, *mcp.Conversation) {
	server["initialize"] = `{"protocolVersion":"2025-11-25","capabilities":{"tools":{},"prompts":{}},"serverInfo":{"name":"s","version":"1"},"instructions":"Use s3cret."}`
	server["prompts/list"] = cmp.Or(server["prompts/list"], `{"prompts":[]}`)
	c := mcp.NewConversation(server, false)
	if !c.Handshake(t.Context(), time.Second).Ready() {
		t.Fatal("no handshake")
	}
	options.Mask = strings.NewReplacer("s3cret", "***").Replace
	options.ReadOnlyTools = 8
	options.ShowError = func(string, string) {}
	r := New(c, options)
	for _, read := range r.Reads(t.Context()) {
		read()
	}
	return r, c
}

func tools(list ...string) results {
	return results{"tools/list": `{"tools":[` + strings.Join(list, ",") + `]}`}
}

func TestCatalogIsKeptAsServedButMasked(t *testing.T) {
	r, _ := read(t, Options{RecordNames: true, RecordCatalog: true}, tools(`{"name": "a-s3cret", "z": [1.50, "\u00733cret"], "inputSchema": {"type": "object", "s3cret": 1}}`))
	got, _ := json.Marshal(r.Catalog(true))
	const want = `{"instructions":"Use ***.","capabilities":{"tools":{},"prompts":{}},` +
		`"tools":[{"name":"a-***","z":[1.50,"***"],"inputSchema":{"type":"object","***":1}}],"prompts":[],"resourceTemplates":[]}`
	if string(got) != want || r.Tools(true)[0].Name != "a-***" {
		t.Errorf("got %s and %q", got, r.Tools(true)[0].Name)
	}
}

func TestCatalogSaysWhenItWasCut(t *testing.T) {
	for _, member := range []string{`"` + strings.Repeat("x", maxKeptTools) + `"`, strings.Repeat("[", 110) + strings.Repeat("]", 110)} {
		r, _ := read(t, Options{RecordCatalog: true}, tools(`{"name":"a","x":`+member+`}`, `{"name":"b"}`))
		if catalog := r.Catalog(true); !catalog.Truncated || len(catalog.Tools) != 1 || len(r.Tools(true)) != 2 {
			t.Errorf("truncated is %v, with %d tools", catalog.Truncated, len(catalog.Tools))
		}
	}
}

func TestPointersNameKeysOnlyOnRequest(t *testing.T) {
	for names, want := range map[bool]string{false: "/tools/0/inputSchema/properties/#1/properties/#0/type", true: "/tools/0/inputSchema/properties/b/properties/c~1***/type"} {
		_, c := read(t, Options{RecordNames: names}, tools(`{"name":"t","inputSchema":{"type":"object","properties":{"a":{},"b":{"properties":{"c/s3cret":{"type":null}}}}}}`))
		if got := c.Take(); len(got) != 1 || got[0].Pointer != want || got[0].Found != record.JSONNull {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
}

func TestDigestsFollowMeaning(t *testing.T) {
	digests := func(members, prompts string) string {
		server := tools(`{"name":"t","inputSchema":{"type":"object"}` + members + `}`)
		server["prompts/list"] = `{"prompts":[` + prompts + `]}`
		r, _ := read(t, Options{}, server)
		return r.Tools(true)[0].TitleDigest + r.Tools(true)[0].AnnotationsDigest + r.Summary(true).PromptsDigest
	}
	const prompts = `{"name":"a"},{"name":"b","title":"B"}`
	before := digests("", prompts)
	if digests(`,"annotations":{"readOnlyHint":false,"openWorldHint":true}`, `{"title":"B","name":"b"},{"name":"a"}`) != before {
		t.Error("defaults or order changed a digest")
	}
	for _, after := range []string{
		digests(`,"annotations":{"readOnlyHint":true}`, prompts), digests(`,"title":"T"`, prompts), digests(`,"annotations":{"title":"T"}`, prompts), digests("", `{"name":"a"}`),
	} {
		if after == before {
			t.Error("a change went unseen")
		}
	}
}

func TestTheMadeUpCallIsHeldToTheOutputSchema(t *testing.T) {
	for result, want := range map[string]string{
		`"structuredContent":{"n":1}`:                  "false",
		`"isError":true`:                               "true",
		`"isError":false`:                              "false call.output-present ",
		`"structuredContent":{"n":"1"}`:                "false call.output-matches /outputSchema/properties/#0/type",
		`"isError":true,"structuredContent":{"n":"1"}`: "true call.output-matches /outputSchema/properties/#0/type",
	} {
		server := tools(`{"name":"t","annotations":{"readOnlyHint":true},"inputSchema":{"type":"object"},"outputSchema":{"type":"object","properties":{"n":{"type":"number"}}}}`)
		server["tools/call"] = `{"content":[],` + result + `}`
		r, c := read(t, Options{}, server)
		got := fmt.Sprint(r.CallSamples(t.Context(), nil)["tools/call"].IsError)
		for _, d := range c.Take() {
			got += " " + d.Requirement + " " + d.Pointer
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", result, got, want)
		}
	}
}

func TestARecordOfTheLongestListCanBeRead(t *testing.T) {
	list := make([]string, maxItems)
	for i := range list {
		list[i] = fmt.Sprintf(`{"name":"%d%s","inputSchema":{"type":"object"}}`, i, strings.Repeat("😀", 80))
	}
	r, _ := read(t, Options{RecordNames: true, RecordCatalog: true}, tools(list...))
	if encoded, _ := json.Marshal(record.Probe{Tools: r.Tools(true), Catalog: r.Catalog(true)}); len(encoded) > record.MaxBytes*3/4 {
		t.Errorf("%d bytes", len(encoded))
	}
}

// The counts are those of o200k_base.
func TestTokenEstimates(t *testing.T) {
	for text, tokens := range map[string]int{
		`{"name":"get_forecast","description":"Returns the weather forecast for a city, for up to 14 days.","inputSchema":{"type":"object","properties":{"cityName":{"type":"string"}},"required":["cityName"]}}`: 47,
		"查询指定城市的天气预报，返回未来七天的最高温度和最低温度。":                                                                                                                                                                           21,
		"Возвращает прогноз погоды для указанного города на следующие семь дней.":                                                                                                                                 15,
	} {
		if got := estimateTokens(text); got*4 < tokens*3 || got*3 > tokens*4 {
			t.Errorf("%s: got %d, want about %d", text, got, tokens)
		}
	}
}

func BenchmarkTools(b *testing.B) {
	const tool = `{"name":"search_issues","description":"Search for issues and pull requests. Read the result, and get more pages with the cursor.",` +
		`"annotations":{"readOnlyHint":true},"inputSchema":{"type":"object","required":["q"],"additionalProperties":false,"properties":{` +
		`"q":{"type":"string","description":"The query"},"order":{"type":"string","enum":["asc","desc"]},"labels":{"type":"array","items":{"type":"string"}}}}}`
	server := tools(slices.Repeat([]string{tool}, 100)...)
	for b.Loop() {
		read(b, Options{}, server)
	}
}
