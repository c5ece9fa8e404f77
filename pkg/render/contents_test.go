package render

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

var pages = []string{"text", "markdown", "html"}

func TestGapIsNamedWhereverTheVerdictIs(t *testing.T) {
	unobserved, guarded := healthy("a"), healthy("b")
	unobserved.Stream, guarded.Score.Gaps = nil, []record.Gap{record.GapSignIn}
	input := captureOf(&passedRun, unobserved)
	expect(t, rendered("text", input), "PASS  1 server passed; not checked: the stream; no tool was called (0 of 2)\n")
	for _, format := range []string{"markdown", "html", "json", "sarif", "junit", "github"} {
		expect(t, rendered(format, input), "not checked: the stream")
	}
	expect(t, rendered("json", input), `"gaps":{"stream":1}`)
	expect(t, rendered("prometheus", input), "mcplumb_covered 0", `gap="stream"} 1`)
	expect(t, rendered("badge-json", input), `"pass, stream not checked","color":"yellowgreen"`)
	expect(t, rendered("badge-markdown", captureOf(&passedRun, guarded)), "sign--in%20not%20checked-yellowgreen")
	expect(t, rendered("text", captureOf(&passedRun, unobserved, healthy("c"))), "not checked: the stream (1 server)")
	refute(t, rendered("text", captureOf(&passedRun, healthy("a"))), "not checked")
	inFleet := captureOf(&failedRun, append(fleet(5), guarded)...)
	expect(t, rendered("text", inFleet), "Servers, worst first", "not checked: sign-in  https://b.")
	expect(t, rendered("html", inFleet), "partly checked")
}

func TestRetriesAndASlowStartAreShown(t *testing.T) {
	s := healthy("a")
	s.Probe.StartMillis, s.Probe.Retries = 6100, &record.Retries{Attempts: []record.Attempt{{Starting: true}, {Recovered: true}}}
	for _, format := range pages {
		expect(t, rendered(format, captureOf(&passedRun, s)), "first answer after 6.1 s", "1 failed request repeated")
	}
	expect(t, rendered("prometheus", captureOf(&passedRun, s)), "mcplumb_server_retries{", "} 1\n", "mcplumb_server_slow_start_seconds{", "} 6.1\n")
}

// withClients makes every client work with a server, but for the named ones.
func withClients(s *record.Server, blocked ...record.ClientName) *record.Server {
	s.Score.Clients = map[record.ClientName]record.ClientVerdict{}
	for _, name := range clients.Names() {
		s.Score.Clients[name] = record.ClientVerdict{Verdict: record.FitWorks}
	}
	for _, name := range blocked {
		reason := record.ClientReason{Verdict: record.FitBlocked, Message: "2 names too long", Detail: "The limit is 60."}
		s.Score.Clients[name] = record.ClientVerdict{Verdict: record.FitBlocked, Reasons: []record.ClientReason{reason}}
	}
	return s
}

// works starts the line about clients when so many applications are left out of its count.
func works(fewer int) string {
	applications := slices.DeleteFunc(slices.Clone(clients.Judged()), func(c *clients.Client) bool { return c.Kind != clients.Application })
	return fmt.Sprintf("Works in %d applications", len(applications)-fewer)
}

func TestLineAboutClientsIsWorthActingOn(t *testing.T) {
	s := withClients(healthy("a"))
	for name, reason := range map[record.ClientName]record.ClientReason{
		clients.ChatGPT:   {Verdict: record.FitBlocked, Message: "stdio only", Fix: "serve Streamable HTTP"},
		clients.GeminiAPI: {Verdict: record.FitBlocked, Message: "schemas use const"},
		clients.Codex:     {Verdict: record.FitDegraded, Message: "1 schema losing constraints", Minor: true},
		clients.Windsurf:  {Verdict: record.FitUnknown, Message: "2026-07-28 only", Minor: true},
	} {
		s.Score.Clients[name] = record.ClientVerdict{Verdict: reason.Verdict, Reasons: []record.ClientReason{reason}}
	}
	rest := []string{"blocked in Gemini API (schemas use const)", "degraded in Codex (1 schema losing constraints)", "unknown in Windsurf"}
	expect(t, rendered("text", captureOf(&passedRun, s)), works(2)+"; blocked in ChatGPT (stdio only: serve Streamable HTTP)\n")
	expect(t, run(Options{All: true}, captureOf(&passedRun, s)).out, rest...)
	for name, v := range s.Score.Clients {
		v.Required = v.Verdict != record.FitWorks
		s.Score.Clients[name] = v
	}
	expect(t, rendered("text", captureOf(&passedRun, s)), rest...)
}

