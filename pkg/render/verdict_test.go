package render

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

func TestVerdictAndExitCode(t *testing.T) {
	unscored, switchedOff, known := healthy("a"), unprobed("off"), broken("a")
	unscored.Score, switchedOff.Plan.Enabled = nil, new(false)
	known.Score.Gate, known.Score.GateReasons, known.Score.Findings[0].Baseline = pass, nil, record.NoveltyKnown
	advised := unprobed("a")
	advised.Score.Status, advised.Score.Findings = pass, []record.Finding{advice("a")}
	planOnly := &record.Summary{Gate: pass, PlanOnly: true}
	good := captureOf(&passedRun, healthy("a"))
	for name, c := range map[string]struct {
		opts          Options
		input         string
		code          int
		opening, sign string
	}{
		"healthy":               {Options{}, good, 0, "PASS  1 server passed", `"pass","color":"brightgreen"`},
		"warning":               {Options{}, captureOf(&passedRun, warned("a")), 0, "WARN  the gate passed, with 1 warning", `"warn","color":"yellow"`},
		"known failure":         {Options{}, captureOf(&passedRun, known), 0, "WARN  the gate passed, with failures", `"warn"`},
		"failure":               {Options{}, captureOf(&failedRun, healthy("a"), broken("b")), 1, "FAIL  the gate failed for 1 of 2", `"fail","color":"red"`},
		"failure, exit zero":    {Options{ExitZero: true}, captureOf(&failedRun, broken("b")), 0, "FAIL", `"fail"`},
		"failure without frame": {Options{}, testkit.Unframed(broken("b")), 1, "FAIL", `"fail, partial"`},
		"failure filtered out":  {Options{Selection: cli.Selection{Where: `.name == "a"`}}, testkit.Unframed(healthy("a"), broken("b")), 1, "FAIL", `"fail, partial"`},
		"failure in summary":    {Options{}, captureOf(&failedRun, healthy("a")), 1, "FAIL", `"fail"`},
		"one server off":        {Options{}, captureOf(&passedRun, healthy("a"), switchedOff), 0, "PASS  1 of 2 servers passed", `"pass, 1 skipped","color":"yellowgreen"`},
		"every server off":      {Options{}, captureOf(&passedRun, switchedOff), 0, "SKIPPED", `"skipped","color":"lightgrey"`},
		"bare plan":             {Options{}, captureOf(nil, planned("a")), 0, "PLAN  1 server planned", `"not checked","color":"lightgrey"`},
		"plan only":             {Options{}, captureOf(planOnly, advised), 0, "PLAN ONLY", `"plan only","color":"lightgrey"`},
		"plan only, no summary": {Options{}, testkit.Unframed(unprobed("a")), 0, "PLAN ONLY", `"plan only, partial"`},
		"one shard":             {Options{}, shard(1, 2, &passedRun, healthy("a")), 0, "PASS  1 server passed; no tool was called (0 of 2)\nPartial: this holds 1 of 2 shards", `"pass, partial"`},
		"empty shard":           {Options{}, shard(1, 2, &passedRun), 0, "SKIPPED", `"skipped, partial"`},
		"all shards":            {Options{}, shard(2, 2, &failedRun, broken("b")) + shard(1, 2, &passedRun, healthy("a")), 1, "FAIL", `"fail",`},
		"unscored":              {Options{ExitZero: true}, captureOf(nil, unscored), 2, "UNSCORED", `"unscored","color":"red"`},
		"interrupted":           {Options{ExitZero: true}, testkit.Framed(record.End{Summary: &passedRun}, testkit.Unframed(healthy("a"))), 2, "INCOMPLETE", `"incomplete","color":"red"`},
		"bad line":              {Options{}, good + "oops\n", 2, "INCOMPLETE", `"incomplete"`},
		"wrong type":            {Options{}, strings.Replace(good, `"findings":null`, `"findings":7`, 1), 2, "INCOMPLETE", `"incomplete"`},
		"no input":              {Options{}, "", 2, "INCOMPLETE", `"incomplete"`},
		"no server":             {Options{}, captureOf(&passedRun), 2, "SKIPPED", `"skipped"`},
		"no server, allowed":    {Options{Selection: cli.Selection{AllowEmpty: true}}, captureOf(&passedRun), 0, "SKIPPED", `"skipped"`},
	} {
		t.Run(name, func(t *testing.T) {
			for _, c.opts.Format = range formats {
				got := run(c.opts, c.input)
				if got.code != c.code || got.out == "" || (got.messages != "") != (c.code == 2) {
					t.Errorf("%s: exit %d, want %d; %d bytes; messages %q", c.opts.Format, got.code, c.code, len(got.out), got.messages)
				}
				if c.opts.Format == "text" && !strings.HasPrefix(got.out, c.opening) {
					t.Errorf("the text does not open with %q:\n%s", c.opening, got.out)
				} else if c.opts.Format == "badge-json" {
					expect(t, got.out, `"message":`+c.sign)
				}
			}
		})
	}
}

