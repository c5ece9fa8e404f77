// Package report holds what a report says, whatever its format: the records,
// reduced to what is shown, then sorted and counted.
package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"mcplumb/pkg/internal/spool"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
)

// Report is everything that the formats draw on, sorted.
type Report struct {
	Sources, Servers []*Subject
	// Others are the records of further kinds, which only --query sees.
	Others []*Subject
	// Run carries the gate reasons and the drift that belong to no single server.
	Run   *Subject
	spool *spool.Spool

	End record.End
	// Summary is counted from the records, since the input may hold none or several.
	Summary    record.Summary
	GateFailed bool
	unscored   bool
	// Scored and Visited say that the records passed through score, and through probe or sse-observe.
	Scored, Visited bool
	Observed        time.Time
	// History has a point for each run, oldest first, when there are several.
	History []PastRun
	// Fault is why render must exit 2.
	Fault error
}

func (r *Report) summarize(summaries []record.Summary) {
	slices.SortFunc(r.Servers, CompareSubjects)
	slices.SortFunc(r.Others, CompareSubjects)
	slices.SortFunc(r.Sources, CompareSubjects)
	// Every shard repeats the config files.
	r.Sources = slices.CompactFunc(r.Sources, func(a, b *Subject) bool { return a.sum == b.sum })
	r.Summary.Status = record.StatusSkipped
	for _, s := range slices.Concat(r.Sources, r.Servers) {
		r.addToSummary(s)
	}
	r.mergeSummaries(summaries)
	r.Summary.PlanOnly = r.Summary.PlanOnly || len(summaries) == 0 && r.Scored && !r.Visited && !r.GateFailed

	r.Run = &Subject{Name: "mcplumb", Status: record.StatusSkipped, drift: r.Summary.Drift}
	shown := slices.ContainsFunc(r.Subjects(), func(s *Subject) bool { return s.GateFailed })
	if r.GateFailed && !shown && len(r.Summary.GateReasons) == 0 {
		r.Summary.GateReasons = []string{"the gate failed on records that are left out of this report"}
	}
	r.Run.gateReasons = verdict.StoredReasons(&record.Score{GateReasons: r.Summary.GateReasons})
	r.Run.GateFailed = r.GateFailed && len(r.Run.gateReasons) > 0
	r.Summary.Gate = record.StatusFail
	if !r.GateFailed && r.Fault == nil {
		r.Summary.Gate = record.StatusPass
	}
	if !r.End.Complete || r.unscored {
		verdict.WithholdPass(&r.Summary)
	}
	if r.Scored || r.GateFailed {
		r.End.Summary = &r.Summary
	}
}

func (r *Report) addToSummary(s *Subject) {
	r.Scored, r.Visited = r.Scored || s.Scored, r.Visited || s.Visited
	if s.Observed.After(r.Observed) {
		r.Observed = s.Observed
	}
	countFindings(&r.Summary.Findings, s)
	if s.Plan != nil {
		verdict.CountServer(&r.Summary, s.Status, s.Scorecard)
		verdict.CountGaps(&r.Summary, s.Gaps)
		for _, c := range s.Clients {
			verdict.CountClients(&r.Summary, map[record.ClientName]record.ClientVerdict{c.Name: {Verdict: c.Fit}})
		}
		return
	}
	verdict.CountSource(&r.Summary, s.Status)
	if s.Package {
		r.Summary.Packages++
		if len(r.Servers) == 0 { // packages without servers are judged by themselves
			r.Summary.Status = r.Summary.Status.Worst(s.Status)
		}
	}
}

// Counts totals the subject's own findings.
func (s *Subject) Counts() (counts record.Counts) {
	countFindings(&counts, s)
	return counts
}

func countFindings(counts *record.Counts, s *Subject) {
	counts.Resolved += len(s.Resolved)
	for _, f := range s.Findings {
		verdict.CountFinding(counts, f.Severity, f.Baseline, f.Suppression)
	}
}

// mergeSummaries takes over what the records themselves cannot tell.
func (r *Report) mergeSummaries(summaries []record.Summary) {
	all := verdict.MergeSummaries(summaries)
	if all == nil {
		return
	}
	r.Scored = true
	r.Summary.PlanOnly, r.Summary.Now, r.Summary.Policy, r.Summary.Baseline = all.PlanOnly, all.Now, all.Policy, all.Baseline
	r.Summary.Changes, r.Summary.Configs = all.Changes, all.Configs
	r.Summary.TrustScore, r.Summary.TrustReasons = all.TrustScore, all.TrustReasons
	r.Summary.GateReasons, r.Summary.Notices = SortedSet(all.GateReasons), SortedSet(all.Notices)
	r.Summary.Drift = slices.SortedFunc(slices.Values(all.Drift), func(a, b record.Drift) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Server, b.Server),
			strings.Compare(a.Subject, b.Subject), strings.Compare(a.Message, b.Message))
	})
}

// Subjects lists the run, the config files and the servers.
func (r *Report) Subjects() []*Subject {
	return slices.Concat([]*Subject{r.Run}, r.Sources, r.Servers)
}

// Provenance says what was checked, when, and under which policy.
func (r *Report) Provenance() string {
	var levels, parts []string
	for _, s := range r.Servers {
		levels = append(levels, string(s.Plan.Checks))
	}
	if named := phrase.Join(SortedSet(levels), " and "); named != "" {
		parts = append(parts, "checks: "+named)
	}
	if !r.Observed.IsZero() {
		parts = append(parts, "observed "+phrase.Timestamp(r.Observed))
	}
	if r.Summary.Policy != nil {
		parts = append(parts, "policy "+r.Summary.Policy.Name)
	}
	if r.Summary.Baseline != "" {
		parts = append(parts, "compared with a baseline")
	}
	return strings.Join(parts, ", ")
}