func TestLineAboutClientsLeadsWithTheFinding(t *testing.T) {
	s := withClients(healthy("a"), clients.Cursor)
	exited := record.ClientReason{Limit: "plugin.runtime.exited_early", Verdict: record.FitBlocked, Message: "The server exited"}
	for name, v := range s.Score.Clients {
		s.Score.Clients[name] = record.ClientVerdict{Verdict: record.FitBlocked, Reasons: append(v.Reasons, exited)}
	}
	expect(t, rendered("text", captureOf(&failedRun, s)), strings.Replace(works(0), "Works", "Blocked", 1)+" (The server exited)\n")
}

func TestLineAboutClientsAtASignIn(t *testing.T) {
	s := withClients(healthy("a"), clients.Cursor)
	for _, name := range []record.ClientName{clients.Codex, clients.VSCode} {
		s.Score.Clients[name] = record.ClientVerdict{Verdict: record.FitUnknown, Reasons: []record.ClientReason{{Verdict: record.FitUnknown, Message: clients.BehindSignIn}}}
	}
	expect(t, rendered("text", captureOf(&passedRun, s)), "Sign-in looks right for 2 clients; tools not seen", "blocked in Cursor")
}

func TestClientVerdicts(t *testing.T) {
	one := captureOf(&passedRun, withClients(healthy("a"), clients.Cursor))
	for _, format := range []string{"text", "markdown", "html", "sarif", "junit", "github"} {
		expect(t, rendered(format, one), works(1)+"; blocked in Cursor (2 names too long)")
	}
	expect(t, run(Options{All: true}, one).out, "The limit is 60.")
	expect(t, rendered("prometheus", one), `client="cursor",verdict="blocked"} 1`)
	expect(t, rendered("html", one), `id="clients"`, "Claude Code", `<td class="cell fail" title="Cursor: blocked (2 names too long)">`, "The limit is 60.")

	servers := fleet(6)
	for _, s := range servers {
		withClients(s)
	}
	withClients(servers[4], clients.Cursor, clients.Windsurf)
	expect(t, rendered("text", captureOf(&failedRun, servers...)),
		"server-1 and 4 others: "+works(0)+"\n", "server-4: "+works(2)+"; blocked in Cursor and Windsurf (2 names too long)")
	refute(t, rendered("text", captureOf(&passedRun, healthy("older"))), "Works in")
}

func TestLineAboutClientsStaysShort(t *testing.T) {
	s := withClients(healthy("a"), clients.Cursor)
	for name, fit := range map[record.ClientName]record.Fit{"codex": record.FitDegraded, "gemini": record.FitDegraded, "vscode": record.FitDegraded, "bedrock": record.FitBlocked} {
		s.Score.Clients[name] = record.ClientVerdict{Verdict: fit, Reasons: []record.ClientReason{{Verdict: fit, Message: "limit of " + string(name), Tool: "index 3"}}}
	}
	input := captureOf(&passedRun, s)
	expect(t, rendered("text", input), "blocked in Cursor (2 names too long); "+
		"degraded in Codex, Gemini CLI and VS Code (several reasons); render --all lists them\n")
	for _, whole := range []string{run(Options{All: true}, input).out, rendered("html", input)} {
		expect(t, whole, "limit of vscode (first tool: index 3; --record-names")
		refute(t, whole, "render --all")
	}
}

