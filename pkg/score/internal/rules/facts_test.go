package rules

import (
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// factsCase is one change to a healthy server's recorded facts, and the findings that it must raise.
type factsCase struct {
	name   string
	change func(*record.Server)
	// want lists every finding as "severity id", separated by ", ".
	want string
	// says is part of a finding's message, and fix part of its suggested fix.
	says, fix string
}

// checkFacts runs each case on a new healthy server, which must have no finding until it is changed.
func checkFacts(t *testing.T, healthy func() *record.Server, cases []factsCase) {
	t.Helper()
	expectFindings(t, Judge(healthy()).Findings, factsCase{})
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			s := healthy()
			c.change(s)
			expectFindings(t, Judge(s).Findings, c)
		})
	}
}

func expectFindings(t *testing.T, found []record.Finding, c factsCase) {
	t.Helper()
	var got, want []string
	var messages, fixes string
	for _, f := range found {
		got = append(got, string(f.Severity)+" "+f.ID)
		messages += f.Message + "\n"
		fixes += f.SuggestedFix + "\n"
	}
	if c.want != "" {
		want = strings.Split(c.want, ", ")
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) || !strings.Contains(messages, c.says) || !strings.Contains(fixes, c.fix) {
		t.Errorf("got %q\n%s%swant %q, saying %q, with the fix %q", got, messages, fixes, want, c.says, c.fix)
	}
}

// healthyRemote is a public server of 2025-11-25 with sessions and one tool, as both acting stages record it at the full level.
func healthyRemote() *record.Server {
	handshake := func() *record.Era {
		era := healthyEra(spec.Rev20251125, httpResult)
		era.Session, era.Initialized = record.SessionValid, httpStatus(202)
		return era
	}
	visit := func() record.Visit {
		return record.Visit{Requests: 5, Sessions: &record.Sessions{Opened: 1, Delete: httpStatus(204)}}
	}
	probed, observed := handshake(), handshake()
	probed.Affinity = &record.Affinity{Tried: 8, Answered: 8}
	observed.Lists = nil
	return &record.Server{
		Name: "healthy",
		Plan: record.Plan{
			Transport: record.TransportHTTP, Checks: record.LevelFull, URL: "https://mcp.example.com/mcp",
			NetworkClass: record.NetworkPublicHTTPS, RiskLevel: record.RiskLow, Decision: record.DecisionReview,
		},
		Probe: &record.Probe{
			Visit: visit(), Transport: record.TransportHTTP, Discover: httpError(400, -32000), Legacy: probed,
			Revisions: []record.Revision{{Revision: spec.Rev20251125, Accepted: new(true)}},
		},
		Stream: &record.Stream{Visit: visit(), Legacy: observed, Get: &record.Watch{
			Exchange: record.Exchange{Status: 200, Media: record.MediaSSE}, Ended: record.EndedByClient, Beside: httpResult(), After: httpResult(),
		}},
	}
}

// healthyDualEra is healthyRemote, and also serves 2026-07-28.
func healthyDualEra() *record.Server {
	s := healthyRemote()
	s.Probe.Discover, s.Probe.Modern = httpResult(), healthyEra(spec.Rev20260728, httpResult)
	s.Probe.Modern.Trials = map[record.Trial]*record.Exchange{}
	s.Probe.Revisions = append(s.Probe.Revisions, record.Revision{Revision: spec.Rev20260728, Listed: true, Accepted: new(true)})
	return s
}

// healthyStdio is a command of 2025-11-25 whose one tool was called, at the full level.
func healthyStdio() *record.Server {
	era := healthyEra(spec.Rev20251125, stdioResult)
	era.Calls = map[string]*record.Call{"tools/call": {Exchange: stdioResult(), Bytes: 50}}
	return &record.Server{
		Name: "healthy",
		Plan: record.Plan{
			Transport: record.TransportStdio, Checks: record.LevelFull, Command: "./server", RiskLevel: record.RiskLow, Decision: record.DecisionReview,
		},
		Probe: &record.Probe{
			Visit: record.Visit{Requests: 5}, Transport: record.TransportStdio, Legacy: era,
			Discover:  &record.Exchange{Reply: record.ReplyError, Code: spec.CodeUnknownMethod},
			Revisions: []record.Revision{{Revision: spec.Rev20251125, Accepted: new(true)}},
			Processes: []record.Process{{Stopped: record.StopStdin}},
		},
	}
}

func healthyEra(revision string, result func() *record.Exchange) *record.Era {
	return &record.Era{
		Handshake: *result(), Revision: revision, Complete: true, Capabilities: []string{"tools"},
		Lists:  map[string]*record.List{"tools/list": {Last: *result(), Pages: 1, Items: 1, Bytes: 300}},
		Trials: map[record.Trial]*record.Exchange{record.TrialPing: result()},
	}
}

func stdioResult() *record.Exchange { return &record.Exchange{Reply: record.ReplyResult} }

func httpResult() *record.Exchange {
	return &record.Exchange{Status: 200, Media: record.MediaJSON, Reply: record.ReplyResult}
}

func httpError(status, code int) *record.Exchange {
	return &record.Exchange{Status: status, Media: record.MediaJSON, Reply: record.ReplyError, Code: code}
}

func httpStatus(status int) *record.Exchange { return &record.Exchange{Status: status} }

// handshakeGets makes initialize end in e, so that nothing else is recorded.
func handshakeGets(e *record.Exchange) func(*record.Server) {
	return func(s *record.Server) {
		s.Probe.Legacy, s.Probe.Revisions, s.Probe.Sessions, s.Stream = &record.Era{Handshake: *e}, nil, nil, nil
	}
}

// trialGets records a trial's outcome in the newest era.
func trialGets(name record.Trial, e *record.Exchange) func(*record.Server) {
	return func(s *record.Server) { newestEra(s).Trials[name] = e }
}

// deviates records a deviation in the newest era.
func deviates(requirement spec.Requirement, method, pointer string) func(*record.Server) {
	return func(s *record.Server) {
		era := newestEra(s)
		era.Deviations = append(era.Deviations, record.Deviation{Requirement: requirement.Name, Method: method, Pointer: pointer})
	}
}

func newestEra(s *record.Server) *record.Era {
	eras := s.Probe.Eras()
	return eras[len(eras)-1]
}
