package render

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

func TestHealthyServerIsShort(t *testing.T) {
	input := captureOf(&passedRun, healthy("docs"))
	text := rendered("text", input)
	if n := strings.Count(text, "\n"); n > 20 {
		t.Errorf("%d lines:\n%s", n, text)
	}
	expect(t, strings.Join(strings.Fields(run(Options{All: true}, input).out), " "), "Scorecard: pass", "session present-valid", "authorization skipped", "Reliability: pass", "termination skipped")
	expect(t, text, "Revisions: 2025-11-25\n")
	refute(t, text, "\x1b", "Fix first", "Scorecard", "sha256:")
	expect(t, run(Options{Format: "markdown", All: true}, input).out, "# PASS", "| Scorecard | transport", "| Reliability | getSse")
}

func TestFailuresComeFirstAndAdviceLast(t *testing.T) {
	for _, format := range []string{"text", "markdown", "html"} {
		expect(t, rendered(format, captureOf(&failedRun, warned("a"), warned("b"), broken("c"))),
			"FAIL", "Fix first", "Replicas lack session affinity", ".mcp.json:3", "Route by Mcp-Session-Id", "The media type is unusual",
			"Servers", "Advice", "Tool 2 has none")
	}
}

func TestFleetIsSummedUpUnlessAllIsAsked(t *testing.T) {
	input := captureOf(&failedRun, fleet(1000)...)
	for _, format := range []string{"text", "markdown"} {
		short := rendered(format, input)
		if n := strings.Count(short, "\n"); n > 100 {
			t.Errorf("%s has %d lines", format, n)
		}
		expect(t, short, "59 of 1000", "and 54 more", "and 980 more", "2025-11-25")
		expect(t, run(Options{Format: format, All: true}, input).out, "HTTP 404", "Scorecard", "Reliability", "server-999")
	}
}

func TestManyWarningsGetOneLineEach(t *testing.T) {
	s := warned("a")
	s.Score.Findings = slices.Repeat(s.Score.Findings, 12)
	for i := range s.Score.Findings {
		s.Score.Findings[i].ID = "test.media" + strconv.Itoa(i)
	}
	input := captureOf(&passedRun, s)
	text := rendered("text", input)
	expect(t, text, "8. WARN", "4 more faults", "test.media11")
	refute(t, text, "9. WARN")
	expect(t, run(Options{All: true}, input).out, "12. WARN")
}

func TestStdioScorecardAndLongWatch(t *testing.T) {
	local, watched := healthy("local"), healthy("watched")
	local.Plan.Transport, local.Plan.Command = record.TransportStdio, "node"
	local.Score.Scorecard = &record.Scorecard{Initialize: pass, ToolsList: pass, ToolsCall: skipped, PromptGet: record.StatusUnsupported, Overall: pass}
	*watched.Stream.Get = record.Watch{OpenMillis: 42000, KeepAliveMillis: 15000, LongestSilenceMillis: 15200, Cut: true}
	text := strings.Join(strings.Fields(run(Options{All: true}, captureOf(&passedRun, local)).out), " ")
	expect(t, text, "initialize pass toolsList pass toolsCall skipped promptGet unsupported")
	refute(t, text, "Reliability")
	for _, format := range []string{"text", "markdown", "html"} {
		for _, others := range []int{0, 5} {
			expect(t, rendered(format, captureOf(&failedRun, append(fleet(others), watched)...)), "open for 42.0 s", "keep-alive every 15.0 s", "longest silence 15.2 s", "cut before")
		}
	}
}

// compared was scored with a policy and a baseline.
func compared() string {
	waived, known, fresh := broken("waived"), broken("known"), broken("fresh")
	waived.Score.Status, waived.Score.Gate, known.Score.Gate = pass, pass, pass
	waived.Score.Findings[0].Suppression = &record.Suppression{Reason: "moving in May", Expires: "2026-05-31"}
	known.Score.Findings[0].Baseline, fresh.Score.Findings[0].Baseline = record.NoveltyKnown, record.NoveltyNew
	fresh.Score.GateReasons = []string{"new fail finding test.affinity"}
	known.Score.Resolved = warned("known").Score.Findings
	known.Score.Drift = []record.Drift{{Kind: record.DriftToolRemoved, Message: "Tool search was removed."}}
	return captureOf(&record.Summary{
		Gate: fail, Baseline: "sha256:old", Notices: []string{"a suppression has expired"},
		Drift: []record.Drift{{Kind: record.DriftServerGone, Server: "retired", Message: "The server is gone."}},
	}, waived, known, fresh)
}

