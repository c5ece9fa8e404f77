package render

import (
	"encoding/json"
	"strings"
	"testing"

	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

// secondDay has a server that was down already, one with a new warning, and a healthy one.
func secondDay() string {
	down, changed, fine := broken("a-down"), warned("z-changed"), healthy("fine")
	down.Score.Findings[0].Baseline, changed.Score.Findings[0].Baseline = record.NoveltyKnown, record.NoveltyNew
	down.Score.GateReasons = []string{"fail finding test.affinity prevents probing, so the baseline does not waive it"}
	down.Columns, changed.Columns = map[string]string{"owner": "search"}, map[string]string{"owner": "payments"}
	return captureOf(&record.Summary{Gate: fail, Baseline: "sha256:old"}, down, changed, fine, healthy("other"))
}

func TestWhatIsNewComesFirstWithItsOwner(t *testing.T) {
	for _, format := range []string{"text", "markdown"} {
		expect(t, rendered(format, secondDay()), "1 of 4 servers, with no new fault", "Fix first", "z-changed", "owner: payments", "new",
			"Still failing", "a-down", "as in the baseline", "suppress add", "By owner", "payments", "z-changed", "search", "a-down", "(none)",
			"Servers", "z-changed", "a-down")
	}
	expect(t, rendered("html", secondDay()), "Fix first", "z-changed", "owner: payments, new", "a-down", "as in the baseline", "By owner", "<b>payments</b>: z-changed (new)", "owner: payments · new since the baseline")
}

func TestFixFirstRanksByWhatIsBlocked(t *testing.T) {
	blocks := func(s *record.Server, rule string, names ...record.ClientName) *record.Server {
		s.Score.Findings[0].ID, s.Score.Clients = rule, map[record.ClientName]record.ClientVerdict{}
		for _, name := range names {
			s.Score.Clients[name] = record.ClientVerdict{Verdict: record.FitBlocked, Reasons: []record.ClientReason{{Limit: rule, Verdict: record.FitBlocked}}}
		}
		return s
	}
	input := captureOf(&failedRun, blocks(broken("a"), "test.none"), blocks(broken("b"), "test.none"), blocks(broken("c"), "test.none"),
		blocks(broken("d"), "test.narrow", "codex"), blocks(broken("e"), "test.narrow", "codex"), blocks(broken("f"), "test.wide", "codex", "cursor", "vscode"))
	expect(t, rendered("text", input), "1. FAIL", "test.wide", "Cursor", "2. FAIL", "test.narrow", "Blocks: Codex\n", "3. FAIL", "test.none")
}

func TestColumnsAndListTimesAreMetrics(t *testing.T) {
	s := healthy("a")
	s.Columns = map[string]string{"owner": "a\"\n", "status": "live", "column_status": "x", "équipe": "b", "2nd": "c", "": "d", "__name__": "e"}
	s.Probe.Legacy.Lists["tools/list"].Millis = 2500
	metrics := rendered("prometheus", captureOf(&passedRun, s, healthy("b")))
	parseMetrics(t, metrics)
	expect(t, metrics, `mcplumb_server_status{server="a"`, `column_2nd="c"`, `column_column_status="x"`, `owner="a\"`, `column_status="live"`, `status="pass"} 1`,
		`server="b"`, `owner=""`, "mcplumb_server_list_seconds{", `method="tools/list"} 2.5`)
}

func TestFindingsFormatHoldsOnlyWhatToActOn(t *testing.T) {
	var got struct {
		Verdict  string
		Omitted  int
		Findings []struct {
			ID, Server, Fix, Baseline string
			Columns                   map[string]string
		}
	}
	out := rendered("findings", secondDay())
	if err := json.Unmarshal([]byte(out), &got); err != nil || got.Verdict != "fail" || got.Omitted != 1 || len(got.Findings) != 2 || len(out) > 1200 {
		t.Fatalf("%v: %s", err, out)
	}
	if f := got.Findings[0]; f.Server != "z-changed" || f.Baseline != "new" || f.Columns["owner"] != "payments" || f.Fix != "Send application/json." {
		t.Errorf("the first is %+v", f)
	}
	expect(t, run(Options{Format: "findings", All: true}, secondDay()).out, `"omitted":0`, "test.description")
	expect(t, rendered("findings", compared()), "test.affinity", "mcplumb.drift")
}

func TestScorecardDigestAndTrustShowWhereTheyMatter(t *testing.T) {
	s := warned("a")
	s.Score.Gate, s.Score.GateReasons = fail, []string{"--require-remote-reliability: reliability is warn"}
	expect(t, rendered("text", captureOf(&failedRun, s)), "Reliability: ", "getSse")
	summary := record.Summary{Gate: pass, PlanOnly: true, TrustScore: new(100)}
	plan := testkit.Framed(record.End{Complete: true, Summary: &summary}, testkit.Unframed(unprobed("a")))
	refute(t, rendered("text", plan), "trust score", "sha256:")
	expect(t, run(Options{All: true}, plan).out, "trust score: 100", "Plan digest")
}

func TestQueryLeavesNoStaleAnswer(t *testing.T) {
	got := testkit.Shell(t, `echo '{"mcpServers":{"a":{"command":"true"}}}' > .mcp.json; cp .mcp.json kept
		ask() { mcplumb --plan-only --query .summary.gate "$@" . ; }
		for stop in --policy=missing.yaml --no-such-flag '--query=(' '--query=error'; do
			ask -o gate; cat gate; ask -o gate "$stop"; cat gate
		done
		ask -o .mcp.json; cmp .mcp.json kept
		ask -o gate; echo mine > gate; ask -o gate --policy=missing.yaml; cat gate`)
	if want := strings.Repeat("pass\n"+incompleteEnd, 4) + "mine\n"; got.Stdout != want {
		t.Error(got)
	}
}

func TestAdviceFitsTheCommandThatWasTyped(t *testing.T) {
	const config = `echo '{"mcpServers":{"a":{"type":"http","url":"http://127.0.0.1:9/mcp"}}}' > .mcp.json; `
	expect(t, testkit.Shell(t, config+"plan .mcp.json | probe | score | render").Stdout, "to both probe and sse-observe")
	got := testkit.Shell(t, config+"mcplumb --allow-exec .mcp.json; mcplumb --plan-only .mcp.json; mcplumb explain 2>&1")
	expect(t, got.Stdout, "then give --allow-", "mcplumb --all", "mcplumb rules lists them")
	refute(t, got.Stdout, "sse-observe", "render")
}