func TestFailingServerHasARedCell(t *testing.T) {
	for id, column := range map[string]string{"mcp.tool.schema_invalid": "Catalog", "mcp.rpc.message_invalid": "Other findings"} {
		s := broken("a")
		s.Score.Scorecard, s.Score.Findings[0].ID = healthy("a").Score.Scorecard, id
		expect(t, rendered("html", captureOf(&failedRun, s)), ">Session affinity<", `class="cell fail" title="`+column+`: fail"`)
	}
}

func TestChangesAreShownBreakingFirst(t *testing.T) {
	s, same := healthy("a"), strings.Repeat("It reads a file. ", 50)
	s.Score.Drift = []record.Drift{
		{Kind: record.DriftDescriptionChanged, Message: "Tool read changed its description.", Before: same + "Be brief.", After: same + "Be thorough.", Breaking: new(false)},
		{Kind: record.DriftSchemaChanged, Message: "Tool read needs path.", Member: "inputSchema/required", After: `["path"]`, Breaking: new(true)},
	}
	summary := record.Summary{Gate: pass, Baseline: "sha256:old", Changes: &record.ChangeCounts{Compared: 1}}
	input := captureOf(&summary, s)
	expect(t, rendered("text", input), "1 breaking, 1 compatible; 1 server compared", "breaking a: Tool read needs path.", `+ ["path"]`, "compatible a:", "- …", "Be brief.", "+ …", "Be thorough.")
	expect(t, markdownToHTML(t, rendered("markdown", input)), "<strong>breaking</strong>", `<code class="language-diff">+ [&quot;path&quot;]`)
	expect(t, rendered("html", input), "inputSchema/required", "absent", "Be <del>brief</del>.", "Be <ins>thorough</ins>.")
	expect(t, rendered("prometheus", input), `mcplumb_changes{effect="breaking"} 1`)
	expect(t, rendered("text", captureOf(&summary, healthy("a"))), "No change; 1 server compared")
	summary.Changes.Compared = 0
	expect(t, rendered("text", captureOf(&summary, healthy("a"))), "No server's tools could be compared")
}

func TestContextCost(t *testing.T) {
	costly := func(name string) *record.Server {
		s := healthy(name)
		s.Probe.Summary = &record.CatalogSummary{Tokens: 1300}
		s.Probe.Tools = []record.Tool{{Facts: &record.ToolFacts{Tokens: 100}}, {Facts: &record.ToolFacts{Tokens: 1200}}}
		return s
	}
	summary := record.Summary{Gate: pass, Configs: []record.ConfigCost{{Path: ".mcp.json", Servers: 2, Tools: 4, Tokens: 2600}}}
	for _, format := range pages {
		for _, others := range []int{0, 5} {
			out := rendered(format, captureOf(&summary, append(fleet(others), costly("a"))...))
			for _, want := range []string{"2 tools, about 1,300 tokens; heaviest: index 1 (1,200), index 0 (100)", "--record-names", "4 tools, about 2,600 tokens"} {
				expect(t, out, want)
			}
		}
	}
	recorded := costly("a")
	recorded.Probe.Tools[0].Name, recorded.Probe.Tools[1].Name = "light", "heavy"
	recorded.Probe.Catalog = &record.Catalog{Tools: []json.RawMessage{[]byte(`{"name":"heavy","description":"<b>Two\nlines\u202e"}`)}}
	page := rendered("html", captureOf(&passedRun, recorded))
	expect(t, page, "heavy", `&lt;b&gt;Two<br>lines\u202e`)
	refute(t, page, "--record-names")
}

