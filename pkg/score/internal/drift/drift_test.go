package drift

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/record"
)

// served makes the facts of a catalog, given as JSON members. Its digests are those of the raw text.
func served(members string, recorded bool) *record.Server {
	var catalog record.Catalog
	text := "{" + members + "}"
	if err := json.Unmarshal([]byte(text), &catalog); err != nil {
		panic(err)
	}
	digest := func(item, path string) string { return record.Digest([]byte(gjson.Get(item, path).Raw)) }
	probe := &record.Probe{Tools: []record.Tool{}, Summary: &record.CatalogSummary{
		InstructionsDigest: digest(text, "instructions"), CapabilitiesDigest: digest(text, "capabilities"),
		PromptsDigest: digest(text, "prompts"), TemplatesDigest: digest(text, "resourceTemplates"),
	}}
	for _, raw := range catalog.Tools {
		item := string(raw)
		name := gjson.Get(item, "name").Str
		probe.Tools = append(probe.Tools, record.Tool{
			Name: name, NameDigest: record.Digest([]byte(name)), SchemaDigest: digest(item, "[inputSchema,outputSchema]"),
			DescriptionDigest: digest(item, "description"), TitleDigest: digest(item, "title"), AnnotationsDigest: digest(item, "annotations"),
		})
	}
	if recorded {
		probe.Catalog = &catalog
	}
	return &record.Server{Probe: probe}
}

// describe marks each breaking change with "!".
func describe(drift []record.Drift) string {
	var lines []string
	for _, d := range drift {
		line := strings.Join(strings.Fields(fmt.Sprint(d.Kind, " ", d.Member)), " ")
		if d.Breaks() {
			line = "!" + line
		}
		if d.Member != "" && d.Before+d.After != "" {
			line += " " + d.Before + ">" + d.After
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func oneTool(members string) string { return `"tools":[{"name":"t",` + members + `}]` }

func TestChangesWithAndWithoutCatalogs(t *testing.T) {
	for _, c := range []struct{ before, now, explained, byDigest string }{
		{oneTool(`"inputSchema":{}`), oneTool(`"inputSchema":{"properties":{"a":{}}}`), "schema_changed inputSchema/properties/a >{}", "!schema_changed"},
		{oneTool(`"outputSchema":{}`), oneTool(`"inputSchema":null`), "!schema_changed outputSchema {}>", "!schema_changed"},
		{oneTool(`"description":"a"`), oneTool(`"description":"b","title":"T"`), "description_changed description a>b; title_changed title >T", "description_changed; title_changed"},
		{oneTool(`"annotations":{"readOnlyHint":true}`), oneTool(`"annotations":{}`), "!annotations_changed annotations/readOnlyHint true>false", "!annotations_changed"},
		{oneTool(`"annotations":{}`), oneTool(`"annotations":{"readOnlyHint":true}`), "annotations_changed annotations/readOnlyHint false>true", "!annotations_changed"},
		{oneTool(`"execution":{}`), oneTool(`"execution":{"taskSupport":"required"}`), `!annotations_changed execution/taskSupport >"required"`, ""},
		{`"tools":[{"name":"a"}]`, `"tools":[{"name":"b"}]`, "tool_added; !tool_removed", "tool_added; !tool_removed"},
		{`"instructions":"a"`, `"instructions":"b"`, "instructions_changed instructions a>b", "instructions_changed instructions"},
		{`"capabilities":{"tools":{},"logging":{}}`, `"capabilities":{"tools":{"listChanged":true}}`,
			"!capabilities_changed capabilities/logging {}>; capabilities_changed capabilities/tools/listChanged >true", "!capabilities_changed"},
		{`"prompts":[{"name":"a"}]`, `"prompts":[{"name":"b"}]`, "!prompt_removed; prompt_added", "!prompts_changed"},
		{`"prompts":[{"name":"p"}]`, `"prompts":[{"name":"p","arguments":[{"name":"x"},{"name":"y","required":true}]}]`,
			`prompts_changed arguments/x >{"name":"x"}; !prompts_changed arguments/y >{"name":"y","required":true}`, "!prompts_changed"},
		{`"prompts":[{"name":"a"}],"truncated":true`, `"prompts":[{"name":"a"},{"name":"b"}]`, "!prompts_changed", "!prompts_changed"},
		{`"resourceTemplates":[{"uriTemplate":"a:{x}"}]`, `"resourceTemplates":[{"uriTemplate":"a:{y}"}]`, "!template_removed; template_added", "!templates_changed"},
	} {
		if got := describe(Between(served(c.before, true), served(c.now, true))); got != c.explained {
			t.Errorf("%s\n%s\n got %s\nwant %s", c.before, c.now, got, c.explained)
		}
		for _, recordedBefore := range []bool{false, true} {
			if got := describe(Between(served(c.before, recordedBefore), served(c.now, false))); got != c.byDigest {
				t.Errorf("%s\n%s\n got %s by digest\nwant %s", c.before, c.now, got, c.byDigest)
			}
		}
	}
}

func TestFactsAloneShowThatAToolStoppedBeingReadOnly(t *testing.T) {
	before := served(oneTool(`"annotations":{"readOnlyHint":true}`), false)
	before.Probe.Tools[0].Facts = &record.ToolFacts{Traits: []record.Trait{record.TraitReadOnly}}
	if drift := Between(before, served(oneTool(`"annotations":{}`), false)); len(drift) != 1 || drift[0].Message != "Tool t: it is no longer read-only." || !drift[0].Breaks() {
		t.Errorf("got %+v", drift)
	}
}

func TestOlderCaptureShowsNoChangeInWhatItLacks(t *testing.T) {
	before := served(oneTool(`"title":"a"`), false)
	before.Probe.Summary, before.Probe.Tools[0].TitleDigest, before.Probe.Tools[0].AnnotationsDigest = nil, "", ""
	if drift := Between(before, served(oneTool(`"title":"b","annotations":{}`)+`,"instructions":"x"`, true)); drift != nil {
		t.Errorf("got %s", describe(drift))
	}
}

func TestLongTextShowsWhereItChanged(t *testing.T) {
	padding := strings.Repeat("é", 3*maxValueBytes)
	description := func(middle string) *record.Server {
		return served(oneTool(`"description":"x`+padding+middle+padding+`"`), true)
	}
	d := Between(description("è"), description("SECRET"))[0]
	if !strings.Contains(d.After, "SECRET") || len(d.After) > maxValueBytes+len("…") || !utf8.ValidString(d.Before+d.After) {
		t.Errorf("got %d bytes: %.300s", len(d.After), d.After)
	}
}

func TestBreakingChangeIsListedAmongManyOthers(t *testing.T) {
	var added strings.Builder
	for i := range 2 * maxSchemaChanges {
		fmt.Fprintf(&added, `"a%d":{},`, i)
	}
	drift := Between(served(oneTool(`"inputSchema":{"properties":{"z":{}}}`), true), served(oneTool(`"inputSchema":{"properties":{`+added.String()+`"y":{}}}`), true))
	if len(drift) != maxSchemaChanges+1 || drift[0].Message != "Tool t: argument z was removed." || drift[maxSchemaChanges].Breaks() {
		t.Errorf("got %s", describe(drift))
	}
}