func TestCutStreamNeverPasses(t *testing.T) {
	whole := strings.TrimSpace(captureOf(&passedRun, healthy("a"), healthy("b")))
	for length := 0; length < len(whole); length += 7 {
		if got := run(Options{}, whole[:length]); got.code != 2 || !strings.HasPrefix(got.out, "INCOMPLETE") {
			t.Fatalf("cut at %d: exit %d\n%s", length, got.code, got.out)
		}
	}
}

func TestEveryFormatShowsWhatQualifiesTheVerdict(t *testing.T) {
	gated := healthy("a")
	gated.Score.Gate, gated.Score.GateReasons = fail, []string{"the team gate is false"}
	for name, c := range map[string]struct{ input, words, metric, badge string }{
		"server gate": {captureOf(&failedRun, gated), "the team gate is false", "mcplumb_gate_passed 0", "fail"},
		"run gate":    {captureOf(&record.Summary{Gate: fail, GateReasons: []string{"shards are missing"}}, healthy("a")), "shards are missing", "mcplumb_gate_passed 0", "fail"},
		"plan only":   {captureOf(&record.Summary{Gate: pass, PlanOnly: true}, unprobed("a")), "did not look at any running server", "mcplumb_plan_only 1", "plan only"},
		"incomplete":  {testkit.Line(record.KindBegin, nil) + testkit.Unframed(healthy("a")), "incomplete", "mcplumb_complete 0", "incomplete"},
		"partial":     {testkit.Unframed(healthy("a")), "partial", "mcplumb_partial 1", "partial"},
	} {
		for _, format := range formats {
			t.Run(name+"/"+format, func(t *testing.T) {
				want := c.words
				if format == "prometheus" {
					want = c.metric
				} else if strings.HasPrefix(format, "badge") {
					want = c.badge
				}
				expect(t, strings.ToLower(rendered(format, c.input)), want)
			})
		}
	}
}

func TestBytesDependOnTheRecordsAlone(t *testing.T) {
	servers := append(fleet(40), broken("twin"), broken("twin"), broken("twin"))
	servers[41].Score.Findings[0].SuggestedFix = "Another fix."
	servers[42].Probe.ObservedAt = someDay.In(time.FixedZone("", 9*3600)).Add(time.Minute)
	build := func(first, second string) string {
		return withSource(shard(1, 2, &record.Summary{Gate: fail, Notices: []string{first}}, servers[:9]...)) +
			withSource(shard(2, 2, &record.Summary{Gate: fail, Notices: []string{second}}, servers[9:]...))
	}
	sorted := build("one", "two")
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(servers), func(i, j int) { servers[i], servers[j] = servers[j], servers[i] })
	shuffled := build("two", "one")
	slices.Reverse(servers)
	for _, opts := range everyOutput() {
		want := run(opts, sorted).out
		if run(opts, shuffled).out != want || run(opts, build("one", "two")).out != want {
			t.Errorf("%+v depends on the order of the records", opts)
		}
	}
	expect(t, rendered("text", sorted), "observed 2026-03-14 09:31 UTC")
}

func everyOutput() []Options {
	outputs := []Options{{Query: "."}, {Query: ".name"}, {All: true}, {All: true, Format: "markdown"}}
	for _, format := range formats {
		outputs = append(outputs, Options{Format: format})
	}
	return outputs
}

func TestMergedRunsClaimOnlyTheSettingsThatAllHad(t *testing.T) {
	strict := passedRun
	strict.Policy, strict.Baseline = &record.Policy{Name: "mcp-strict"}, "sha256:old"
	first := shard(1, 2, &strict, healthy("a"))
	expect(t, rendered("text", first+shard(2, 2, &strict, healthy("b"))), "policy mcp-strict", "compared with a baseline")
	mixed := first + shard(2, 2, &passedRun, healthy("b"))
	refute(t, rendered("text", mixed), "policy mcp-strict", "compared with a baseline")
	refute(t, rendered("json", mixed), "mcp-strict", "sha256:old")
}
