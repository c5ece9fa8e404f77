package score

import (
	"strings"
	"testing"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

func TestStatusAndGate(t *testing.T) {
	reliable, failOn := Options{RequireRemoteReliability: true}, func(values ...string) Options { return Options{FailOn: values} }
	stdio := func(s *record.Server) {
		s.Plan = record.Plan{Transport: record.TransportStdio, Command: "server"}
		s.Probe, s.Stream = &record.Probe{Legacy: &record.Era{Handshake: record.Exchange{Reply: record.ReplyResult}, Revision: "2025-11-25", Complete: true}}, nil
	}
	for name, c := range map[string]struct {
		change change
		opts   Options
		status record.Status
		// reason is empty when the gate passes.
		reason string
	}{
		"healthy":               {func(*record.Server) {}, Options{RequireRemoteReliability: true, RequireWhole: true, FailOn: []string{"warn"}}, "pass", ""},
		"warning":               {streamCloses, Options{}, "warn", ""},
		"failure":               {streamRefused, Options{}, "fail", "fail finding " + getStatusID},
		"no consent":            {noConsent, Options{}, "fail", "was not contacted"},
		"throttled":             {throttled, Options{}, "warn", "no handshake"},
		"never probed":          {planned, Options{}, "skipped", "--plan-only"},
		"plan only":             {planned, Options{PlanOnly: true}, "skipped", ""},
		"plan only, with facts": {streamRefused, Options{PlanOnly: true, Gates: []string{".probe == null"}}, "skipped", ""},
		"fail on warn":          {streamCloses, failOn("warn"), "warn", "warn finding " + inconclusiveID},
		"fail on its rule":      {streamCloses, failOn(sessionID + ", *.get.*"), "warn", inconclusiveID},
		"fail on another rule":  {streamCloses, failOn(sessionID), "warn", ""},
		"failures still count":  {streamRefused, failOn(sessionID), "fail", getStatusID},
		"built-in policy":       {streamCloses, Options{Policy: "codex-publish", FailOn: []string{"fail"}}, "warn", inconclusiveID},
		"not observed":          {unobserved, Options{}, "pass", ""},
		"reliability unknown":   {unobserved, reliable, "pass", "reliability is skipped"},
		"reliability doubtful":  {streamCloses, reliable, "warn", "reliability is warn"},
		"reliability of stdio":  {stdio, reliable, "pass", ""},
		"gate on the score":     {streamCloses, Options{Gates: []string{"true", `.score.status == "pass"`}}, "warn", "--gate is false: .score.status"},
		"disabled":              {disabled, Options{RequireRemoteReliability: true, Gates: []string{"false"}, Selection: cli.Selection{AllowEmpty: true}}, "skipped", ""},
	} {
		t.Run(name, func(t *testing.T) {
			input, code, gate := captureOf(healthy("a", c.change)), 0, record.StatusPass
			if c.reason != "" {
				code, gate = 1, record.StatusFail
			}
			got := run(t, c.opts, input).expect(t, code)
			score, summary := got.scores[0], got.end.Summary
			if score.Status != c.status || score.Gate != gate || !strings.Contains(strings.Join(score.GateReasons, "\n"), c.reason) {
				t.Errorf("got %+v", score)
			}
			if summary.Status != c.status || summary.Gate != gate || summary.PlanOnly != c.opts.PlanOnly {
				t.Errorf("got %+v", summary)
			}
			c.opts.ExitZero = true
			run(t, c.opts, input).expect(t, 0, got.stdout)
		})
	}
}

func TestGatesOfTheWholeStream(t *testing.T) {
	emptyShard := testkit.Framed(record.End{Complete: true, Partial: true, Shards: &record.Shards{Have: []int{1}, Of: 2}}, "")
	allowEmpty := Options{Selection: cli.Selection{AllowEmpty: true}}
	onlyA := Options{Selection: cli.Selection{Where: `.name == "a"`}}
	two := captureOf(healthy("a"), healthy("b", streamRefused))

	run(t, Options{}, captureOf(healthy("a", disabled))).expect(t, 1, "no server was checked")
	run(t, Options{PlanOnly: true}, captureOf(healthy("a", disabled))).expect(t, 0)
	run(t, Options{}, captureOf(healthy("a", disabled), healthy("b"))).expect(t, 0)
	run(t, Options{PlanOnly: true, ExitZero: true}, captureOf()).expect(t, 2, "--allow-empty", `"gate":"fail"`)
	run(t, allowEmpty, captureOf()).expect(t, 0, `"status":"skipped","gate":"pass"`)
	run(t, allowEmpty, "").expect(t, 2, `"gate":"fail"`)
	run(t, Options{}, emptyShard).expect(t, 0)
	run(t, Options{RequireWhole: true}, emptyShard).expect(t, 1, "--require-whole")
	run(t, Options{RequireWhole: true}, testkit.Unframed(healthy("a"))).expect(t, 1, "--require-whole")
	run(t, onlyA, two).expect(t, 0, `"partial":true`)
	run(t, Options{}, two).expect(t, 1)
}

func TestExpressionThatFailsCannotPassLaterStages(t *testing.T) {
	policy := saved(t, "p.yaml", "rules: [{id: team.a, require: .misspelt}]")
	for cause, opts := range map[string]Options{
		"stdin:2: --gate .misspelt: the result is null": {Gates: []string{".misspelt"}},
		"--gate empty: there is no result":              {Gates: []string{"false", "empty"}},
		"--gate .name + 1: cannot add":                  {Gates: []string{".name + 1"}},
		"policy rule team.a: the result is null":        {Policy: policy},
	} {
		opts.ExitZero = true
		got := run(t, opts, captureOf(healthy("a"))).expect(t, 2, cause)
		if got.end.Complete || got.end.Summary.Gate != record.StatusFail || got.scores[0].Gate != record.StatusFail {
			t.Errorf("got %s", got.stdout)
		}
	}
}

func TestUsageErrorsComeBeforeAnyOutput(t *testing.T) {
	for message, opts := range map[string]Options{
		`--fail-on: "warning" matches no rule`: {FailOn: []string{"warning"}},
		`--fail-on: "" matches no rule`:        {FailOn: []string{""}},
		"--gate .a ==: ":                       {Gates: []string{".a =="}},
		"--now":                                {Now: "2026-02-30"},
		"neither a file nor one of":            {Policy: "mcp-strikt"},
		"--baseline: open":                     {Baseline: "absent.ndjson"},
	} {
		if got := run(t, opts, captureOf(healthy("a"))).expect(t, 2, message); got.stdout != "" {
			t.Errorf("%s: wrote %s", message, got.stdout)
		}
	}
}
