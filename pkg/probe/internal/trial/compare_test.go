package trial

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"mcplumb/pkg/record"
)

// listing passes pages of tools through a tap. A tool is its name, and its description is made from that.
func listing(cursor string, names ...string) (traffic, []record.Tool) {
	tap := newTap(nil, 0)
	var tools []string
	var listed []record.Tool
	for i, name := range names {
		tools = append(tools, fmt.Sprintf(`{"name":%s,"description":"Does %d.","inputSchema":{"type":"object"}}`, quote(name), i))
		listed = append(listed, record.Tool{NameDigest: record.Digest([]byte(name))})
	}
	tap.fromClient([]byte(`{"id":1,"method":"tools/list"}`))
	tap.fromServer(fmt.Appendf(nil, `{"id":1,"result":{"tools":[%s],"nextCursor":%q}}`, strings.Join(tools, ","), cursor))
	return tap.snapshot(), listed
}

func shown(name string, position int) offered {
	return offered{name: name, description: fmt.Sprintf("Does %d.", position), schema: gjson.Parse(`{"type":"object"}`)}
}

func TestToolsAreTracedToTheModel(t *testing.T) {
	long := strings.Repeat("n", 70)
	for _, c := range []struct {
		name, cursor string
		served       []string
		model        []offered
		want         string
	}{
		{"one is dropped", "", []string{"a", "b"}, []offered{shown("mcp_s_b", 1)}, "dropped reached withheld"},
		{"a page is not fetched", "more", []string{"a"}, []offered{shown("mcp_s_a", 0)}, "reached not_fetched"},
		{"the client's own tool has the name", "", []string{"read"}, []offered{shown("read", 0)}, "dropped withheld"},
		{"the renamed one wins a collision", "", []string{"a.b", "a_b"}, []offered{shown("mcp_s_a_b", 0)}, "renamed dropped withheld"},
		{"the later of two wins", "", []string{"a", "a"}, []offered{shown("mcp_s_a", 1)}, "dropped reached withheld"},
		{"a name loses its middle", "", []string{long + "1", long + "2"}, []offered{{name: "mcp_s_nnn...nnn2"}}, "dropped renamed withheld"},
	} {
		seen, listed := listing(c.cursor, c.served...)
		fates, _ := trace(append(listed, record.Tool{NameDigest: "only for probe"}), seen, c.model, "mcp_s_")
		var got []string
		for _, tool := range fates {
			if got = append(got, string(tool.Fate)); tool.Renamed {
				got[len(got)-1] = "renamed"
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", c.name, got, c.want)
		}
	}
}

func TestSchemasChangeOnlyByLoss(t *testing.T) {
	for _, c := range []struct {
		served, shown string
		kept          bool
	}{
		{`{"a":1,"b":[2],"$schema":"x","title":"T","required":[]}`, `{"b":[2.0],"a":1,"additionalProperties":false}`, true},
		{`{"properties":{"title":{"type":"string"}}}`, `{"properties":{}}`, false},
		{`{"properties":{"a":{}}}`, `{"properties":{}}`, false},
		{`{"properties":{"a":{"minimum":1}}}`, `{"properties":{"a":{}}}`, false},
		{`{"default":null}`, `{}`, false},
		{`{"type":["string","null"]}`, `{"type":"string"}`, false},
	} {
		if got := keeps(gjson.Parse(c.shown), gjson.Parse(c.served)); got != c.kept {
			t.Errorf("%s shown as %s: kept is %t", c.served, c.shown, got)
		}
	}
}

func TestResultsAreComparedAsTheModelReadsThem(t *testing.T) {
	const both = `{"content":[{"type":"text","text":"In stock today."}],"structuredContent":{"price":"three euros"}}`
	for _, c := range []struct {
		result, told string
		want         record.RunCall
	}{
		{both, `{"output":"<untrusted>\nIn stock today.\n</untrusted>"}`, record.RunCallWhole},
		{both, `"Wall time: 1 s\n{\"price\":\"three euros\"}"`, record.RunCallStructured},
		{both, `"Error: no"`, record.RunCallLost},
		{`{"content":[],"structuredContent":{"price":"three euros"}}`, `{}`, record.RunCallLost},
		{`{"content":[{"type":"text","text":"{\"a\": \"b \\\"c\\\"\", \"n\": 1.0}"}]}`, `"Output: {\"n\":1,\"a\":\"b \\\"c\\\"\"}"`, record.RunCallWhole},
		{`{"content":[{"type":"text","text":"first line\nsecond line\nthird line"}]}`, `"first line\n[cut]\nthird line"`, record.RunCallPartial},
		{`{"content":[{"type":"image","data":"AAAA"}]}`, `"Error: no"`, record.RunCallNoText},
		{`{"content":[{"type":"text","text":"In stock."}],"structuredContent":null}`, `"Error: received null"`, record.RunCallLost},
		{``, `"Error: no"`, record.RunCallNoResult},
	} {
		if got := callOutcome(traffic{called: true, result: gjson.Parse(c.result)}, gjson.Parse(c.told)); got != c.want {
			t.Errorf("%s told as %s: got %s, want %s", c.result, c.told, got, c.want)
		}
	}
}

func TestAnyTextThatIsPassedOnIsWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringMatching(`\{"a": ?(1e3|1\.50|"é\\n<"|\[true\])\}`)).Draw(t, "text")
		content := `[{"type":"text","text":` + quote(text) + `}]`
		// Clients pass the blocks on, wrap their text, or write them out as JSON in a string.
		told := rapid.SampledFrom([]string{content, quote("<out>\n" + text + "\n</out>"), quote("Output:\n" + content)}).Draw(t, "told")
		if got := callOutcome(traffic{called: true, result: gjson.Parse(`{"content":` + content + `}`)}, gjson.Parse(told)); got != record.RunCallWhole && got != record.RunCallNoText {
			t.Fatalf("%s told as %s is %s", content, told, got)
		}
	})
}
