package mcp

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

func TestInitializeResultIsChecked(t *testing.T) {
	for _, c := range []struct{ old, new, missing string }{
		{"", "", ""},
		{`"2025-11-25"`, `"latest"`, "/result/protocolVersion"},
		{`{"tools":{}}`, `null`, "/result/capabilities"},
		{`"version":"1"`, `"version":1`, "/result/serverInfo/version"},
		{`"serverInfo"`, `"instructions":null,"serverInfo"`, "/result/instructions"},
	} {
		d, sent := scriptedServer(false, map[string][]string{"initialize": {responseLine(strings.Replace(validInitialize, c.old, c.new, 1))}})
		era := d.Conversation.Handshake(t.Context(), 0)
		notified := len(*sent) == 2
		if valid := c.missing == ""; era.Missing != c.missing || era.Complete != valid || notified != valid {
			t.Errorf("%s: got %+v after %d messages, want %q", c.new, era, len(*sent), c.missing)
		}
	}
}

func TestHandshakeRetriesWithAnOfferedRevision(t *testing.T) {
	refusal := `{"jsonrpc":"2.0","id":$ID,"error":{"code":-32602,"message":"","data":{"supported":["2024-11-05","x","2025-06-18"]}}}`
	d, sent := scriptedServer(false, map[string][]string{"initialize": {refusal}})
	era := d.Conversation.Handshake(t.Context(), 0)
	if !era.Retried || len(*sent) != 2 || (*sent)[1].Get("params.protocolVersion").Str != spec.Rev20250618 {
		t.Errorf("got %+v after %v", era, *sent)
	}
}

func TestOnlyClaimedRevisionsAreJudged(t *testing.T) {
	const hints = `"resultType":"complete","ttlMs":0,"cacheScope":"public","capabilities":{},`
	unknownMethod := `{"jsonrpc":"2.0","id":$ID,"error":{"code":-32601,"message":""}}`
	for _, c := range []struct {
		discover       string
		legacy, modern bool
	}{
		{responseLine(hints + `"supportedVersions":["2026-07-28"]`), false, true},
		{responseLine(hints + `"supportedVersions":["2025-11-25","2026-07-28"]`), true, true},
		{responseLine(`"supportedVersions":["2025-11-25"]`), true, false},
		{responseLine(`"supportedVersions":["2031-01-01"]`), false, false},
		{unknownMethod, true, false},
	} {
		d, _ := scriptedServer(true, map[string][]string{"server/discover": {c.discover}})
		refused := &record.Era{Handshake: record.Exchange{Reply: record.ReplyError, Code: spec.CodeUnknownMethod}}
		legacy, modern := Settle(d.Conversation.Discover(t.Context(), 0), refused)
		if (legacy != nil) != c.legacy || modern.Ready() != c.modern {
			t.Errorf("%s: legacy %+v, modern %+v", c.discover, legacy, modern)
		}
	}
}

func TestAServersTextNeverEntersTheFacts(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		`"MARKER":1`, `"_meta":{"MARKER!":1}`, `"protocolVersion":"MARKER"`, `"instructions":["MARKER"]`,
		`"capabilities":{"MARKER":{},"tools":"MARKER","experimental":{"MARKER":1}}`, `"serverInfo":{"name":"MARKER","version":"MARKER"}`,
	})
	rapid.Check(t, func(t *rapid.T) {
		members := append(rapid.SliceOf(pieces).Draw(t, "members"), validInitialize)
		d, _ := scriptedServer(false, map[string][]string{"initialize": {responseLine(strings.Join(members, ","))}})
		era := d.Conversation.Handshake(t.Context(), 0)
		era.Deviations = d.Conversation.Take()
		if facts := string(encode(era)); strings.Contains(facts, "MARKER") {
			t.Fatal(facts)
		}
	})
}

func TestNotesFoldRepeats(t *testing.T) {
	var notes Notes
	for _, method := range []string{"b", "a", "b"} {
		notes.Add(record.Deviation{Requirement: "r", Method: method})
	}
	want := []record.Deviation{{Requirement: "r", Method: "a"}, {Requirement: "r", Method: "b", More: 1}}
	if got := notes.Take(); !slices.Equal(got, want) || len(notes.Take()) != 0 {
		t.Errorf("got %+v", got)
	}
}