func TestWaiversAndChangesStayVisible(t *testing.T) {
	for _, format := range []string{"text", "markdown", "html", "json", "sarif", "junit", "github"} {
		out := rendered(format, compared())
		for _, want := range []string{"moving in May", "2026-05-31", "test.media", "Tool search was removed", "retired", "a suppression has expired"} {
			expect(t, out, want)
		}
	}
	expect(t, rendered("text", compared()), "Fix first", "fresh", "(new)", "Known from the baseline", "known", "Suppressed", "waived")
}

func TestFindingThatFailsTheGateIsNotShelved(t *testing.T) {
	blocking, advised := broken("a"), healthy("b")
	blocking.Score.Findings[0].Baseline = record.NoveltyKnown
	blocking.Score.GateReasons = []string{"fail finding test.affinity prevents probing, so the baseline does not waive it"}
	advised.Score.Gate, advised.Score.GateReasons, advised.Score.Findings = fail, []string{"info finding test.description"}, []record.Finding{advice("b")}
	expect(t, rendered("text", captureOf(&failedRun, blocking, advised)), "Fix first", "Describe each tool", "Why the gate failed", "info finding", "Still failing", "test.affinity")
}

func TestReviewHidesNothing(t *testing.T) {
	local, remote, off := planned("local"), planned("remote"), planned("off")
	long := strings.Repeat("x", 5000)
	local.Plan = record.Plan{
		Transport: record.TransportStdio, Command: "sh", Args: []string{"-c", "a | b", "", "line\nbreak", `line\nbreak`, "p\u0430ypal", "a   b", long},
		Cwd: "/srv/app", Root: "/srv", Env: map[string]string{"TOKEN": "***"}, Withheld: []string{"env.TOKEN"},
		Sandbox:   &record.Sandbox{Kind: record.SandboxDocker, Image: "node@sha256:abc"},
		RiskLevel: record.RiskHigh, RiskReasons: []string{"runs a shell"}, Decision: record.DecisionSandbox,
		ProbeMethods: []string{"tools/call (one tool)"}, ApprovalRequirements: []string{"--allow-exec"}, Digest: "sha256:local",
	}
	remote.Plan.Headers, off.Plan.Enabled = map[string]string{"Authorization": "Bearer ${KEY}"}, new(false)
	servers := []*record.Server{local, remote, off}
	for i := range 30 {
		servers = append(servers, planned("extra"+strings.Repeat("x", i)))
	}
	var digests []string
	for _, s := range servers {
		digests = append(digests, s.Plan.Digest)
	}
	review := rendered("markdown", captureOf(nil, servers...))
	expect(t, review, "Decision:** **sandbox_recommended", "`--allow-exec` `--allow-network`", stream.PlanDigest(digests),
		"What will be done", "31 remote servers, with at most 1240 requests", "Start 1 command", "What will not be done", "`off` is left alone (switched off)",
		"### `local`", "runs a shell", "`-c \"a | b\" \"\" \"line\\nbreak\" \"line\\\\nbreak\" p\u0430ypal \"a \\x20 b\" "+long+"` (has characters outside ASCII)",
		"/srv/app", "TOKEN = ***", "docker node@sha256:abc", "Withheld secrets:** `env.TOKEN`", "tools/call (one tool)",
		"### `remote`", `Authorization = "Bearer ${KEY}"`, "POST tools/list")
	for _, digest := range digests {
		expect(t, review, digest)
	}
	expect(t, rendered("text", captureOf(nil, servers...)), "This is an overview")
	expect(t, rendered("markdown", testkit.Unframed(remote)+"cut"), "Do not approve")
}

// A member added to the plan must be added to the review too.
func TestEveryMemberOfAPlanChangesItsReview(t *testing.T) {
	review := func(plan record.Plan) string {
		_, details, _ := strings.Cut(rendered("markdown", captureOf(nil, &record.Server{Name: "a", Plan: plan})), "### ")
		return details
	}
	base := planned("a").Plan
	base.Root = "/srv"
	for field := range reflect.TypeFor[record.Plan]().Fields() {
		changed := base
		fill(reflect.ValueOf(&changed).Elem().FieldByIndex(field.Index), "changed", 0)
		if review(changed) == review(base) {
			t.Errorf("the review does not show %s", field.Name)
		}
	}
}
