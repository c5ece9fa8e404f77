package score

import (
	"testing"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/record"
)

func TestToolsThatAreGone(t *testing.T) {
	const id = "mcp.catalog.tools_gone"
	empty := func(s *record.Server) { s.Probe.Tools, s.Probe.Legacy.Lists["tools/list"].Items = []record.Tool{}, 0 }
	input := captureOf(healthy("a", empty))
	if got := run(t, Options{}, input).expect(t, 0).scores[0]; got.Status != record.StatusPass {
		t.Errorf("without a baseline: %+v", got.Findings)
	}
	first := since(t, Options{}, captureOf(healthy("a")))
	// The second baseline was made while the tools were gone.
	for _, opts := range []Options{first, since(t, first, input)} {
		got := run(t, opts, input).expect(t, 0, "the baseline had 3 tools").scores[0]
		if got.Status != record.StatusWarn || find(got.Findings, id).ID == "" || got.Clients[clients.Cursor].Verdict != record.FitBlocked {
			t.Errorf("got %+v", got)
		}
	}
	if got := run(t, since(t, first, input), captureOf(healthy("a"))).scores[0]; find(got.Resolved, id).ID == "" {
		t.Errorf("tools that are back resolve nothing: %+v", got)
	}
}

func TestStrictGatesKeepWhatClientsOverlook(t *testing.T) {
	for name, c := range map[string]struct {
		change
		unreliable bool
	}{
		"GET gets 500": {func(s *record.Server) { s.Stream.Get = &record.Watch{Exchange: record.Exchange{Status: 500}} }, true},
		"GET gets a page": {func(s *record.Server) {
			s.Stream.Get = &record.Watch{Exchange: record.Exchange{Status: 200, Media: record.MediaHTML}}
		}, true},
		"DELETE gets 500":      {func(s *record.Server) { s.Stream.Sessions = &record.Sessions{Delete: &record.Exchange{Status: 500}} }, true},
		"initialized gets 204": {func(s *record.Server) { s.Probe.Legacy.Initialized.Status = 204 }, false},
	} {
		t.Run(name, func(t *testing.T) {
			input := captureOf(healthy("a", c.change))
			if v := run(t, Options{RequireClient: []string{"codex"}}, input).expect(t, 0).scores[0].Clients[clients.Codex]; v.Verdict != record.FitWorks || !v.Required {
				t.Errorf("got %+v", v)
			}
			run(t, Options{Policy: "codex-publish"}, input).expect(t, 1, "warn finding plugin.runtime.remote.")
			if c.unreliable {
				run(t, Options{RequireRemoteReliability: true}, input).expect(t, 1, "reliability is warn")
			}
		})
	}
}

func TestRequiredClientAgreesWithTheFindings(t *testing.T) {
	for name, c := range map[string]struct {
		change
		blocked, spared string
	}{
		"a planned call fails": {func(s *record.Server) {
			s.Plan.Calls = []record.PlannedCall{{Tool: "read"}}
			s.Probe.Calls = []record.CallReport{{Outcome: record.CallIsError}}
		}, "sdk-go", ""},
		"type int": {func(s *record.Server) {
			s.Probe.Legacy.Deviations = []record.Deviation{{Requirement: "tool.schema-valid", Method: "tools/list", Pointer: "/tools/0/inputSchema/properties/#0/type"}}
			s.Probe.Tools = []record.Tool{{Facts: &record.ToolFacts{Traits: []record.Trait{record.TraitInvalid, record.TraitInvalid2020}}}}
		}, "claude-code", "sdk-typescript"},
		"an entry that its client refuses": {func(s *record.Server) {
			s.Source.Client, s.Plan.Problems = "cursor", []record.Problem{{Kind: record.ProblemClientRefuses, Member: "transport"}}
		}, "cursor", "vscode"},
	} {
		t.Run(name, func(t *testing.T) {
			input := captureOf(healthy("a", c.change))
			got := run(t, Options{RequireClient: []string{c.blocked}}, input).expect(t, 1, "--require-client: "+c.blocked+" is blocked").scores[0]
			if c.spared != "" && got.Clients[record.ClientName(c.spared)].Verdict != record.FitWorks {
				t.Errorf("got %+v", got.Clients)
			}
		})
	}
}