func TestPlannedCalls(t *testing.T) {
	s := broken("a")
	s.Plan.Calls = []record.PlannedCall{{Tool: "forecast", Arguments: []byte(`{"city":"Oslo"}`), Expect: ".high > 0", WithinMillis: 2000}, {Tool: "forecast", Mutates: true}, {Prompt: "p"}}
	s.Plan.OAuth = &record.OAuthClient{Issuer: "https://id.example.com", ClientID: "ci", Secret: "${S}"}
	s.Probe.Calls = []record.CallReport{{Outcome: record.CallOK, Exchange: &record.Exchange{Millis: 250}, Bytes: 80}, {Outcome: record.CallIsError, Exchange: &record.Exchange{Millis: 9}}}
	s.Score.Findings[0].Evidence.Pointer = "/calls/1"
	input := captureOf(&failedRun, s)
	junit := rendered("junit", input)
	outcomes := parseJUnit(t, junit).outcomes
	if got := fmt.Sprint(outcomes["passed"][0], outcomes["failure"], outcomes["skipped"][0]); got != "a/tools/call forecast[a/tools/call forecast (2)]a/prompts/get p" {
		t.Errorf("the cases are %s", got)
	}
	expect(t, junit, `time="0.250"`)
	values := parseMetrics(t, rendered("prometheus", input))
	const labels = " a .mcp.json https://a.example.com/mcp tools/call forecast "
	for series, want := range map[string]float64{"passed" + labels + "0": 1, "passed" + labels + "1": 0, "seconds" + labels + "0": 0.25, "bytes" + labels + "0": 80} {
		if got, ok := values["mcplumb_server_call_"+series]; !ok || got != want {
			t.Errorf("%s is %v (present: %v)", series, got, ok)
		}
	}
	expect(t, rendered("text", input), "tools/call forecast ok (250 ms, 80 bytes)", "is error", "not made")

	expect(t, rendered("text", captureOf(nil, &record.Server{Name: "a", Plan: s.Plan})),
		"Ask the planned issuer", "Make 3 planned calls, of which 1 may change data", "apart from the planned calls",
		"Signs in at: https://id.example.com", "client id: ci", "secret: ${S}", `arguments: {"city":"Oslo"}`, "expect: .high > 0", "within: 2s", "(may change data)")
}

// repository holds plugins without servers. The first has the given findings.
func repository(plugins int, summary record.Summary, findings ...record.Finding) string {
	var sources string
	for i := range plugins {
		score := &record.Score{Status: pass, Gate: pass}
		if i == 0 {
			score = &record.Score{Status: summary.Status, Gate: summary.Gate, Findings: findings}
		}
		sources += testkit.Line(record.KindSource, record.Source{Path: fmt.Sprintf("p%d/plugin.json", i), Package: new(record.Package), Score: score})
	}
	summary.PlanOnly = true
	return testkit.Framed(record.End{Complete: true, Summary: &summary}, sources)
}

func TestRepositoryOfPlugins(t *testing.T) {
	for _, format := range pages {
		got := run(Options{Format: format}, repository(200, passedRun))
		if expect(t, got.out, "PASS", "200 packages passed"); got.code != 0 || strings.Count(got.out, "plugin.json") > 0 {
			t.Errorf("%s: exit %d\n%s", format, got.code, got.out)
		}
	}
	summary := failedRun
	summary.TrustScore, summary.TrustReasons = new(65), []record.TrustReason{{ID: "test.affinity", Count: 1, Points: 35}}
	finding := broken("a").Score.Findings[0]
	finding.Evidence, finding.Fixable = record.Evidence{File: "p0/skills/a/SKILL.md", Line: 7}, true
	finding.Message = "p0/skills/a/SKILL.md:7: it names no file"
	input := repository(200, summary, finding)
	for _, format := range []string{"text", "markdown", "sarif", "github"} {
		if out := rendered(format, input); strings.Count(out, "SKILL.md:7") != 1 {
			t.Errorf("%s must give the place once:\n%s", format, out)
		}
	}
	for _, format := range pages {
		expect(t, rendered(format, input), "1 of 200 packages", "trust score: 65 of 100 (-35 for test.affinity)", "plan fix can repair 1 finding", "p0/skills/a/SKILL.md:7", "plan fix can repair this")
	}
	expect(t, rendered("sarif", input), "plan fix can repair this", `{"uri":"p0/skills/a/SKILL.md"},"region":{"startLine":7}`)
	expect(t, rendered("github", input), "::error file=p0/skills/a/SKILL.md,line=7,", "plan fix can repair this")
	expect(t, rendered("junit", input), `file="p0/skills/a/SKILL.md"`)
	expect(t, rendered("prometheus", input), "mcplumb_trust_score 65")
}
