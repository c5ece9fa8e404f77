package score

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

func withTools(count int) change {
	return func(s *record.Server) {
		s.Probe.Tools, s.Probe.Summary.Tokens = nil, 100*count
		for i := range count {
			s.Probe.Tools = append(s.Probe.Tools, tool(fmt.Sprint("t", i)))
		}
	}
}

func configOf(client string, servers ...*record.Server) string {
	for _, s := range servers {
		s.Source.Client = client
	}
	return frame(testkit.Line(record.KindSource, record.Source{Path: ".mcp.json", Client: client}) + testkit.Unframed(servers...))
}

func TestConfigIsHeldToItsClientsCap(t *testing.T) {
	const id = "mcp.client.too_many_tools"
	config := func(client string, tools int) string {
		return configOf(client, healthy("a", withTools(100)), healthy("b", withTools(tools-100)), healthy("off", disabled), healthy("guarded", protected))
	}
	got := run(t, Options{}, config("vscode", 129)).expect(t, 0, id, "129 tools in all, over the 128 of VS Code")
	want := []record.ConfigCost{{Path: ".mcp.json", Servers: 3, Unlisted: 1, Tools: 129, Tokens: 12900}}
	if summary := got.end.Summary; summary.Status != record.StatusWarn || !slices.Equal(summary.Configs, want) {
		t.Errorf("got %+v", summary)
	}
	if again := run(t, Options{}, got.stdout); again.stdout != got.stdout {
		t.Errorf("scoring again gives %s", again.stdout)
	}
	for _, input := range []string{config("vscode", 128), config("claude-code", 600)} {
		if got := run(t, Options{}, input).expect(t, 0); strings.Contains(got.stdout, id) {
			t.Errorf("got %s", got.stdout)
		}
	}
}

func TestConfigsOwnClientWarnsOfLongNames(t *testing.T) {
	long := func(s *record.Server) { s.Probe.Tools[1] = tool(strings.Repeat("x", 55)) }
	warned := run(t, Options{}, configOf("cursor", healthy("search", long))).expect(t, 0, "mcp.client.name_too_long", "1 name too long for Cursor")
	if warned.scores[0].Status != record.StatusWarn {
		t.Errorf("got %+v", warned.scores[0])
	}
	elsewhere := configOf("claude-desktop", healthy("search", long))
	if got := run(t, Options{}, elsewhere).expect(t, 0); got.end.Summary.Status != record.StatusPass || got.end.Summary.Clients[clients.Cursor].Blocked != 1 {
		t.Errorf("got %s", got.stdout)
	}
	run(t, Options{RequireClient: []string{"vscode,sdk-go", "cursor"}}, elsewhere).expect(t, 1, `["--require-client: cursor is blocked (1 name too long)"]`)
	run(t, Options{RequireClient: []string{"sdk-go"}}, captureOf(healthy("a", protected))).expect(t, 1, "sdk-go is unknown (tools are behind the sign-in)")
	run(t, Options{RequireClient: []string{"claude"}}, elsewhere).expect(t, 2, `"claude" is no known client; the clients are claude-code`)
}

func TestConfigsOwnClientWarnsOfARefusedTool(t *testing.T) {
	invalid := func(s *record.Server) { s.Probe.Tools[0].Facts.Traits = []record.Trait{record.TraitInvalidDraft7} }
	run(t, Options{}, configOf("vscode", healthy("a", invalid))).expect(t, 0, "mcp.client.tool_refused", "invalid as draft 7 for VS Code")
}

func plugin(problems ...record.Problem) string {
	return testkit.Line(record.KindSource, record.Source{Path: ".codex-plugin/plugin.json", Client: "codex-plugin", Package: &record.Package{}, Problems: problems})
}

func TestPluginWithoutAServerIsJudgedOnItsPackage(t *testing.T) {
	for _, opts := range []Options{{}, {PlanOnly: true}} {
		run(t, opts, frame(plugin())).expect(t, 0, `"summary":{"status":"pass","gate":"pass"`, `"packages":1,"trustScore":100`)
		run(t, opts, frame(plugin(record.Problem{Kind: record.ProblemManifestName}))).expect(t, 1)
		run(t, opts, frame(testkit.Line(record.KindSource, record.Source{Path: ".mcp.json"}))).expect(t, 2, "no server")
	}
	filtered := run(t, Options{Selection: cli.Selection{Where: "false"}}, frame(plugin()+testkit.Unframed(healthy("a"))))
	if filtered.code == 0 {
		t.Errorf("a filter that leaves no server passes: %s", filtered.stdout)
	}
}

func TestTrustScore(t *testing.T) {
	risky := func(reasons ...string) change { return func(s *record.Server) { s.Plan.RiskReasons = reasons } }
	input := configOf("claude-code", healthy("a", risky(record.RiskDangerousEnv, record.RiskShellWrapper)), healthy("b", risky(record.RiskShellWrapper), streamRefused))
	summary := run(t, Options{}, input).end.Summary
	want := []record.TrustReason{{ID: record.RiskDangerousEnv, Severity: "fail", Count: 1, Points: 35}, {ID: record.RiskShellWrapper, Severity: "warn", Count: 2, Points: 20}}
	if *summary.TrustScore != 45 || !slices.Equal(summary.TrustReasons, want) {
		t.Errorf("got %d, %+v", *summary.TrustScore, summary.TrustReasons)
	}
	if merged := verdict.MergeSummaries([]record.Summary{*summary, *summary}); *merged.TrustScore != 0 || merged.TrustReasons[0].Count != 2 || merged.Configs[0].Tools != 12 {
		t.Errorf("merged: %+v", merged)
	}
	run(t, withPolicy(t, suppressing("server: a")), input).expect(t, 1, `"trustScore":90`)
	if cut := run(t, Options{}, input[:len(input)-5]).end.Summary; cut.TrustScore != nil {
		t.Errorf("a cut stream has the score %d", *cut.TrustScore)
	}
}

func TestAdvisoriesAreFindingsLikeAnyOther(t *testing.T) {
	const id = "trust.package.vulnerable_dependency"
	report := func(vulnerabilities string) []string {
		return []string{saved(t, "audit.json", `{"auditReportVersion":2,"vulnerabilities":{`+vulnerabilities+`}}`)}
	}
	opts := Options{Advisories: report(`"pad":{"name":"pad","severity":"high","isDirect":true,"via":[{"source":1,"name":"pad","title":"Overflow","severity":"high","range":"<2"}]}`)}
	got := run(t, opts, frame(plugin())).expect(t, 1, id, `"trustScore":65`)
	if again := run(t, opts, got.stdout); again.stdout != got.stdout {
		t.Errorf("scoring again gives %s", again.stdout)
	}
	run(t, Options{}, got.stdout).expect(t, 1, id)
	run(t, Options{Advisories: report("")}, got.stdout).expect(t, 0)
	run(t, since(t, opts, frame(plugin())), frame(plugin())).expect(t, 0, `"baseline":"known"`)
	waived := withPolicy(t, suppressing("rule: "+id))
	waived.Advisories = opts.Advisories
	run(t, waived, frame(plugin())).expect(t, 0, `"trustScore":100`)
	run(t, Options{Advisories: []string{saved(t, "audit.json", "{}")}}, frame(plugin())).expect(t, 2, "--advisories: ", "audit.json")
}
