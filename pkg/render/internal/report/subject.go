package report

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strconv"
	"strings"
	"time"

	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
)

// Subject is what findings are about: a server, a config file or the run
// itself. It holds only what reports show, so that a fleet fits in memory.
type Subject struct {
	Name   string
	Source record.Location
	// Plan is nil for all but servers.
	Plan *record.Plan

	Status      record.Status
	Scored      bool
	GateFailed  bool
	gateReasons []string
	Scorecard   *record.Scorecard
	Findings    []Finding
	Resolved    []Finding
	drift       []record.Drift

	// Visited says that probe or sse-observe saw the record, and contacted that it tried the server.
	Visited, contacted bool
	Observed           time.Time
	Facts

	File   string
	Line   int
	stored spooled
	// sum orders records that agree in everything else.
	sum [sha256.Size]byte
}

func (p *pool) newSubject(rec *record.Record) (*Subject, error) {
	s := &Subject{File: rec.File, Line: rec.Line, Status: record.StatusSkipped}
	switch rec.Kind {
	case record.KindServer:
		server, err := rec.Server()
		if err != nil {
			return nil, err
		}
		p.readServer(s, server)
	case record.KindSource:
		source, err := rec.Source()
		if err != nil {
			return nil, err
		}
		s.Name, s.Source = source.Path, record.Location{Path: source.Path, Client: source.Client}
		s.Digest, s.Problems = source.Digest, source.Problems
		p.readScore(s, source.Score)
	}
	return s, nil
}

func (p *pool) readServer(s *Subject, server *record.Server) {
	plan := server.Plan // a copy, so that the rest of the server can be freed
	s.Name, s.Plan = cmp.Or(server.Name, "(unnamed)"), &plan
	s.Digest, s.Problems = plan.Digest, plan.Problems
	if server.Source != nil {
		s.Source = *server.Source
	}
	if server.Probe != nil {
		s.addVisit(server.Probe.Visit)
		s.addProbe(server.Probe)
	}
	if server.Stream != nil {
		s.addVisit(server.Stream.Visit)
		s.addStream(server.Stream)
	}
	p.share(&s.Facts)
	p.readScore(s, server.Score)
	if s.Scorecard != nil && KnownStatus(s.Scorecard.Initialize) == record.StatusPass {
		s.Visited, s.contacted = true, true // jq may have cut the facts away
	}
	if s.Status == record.StatusPass && !s.contacted {
		s.Status = record.StatusSkipped
	}
}

func (s *Subject) addVisit(visit record.Visit) {
	s.Visited = true
	s.contacted = s.contacted || visit.Refusal == nil
	if visit.ObservedAt.After(s.Observed) {
		s.Observed = visit.ObservedAt.UTC()
	}
}

func (p *pool) readScore(s *Subject, score *record.Score) {
	if score == nil {
		return
	}
	p.share(score)
	s.Scored, s.Status, s.GateFailed = true, KnownStatus(score.Status), score.Gate != record.StatusPass
	if s.Status == record.StatusUnsupported {
		s.Status = record.StatusSkipped
	}
	s.gateReasons, s.Scorecard, s.drift = score.GateReasons, score.Scorecard, score.Drift
	s.Findings, s.Resolved = p.findings(score.Findings), p.findings(score.Resolved)
	for i := range s.Findings {
		f := &s.Findings[i]
		f.cited = s.GateFailed && f.Suppression == nil && slices.ContainsFunc(s.gateReasons, f.isCitedBy)
	}
}

// KnownStatus turns an unrecognised status into skipped, so that it cannot look like a result.
func KnownStatus(status record.Status) record.Status {
	return record.StatusSkipped.Worst(status)
}

// CompareSubjects puts the worst first, and is a total order.
func CompareSubjects(a, b *Subject) int {
	if order := cmp.Or(cmp.Compare(a.urgency(), b.urgency()), strings.Compare(a.Name, b.Name)); order != 0 {
		return order
	}
	return cmp.Or(strings.Compare(a.Source.Path, b.Source.Path), cmp.Compare(a.Source.Line, b.Source.Line),
		strings.Compare(a.Destination(), b.Destination()), slices.Compare(a.sum[:], b.sum[:]))
}

func (s *Subject) urgency() int {
	order := []record.Status{record.StatusFail, record.StatusWarn, record.StatusSkipped, record.StatusPass}
	rank := slices.Index(order, s.Status)
	if !s.GateFailed {
		rank += len(order)
	}
	return rank
}

func (s *Subject) Destination() string {
	if s.Plan == nil {
		return ""
	}
	return s.Plan.Destination()
}

// Place is the config file and line, or empty for a server that came from no file.
func (s *Subject) Place() string {
	if s.Source.Path == "" || s.Source.Line <= 0 {
		return s.Source.Path
	}
	return s.Source.Path + ":" + strconv.Itoa(s.Source.Line)
}

// WhyUnchecked is empty for a server that was contacted and scored.
func (s *Subject) WhyUnchecked() string {
	switch {
	case s.Plan == nil:
		return ""
	case !s.Plan.Active():
		return whyInactive(s.Plan)
	case !s.contacted:
		return "not contacted"
	case !s.Scored:
		return "probed, but not scored"
	case s.Status == record.StatusSkipped:
		return "not checked"
	}
	return ""
}

func whyInactive(plan *record.Plan) string {
	if plan.Enabled != nil && !*plan.Enabled {
		return "switched off"
	}
	return cmp.Or(plan.SkipReason, "nothing to probe")
}

// unexplainedGate gives the reasons for a failed gate that no failing finding explains.
func (s *Subject) unexplainedGate() []string {
	switch {
	case !s.GateFailed:
		return nil
	case slices.ContainsFunc(s.Findings, Finding.Blocks):
		return slices.DeleteFunc(slices.Clone(s.gateReasons), func(reason string) bool {
			return verdict.Reason(reason).Unchecked() ||
				slices.ContainsFunc(s.Findings, func(f Finding) bool { return f.Blocks() && f.isCitedBy(reason) })
		})
	case len(s.gateReasons) == 0:
		return []string{"no reason was recorded"}
	}
	return s.gateReasons
}

// Gate is skipped for a server that passed the gate without being checked.
func (s *Subject) Gate() record.Status {
	switch {
	case s.GateFailed:
		return record.StatusFail
	case s.WhyUnchecked() != "":
		return record.StatusSkipped
	}
	return record.StatusPass
}

// WhyExcluded is empty for a server that consent would let be contacted or started.
func WhyExcluded(plan *record.Plan) string {
	switch {
	case !plan.Active():
		return whyInactive(plan)
	case plan.Decision == record.DecisionDeny:
		return "denied"
	case plan.Refusal != nil:
		return phrase.Join([]string{"refused:", string(plan.Refusal.Reason), plan.Refusal.Variable}, " ")
	}
	return ""
}
