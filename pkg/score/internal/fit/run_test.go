package fit

import (
	"fmt"
	"testing"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/rules"
)

func ran(client record.ClientName, fate record.ToolFate, calls ...record.RunCall) change {
	return func(s *record.Server) {
		s.Probe.Clients = append(s.Probe.Clients, record.ClientRun{
			Client: client, Version: "9.9", Configured: true, Connected: true, Listed: true, Tools: []record.RunTool{{Fate: fate}}, Calls: calls,
		})
	}
}

func TestWhatWasRunBeatsWhatWasRead(t *testing.T) {
	const gemini = clients.Gemini
	twoPages := func(s *record.Server) { s.Probe.Legacy.Lists["tools/list"].Pages = 2 }
	alone := called(record.CallReport{Structured: record.StructuredAlone})
	for name, c := range map[string]struct {
		change
		want string
	}{
		"a limit that the client has lost": {both(twoPages, ran(gemini, record.ToolReached)), "works"},
		"a limit that explains the loss":   {both(twoPages, ran(gemini, record.ToolNotFetched)), "blocked lost tool 0: It reads only the first page of tools."},
		"a loss that no limit foresaw":     {ran(gemini, record.ToolDropped), "blocked lost tool 0: "},
		"a tool that the server held back": {ran(gemini, record.ToolWithheld), "works"},
		"what the model's API refuses":     {both(trait(record.TraitDanglingRef), ran(gemini, record.ToolReached)), "blocked 1 schema with a $ref to nothing: Every $ref must resolve."},
		"a result that came back":          {both(alone, ran(gemini, record.ToolReached, record.RunCallWhole)), "works"},
		"a result that was not asked for":  {both(alone, ran(gemini, record.ToolReached, record.RunCallSkipped)), "blocked 1 result with only structuredContent: The model sees a result's content, and never its structuredContent."},
		"a result that was cut":            {both(called(record.CallReport{}), ran(gemini, record.ToolReached, record.RunCallPartial)), "degraded showed the model only part of the result of call 1 (read): "},
		"a broken trial, beside a limit": {both(both(twoPages, ran(gemini, record.ToolDropped)), func(s *record.Server) { s.Probe.Clients[0].Fault = record.RunTimeout }),
			"unknown the trial timed out; --startup-timeout gives it longer: "},
	} {
		verdicts := judge(c.change)
		v := verdicts[gemini]
		got := string(v.Verdict)
		if len(v.Reasons) > 0 {
			got += fmt.Sprintf(" %s: %s", v.Reasons[0].Message, v.Reasons[0].Detail)
		}
		if got != c.want || v.Basis != record.BasisRun || v.Version != "9.9" {
			t.Errorf("%s: got %q, by %s of %s", name, got, v.Basis, v.Version)
		}
		if other := verdicts[clients.Codex]; other.Basis != record.BasisProfile || other.Version != clients.Named(clients.Codex).Run.Checked {
			t.Errorf("%s: a client that was not run has %+v", name, other)
		}
	}
}

func TestAServerFailsWhereMostClientsBreak(t *testing.T) {
	threeBreak := cases["empty cursor"].change
	for name, c := range map[string]struct {
		change
		fails bool
	}{
		"two break":                    {cases["names that clash"].change, false},
		"only the newest revision":     {modernOnly, false},
		"three break":                  {threeBreak, true},
		"one of three is seen to work": {both(threeBreak, ran(clients.Codex, record.ToolReached)), false},
		"a third is seen to break":     {both(cases["names that clash"].change, ran(clients.Codex, record.ToolDropped)), true},
	} {
		s := sound()
		c.change(s)
		_, findings := Judge(s, rules.Judge(s))
		if fails := len(findings) == 1 && findings[0].ID == string(rules.ClientMostID) && findings[0].Severity == record.SeverityFail; fails != c.fails {
			t.Errorf("%s: got %+v", name, findings)
		}
	}
}

func TestAClientThatWasSeenToLoseAToolWarns(t *testing.T) {
	for fate, want := range map[record.ToolFate]string{record.ToolReached: "", record.ToolDropped: "warn mcp.client.trial_failed: Codex lost tool 0"} {
		s, got := sound(), ""
		ran(clients.Codex, fate)(s)
		_, findings := Judge(s, rules.Judge(s))
		for _, f := range findings {
			got += fmt.Sprintf("%s %s: %s", f.Severity, f.ID, f.Message)
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
