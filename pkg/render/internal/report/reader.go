package report

import (
	"cmp"
	"slices"

	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

// FewServers is how many servers a report shows in detail. More make a fleet.
const FewServers = 3

// reader reduces records to subjects.
type reader struct {
	pool    pool
	brief   bool
	servers int
}

func (r *reader) newSubject(rec *record.Record) (*Subject, error) {
	s := &Subject{Status: record.StatusSkipped}
	switch rec.Kind {
	case record.KindServer:
		server, err := rec.Server()
		if err != nil {
			return nil, err
		}
		r.readServer(s, server)
	case record.KindSource:
		source, err := rec.Source()
		if err != nil {
			return nil, err
		}
		s.Name, s.Source = source.Path, record.Location{Path: source.Path, Client: source.Client, Origin: source.Origin}
		s.Digest, s.Problems, s.Package = source.Digest, source.Problems, source.IsPackage()
		r.readScore(s, source.Score)
	}
	return s, nil
}

func (r *reader) readServer(s *Subject, server *record.Server) {
	r.servers++
	s.Name = cmp.Or(server.Name, "(unnamed)")
	if server.Source != nil {
		s.Source = *server.Source
	}
	s.Columns = intern(r.pool, server.Columns)
	r.readFacts(s, server)
	r.readScore(s, server.Score)
	s.Runs = runLines(server.Probe, server.Score)
	s.Gaps = intern(r.pool, verdict.StoredGaps(server))
	if !s.contacted && s.Scorecard != nil && s.Scorecard.Initialize == record.StatusPass {
		s.Visited, s.contacted = true, true // jq has cut the facts away
		s.Gaps = slices.DeleteFunc(slices.Clone(s.Gaps), func(gap record.Gap) bool { return gap == record.GapProbe })
	}
	if s.Status == record.StatusPass && !s.contacted {
		s.Status = record.StatusSkipped
	}
	plan := server.Plan
	s.url, s.Digest = plan.URL, plan.Digest
	plan.URL, plan.Digest = "", ""
	s.Plan = intern(r.pool, &plan)
}

func (r *reader) readFacts(s *Subject, server *record.Server) {
	if probe := server.Probe; probe != nil {
		s.addVisit(probe.Visit)
		s.addProbe(probe)
		s.ListMillis = listTimes(probe)
		s.Catalog = intern(r.pool, newCatalog(probe, !r.brief))
		s.Revisions = intern(r.pool, newRevisions(probe))
	}
	if server.Stream != nil {
		s.addVisit(server.Stream.Visit)
		s.addStream(server.Stream)
	}
	s.Calls, s.Use = newCalls(server), verdict.CountTools(server)
	if r.brief && r.servers > FewServers {
		s.Connection, s.Steps = nil, nil
	}
}

func (s *Subject) addVisit(visit record.Visit) {
	s.Visited = true
	s.contacted = s.contacted || visit.Refusal == nil
	if visit.ObservedAt.After(s.Observed) {
		s.Observed = visit.ObservedAt.UTC()
	}
	s.StartMillis = max(s.StartMillis, visit.StartMillis)
	if visit.Retries != nil {
		s.Retries += count(visit.Retries.Attempts, func(a record.Attempt) bool { return !a.Starting })
	}
}

func (r *reader) readScore(s *Subject, score *record.Score) {
	if score == nil {
		return
	}
	s.Scored, s.GateFailed = true, score.Gate != record.StatusPass
	s.Status = KnownStatus(score.Status)
	if s.Status == record.StatusUnsupported {
		s.Status = record.StatusSkipped
	}
	s.gateReasons = intern(r.pool, verdict.StoredReasons(score))
	s.Scorecard = intern(r.pool, score.Scorecard)
	s.Clients = intern(r.pool, newClients(score.Clients))
	s.listings, s.unexamined, s.widgetLine = intern(r.pool, score.Listings), score.Unexamined, widgetLine(score.Clients)
	s.drift = intern(r.pool, score.Drift)
	s.Findings, s.Resolved = r.findings(score.Findings), r.findings(score.Resolved)
	for i := range s.Findings {
		f := &s.Findings[i]
		f.cited = s.GateFailed && f.Suppression == nil && slices.ContainsFunc(s.gateReasons, f.isCitedBy)
	}
}
