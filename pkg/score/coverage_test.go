package score

import (
	"slices"
	"testing"

	"mcplumb/pkg/record"
)

// protected is a server that answers a stranger with 401 and sound OAuth metadata.
func protected(s *record.Server) {
	refused := record.Exchange{Status: 401}
	s.Stream = nil
	s.Probe = &record.Probe{Legacy: &record.Era{Handshake: refused}, Auth: &record.Authorization{
		Stranger: refused, Challenge: record.Challenge{Present: true, Bearer: true, HasMetadata: true},
		Resource: record.Document{Found: record.PlaceChallenge}, Issuers: []record.Document{{Found: record.PlaceOAuth}},
	}}
}

func TestGaps(t *testing.T) {
	for name, c := range map[string]struct {
		change change
		gaps   []record.Gap
		code   int
	}{
		"all checked":       {func(*record.Server) {}, nil, 0},
		"no stream offered": {func(s *record.Server) { s.Stream.Get = &record.Watch{Exchange: record.Exchange{Status: 405}} }, nil, 0},
		"basic level": {func(s *record.Server) {
			s.Plan.Checks, s.Probe.Tools, s.Probe.Legacy.Lists = record.LevelBasic, nil, nil
		}, nil, 0},
		"429 waited out":   {func(s *record.Server) { s.Probe.Throttled, s.Probe.Retries = 2, &record.Retries{WaitedOut: 2} }, nil, 0},
		"not observed":     {unobserved, []record.Gap{record.GapStream}, 0},
		"stopped at a 401": {protected, []record.Gap{record.GapSignIn}, 0},
		"observed only":    {func(s *record.Server) { s.Probe = nil }, []record.Gap{record.GapLists}, 0},
		"pages left":       {func(s *record.Server) { s.Probe.Legacy.Lists["tools/list"].Truncated = true }, []record.Gap{record.GapLists}, 0},
		"429 to the end":   {func(s *record.Server) { s.Stream.Throttled = 1 }, []record.Gap{record.GapCutShort}, 1},
		"only planned":     {planned, []record.Gap{record.GapProbe}, 1},
	} {
		input := captureOf(healthy("a", c.change), healthy("off", disabled))
		got := run(t, Options{}, input)
		if !slices.Equal(got.scores[0].Gaps, c.gaps) || len(got.end.Summary.Gaps) != len(c.gaps) || got.code != c.code {
			t.Errorf("%s: got exit %d\n%s", name, got.code, got.stdout)
		}
		if required := run(t, Options{RequireCoverage: true}, input); required.code != min(1, len(c.gaps)) {
			t.Errorf("%s: --require-coverage gives exit %d", name, required.code)
		}
	}
	run(t, Options{RequireCoverage: true, PlanOnly: true}, captureOf(healthy("a"))).expect(t, 1, "only the plan was checked")
}

func TestNothingWaivesWhatWasCutShort(t *testing.T) {
	input := captureOf(healthy("a", listGets(record.Exchange{Status: 429}), func(s *record.Server) { s.Probe.Throttled = 1 }))
	run(t, since(t, withPolicy(t, suppressing("rule: '*'")), input), input).expect(t, 1, "not checked in full")
}

func TestRecoveredBlipIsReliable(t *testing.T) {
	blip := func(s *record.Server) {
		s.Stream.Get.Attempts = 2
		s.Stream.Retries = &record.Retries{Attempts: []record.Attempt{{Exchange: record.Exchange{Status: 502}, Request: "GET stream", Served: 2, Recovered: true}}}
	}
	run(t, Options{RequireRemoteReliability: true}, captureOf(healthy("a", blip))).expect(t, 0, "mcp.deployment.recovered")
}

func TestRequireAuthorization(t *testing.T) {
	opts := Options{RequireAuthorization: true}
	run(t, opts, captureOf(healthy("a", protected))).expect(t, 0)
	open := captureOf(healthy("a"))
	run(t, opts, open).expect(t, 1, "mcp.auth.stranger_served")
	opts = since(t, opts, open)
	run(t, opts, open).expect(t, 1)
	if got := run(t, Options{Baseline: opts.Baseline}, open).expect(t, 0); got.scores[0].Resolved != nil {
		t.Errorf("leaving the flag out resolves %+v", got.scores[0].Resolved)
	}
	run(t, Options{RequireAuthorization: true, PlanOnly: true}, open).expect(t, 1, "a plan cannot show")
}
