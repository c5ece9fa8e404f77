package score

import (
	"testing"

	"mcplumb/pkg/record"
)

func down(s *record.Server) {
	s.Probe, s.Stream = &record.Probe{Legacy: &record.Era{Handshake: record.Exchange{Failure: record.FailureRefused}}}, nil
}

func TestOutageIsWaivedOnlyByNameAndForATime(t *testing.T) {
	baseline := saved(t, "baseline", run(t, Options{}, captureOf(healthy("a"), healthy("b"))).stdout)
	for _, c := range []struct {
		selector, now string
		fault         change
		code          int
	}{
		{"server: a", "2026-05-31", down, 0},
		{"server: a", "2026-06-01", down, 1},
		{"server: b", "2026-05-31", down, 1},
		{"server: '*'", "2026-05-31", down, 1},
		{"rule: 'plugin.*'", "2026-05-31", down, 1},
		{"server: a, rule: 'mcp.tool.*'", "2026-05-31", down, 1},
		{"server: a", "2026-05-31", noConsent, 1},
		{"server: a", "2026-05-31", planned, 1},
	} {
		policy := saved(t, "team.yaml", "suppressions: [{"+c.selector+", reason: moving, expires: 2026-05-31}]")
		opts := Options{Policy: policy, Now: c.now, Baseline: baseline, FailOnDrift: "breaking", RequireClient: []string{"cursor"}}
		if got := run(t, opts, captureOf(healthy("a", c.fault), healthy("b"))); got.code != c.code {
			t.Errorf("%s on %s: exit %d\n%s", c.selector, c.now, got.code, got.stderr)
		}
	}
}

func TestSlowList(t *testing.T) {
	taking := func(millis float64) string {
		return captureOf(healthy("a", func(s *record.Server) { s.Probe.Legacy.Lists["tools/list"].Millis = millis }))
	}
	for _, c := range []struct {
		before, now float64
		want        record.Severity
	}{{0, 1900, ""}, {0, 2500, "info"}, {12, 2500, "warn"}, {12, 1100, "warn"}, {12, 900, ""}, {800, 1500, ""}, {2400, 2500, "info"}} {
		var opts Options
		if c.before > 0 {
			opts.Baseline = saved(t, "baseline", run(t, opts, taking(c.before)).stdout)
		}
		var got record.Severity
		if f := find(run(t, opts, taking(c.now)).expect(t, 0).scores[0].Findings, "mcp.catalog.slow"); f != nil {
			got = f.Severity
		}
		if got != c.want {
			t.Errorf("from %v to %v ms: %q", c.before, c.now, got)
		}
	}
}

func TestNoClientWorksOverAStreamThatWasNotSeen(t *testing.T) {
	overSSE := func(s *record.Server) { s.Probe.Transport = record.TransportSSE }
	scores := run(t, Options{}, captureOf(healthy("a", unobserved))).scores[0].Clients
	for name, want := range map[record.ClientName]record.Fit{"cursor": record.FitUnknown, "sdk-go": record.FitUnknown, "openai-api": record.FitWorks} {
		if scores[name].Verdict != want {
			t.Errorf("%s: %+v", name, scores[name])
		}
	}
	cursor := Options{RequireClient: []string{"cursor"}}
	run(t, cursor, captureOf(healthy("a", unobserved))).expect(t, 1, "the stream was not checked")
	run(t, cursor, captureOf(healthy("a", unobserved, overSSE))).expect(t, 0)
}

func TestFindingCarriesItsOwnWhy(t *testing.T) {
	for status, want := range map[int]string{200: "Codex does not finish", 204: "every known client takes", 500: "No client finishes"} {
		answer := func(s *record.Server) { s.Probe.Legacy.Initialized.Status = status }
		got := run(t, Options{}, captureOf(healthy("a", answer)))
		got.expect(t, got.code, want)
	}
}
