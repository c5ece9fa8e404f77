package render

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strconv"
	"strings"
	"time"

	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

// subject is what findings are about: a server, a config file or the run
// itself. It holds only what reports show, so that a fleet fits in memory.
type subject struct {
	name   string
	source record.Location
	// plan is nil for all but servers.
	plan *record.Plan

	status      record.Status
	scored      bool
	gateFailed  bool
	gateReasons []string
	scorecard   *record.Scorecard
	findings    []finding
	resolved    []finding
	drift       []record.Drift

	// visited says that an acting stage saw the record, and contacted that it reached for the server.
	visited, contacted bool
	observed           time.Time
	facts

	file   string
	line   int
	record spooled
	// sum orders records that agree in everything else.
	sum [sha256.Size]byte
}

func (p *pool) condense(rec *record.Record) (*subject, error) {
	s := &subject{file: rec.File, line: rec.Line, status: record.StatusSkipped}
	switch rec.Kind {
	case record.KindServer:
		server, err := rec.Server()
		if err != nil {
			return nil, err
		}
		p.condenseServer(s, server)
	case record.KindSource:
		source, err := rec.Source()
		if err != nil {
			return nil, err
		}
		s.name, s.source = source.Path, record.Location{Path: source.Path, Client: source.Client}
		s.digest, s.problems = source.Digest, source.Problems
		p.condenseScore(s, source.Score)
	}
	return s, nil
}

func (p *pool) condenseServer(s *subject, server *record.Server) {
	plan := server.Plan // a copy, so that the rest of the server can be freed
	s.name, s.plan = cmp.Or(server.Name, "(unnamed)"), &plan
	s.digest, s.problems = plan.Digest, plan.Problems
	if server.Source != nil {
		s.source = *server.Source
	}
	if server.Probe != nil {
		s.noteVisit(server.Probe.Visit)
		s.noteProbe(server.Probe)
	}
	if server.Stream != nil {
		s.noteVisit(server.Stream.Visit)
		s.noteStream(server.Stream)
	}
	p.shareFacts(&s.facts)
	p.condenseScore(s, server.Score)
	if s.scorecard != nil && known(s.scorecard.Initialize) == record.StatusPass {
		s.visited, s.contacted = true, true // jq may have cut the facts away
	}
	if s.status == record.StatusPass && !s.contacted {
		s.status = record.StatusSkipped
	}
}

func (s *subject) noteVisit(visit record.Visit) {
	s.visited = true
	s.contacted = s.contacted || visit.Refusal == nil
	if visit.ObservedAt.After(s.observed) {
		s.observed = visit.ObservedAt.UTC()
	}
}

func (p *pool) condenseScore(s *subject, score *record.Score) {
	if score == nil {
		return
	}
	p.shareScore(score)
	s.scored, s.status, s.gateFailed = true, known(score.Status), score.Gate != record.StatusPass
	if s.status == record.StatusUnsupported {
		s.status = record.StatusSkipped
	}
	s.gateReasons, s.scorecard, s.drift = score.GateReasons, score.Scorecard, score.Drift
	s.findings, s.resolved = p.findings(score.Findings), p.findings(score.Resolved)
	for i := range s.findings {
		f := &s.findings[i]
		f.cited = s.gateFailed && f.suppression == nil && slices.ContainsFunc(s.gateReasons, f.isCitedBy)
	}
}

// known keeps a status from outside the closed set from looking like a result.
func known(status record.Status) record.Status {
	return record.StatusSkipped.Worst(status)
}

// compareSubjects puts the worst first, and is a total order.
func compareSubjects(a, b *subject) int {
	if order := cmp.Or(cmp.Compare(a.urgency(), b.urgency()), strings.Compare(a.name, b.name)); order != 0 {
		return order
	}
	return cmp.Or(strings.Compare(a.source.Path, b.source.Path), cmp.Compare(a.source.Line, b.source.Line),
		strings.Compare(a.destination(), b.destination()), slices.Compare(a.sum[:], b.sum[:]))
}

func (s *subject) urgency() int {
	order := []record.Status{record.StatusFail, record.StatusWarn, record.StatusSkipped, record.StatusPass}
	rank := slices.Index(order, s.status)
	if !s.gateFailed {
		rank += len(order)
	}
	return rank
}

func (s *subject) destination() string {
	if s.plan == nil {
		return ""
	}
	return s.plan.Destination()
}

// place is the config file and line, or empty for a server that came from no file.
func (s *subject) place() string {
	if s.source.Path == "" || s.source.Line <= 0 {
		return s.source.Path
	}
	return s.source.Path + ":" + strconv.Itoa(s.source.Line)
}

// whyUnchecked is empty for a server that was contacted and scored.
func (s *subject) whyUnchecked() string {
	switch {
	case s.plan == nil:
		return ""
	case !s.plan.Active():
		return whyInactive(s.plan)
	case !s.contacted:
		return "not contacted"
	case !s.scored:
		return "probed, but not scored"
	case s.status == record.StatusSkipped:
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

// unexplainedGate gives the reasons for a failed gate that no failure already makes plain.
func (s *subject) unexplainedGate() []string {
	switch {
	case !s.gateFailed:
		return nil
	case slices.ContainsFunc(s.findings, finding.blocks):
		return slices.DeleteFunc(slices.Clone(s.gateReasons), func(reason string) bool {
			return strings.HasPrefix(reason, verdict.NotChecked) ||
				slices.ContainsFunc(s.findings, func(f finding) bool { return f.blocks() && f.isCitedBy(reason) })
		})
	case len(s.gateReasons) == 0:
		return []string{"no reason was recorded"}
	}
	return s.gateReasons
}

// gate is skipped for a server that the gate let by unchecked.
func (s *subject) gate() record.Status {
	switch {
	case s.gateFailed:
		return record.StatusFail
	case s.whyUnchecked() != "":
		return record.StatusSkipped
	}
	return record.StatusPass
}
