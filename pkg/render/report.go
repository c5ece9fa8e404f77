package render

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

// report is everything that the formats draw on, sorted.
type report struct {
	sources, servers []*subject
	// others are the records of further kinds, which only --query sees.
	others []*subject
	// run carries the gate reasons and the drift that belong to no single server.
	run   *subject
	spool *spool

	end record.End
	// summary is counted from the records, since the input may hold none or several.
	summary    record.Summary
	gateFailed bool
	unscored   bool
	// scored and visited say that score, and an acting stage, left their mark.
	scored, visited bool
	observed        time.Time
	// history has a point for each run, oldest first, when there are several.
	history []point
	// fault is why render must exit 2.
	fault error
}

func (r *report) conclude(summaries []record.Summary) {
	slices.SortFunc(r.servers, compareSubjects)
	slices.SortFunc(r.others, compareSubjects)
	slices.SortFunc(r.sources, compareSubjects)
	// Every shard repeats the config files.
	r.sources = slices.CompactFunc(r.sources, func(a, b *subject) bool { return a.sum == b.sum })
	r.summary.Status = record.StatusSkipped
	for _, s := range slices.Concat(r.sources, r.servers) {
		r.countIn(s)
	}
	r.mergeSummaries(summaries)
	r.summary.PlanOnly = r.summary.PlanOnly || len(summaries) == 0 && r.scored && !r.visited && !r.gateFailed

	r.run = &subject{name: "mcplumb", status: record.StatusSkipped, drift: r.summary.Drift, gateReasons: r.summary.GateReasons}
	shown := slices.ContainsFunc(r.subjects(), func(s *subject) bool { return s.gateFailed })
	if r.gateFailed && !shown && len(r.run.gateReasons) == 0 {
		r.run.gateReasons = []string{"the gate failed on records that are left out of this report"}
	}
	r.run.gateFailed = r.gateFailed && len(r.run.gateReasons) > 0
	r.summary.GateReasons = r.run.gateReasons
	r.summary.Gate = record.StatusFail
	if !r.gateFailed && r.fault == nil {
		r.summary.Gate = record.StatusPass
	}
	if !r.end.Complete || r.unscored {
		verdict.WithholdPass(&r.summary)
	}
	if r.scored || r.gateFailed {
		r.end.Summary = &r.summary
	}
}

func (r *report) countIn(s *subject) {
	r.scored, r.visited = r.scored || s.scored, r.visited || s.visited
	if s.observed.After(r.observed) {
		r.observed = s.observed
	}
	countFindings(&r.summary.Findings, s)
	if s.plan != nil {
		verdict.CountServer(&r.summary, s.status, s.scorecard)
	} else {
		verdict.CountSource(&r.summary, s.status)
	}
}

func countFindings(counts *record.Counts, s *subject) {
	counts.Resolved += len(s.resolved)
	for _, f := range s.findings {
		verdict.CountFinding(counts, f.severity, f.baseline, f.suppression)
	}
}

// mergeSummaries takes over what the records themselves cannot tell.
func (r *report) mergeSummaries(summaries []record.Summary) {
	all := verdict.MergeSummaries(summaries)
	if all == nil {
		return
	}
	r.scored = true
	r.summary.PlanOnly, r.summary.Now, r.summary.Policy, r.summary.Baseline = all.PlanOnly, all.Now, all.Policy, all.Baseline
	r.summary.GateReasons, r.summary.Notices = sortedSet(all.GateReasons), sortedSet(all.Notices)
	r.summary.Drift = slices.SortedFunc(slices.Values(all.Drift), func(a, b record.Drift) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Server, b.Server),
			strings.Compare(a.Subject, b.Subject), strings.Compare(a.Message, b.Message))
	})
}

func sortedSet(items []string) []string {
	slices.Sort(items)
	return slices.Compact(items)
}

// subjects lists the run, the config files and the servers.
func (r *report) subjects() []*subject {
	return slices.Concat([]*subject{r.run}, r.sources, r.servers)
}

// countServers counts the servers for which test holds.
func (r *report) countServers(test func(*subject) bool) int {
	n := 0
	for _, s := range r.servers {
		if test(s) {
			n++
		}
	}
	return n
}

// provenance says what was checked, when, and under which policy.
func (r *report) provenance() string {
	var levels, parts []string
	for _, s := range r.servers {
		if s.plan.Checks != "" && !slices.Contains(levels, string(s.plan.Checks)) {
			levels = append(levels, string(s.plan.Checks))
		}
	}
	if len(levels) > 0 {
		parts = append(parts, "checks: "+strings.Join(sortedSet(levels), " and "))
	}
	if !r.observed.IsZero() {
		parts = append(parts, "observed "+timestamp(r.observed))
	}
	if r.summary.Policy != nil {
		parts = append(parts, "policy "+r.summary.Policy.Name)
	}
	if r.summary.Baseline != "" {
		parts = append(parts, "compared with a baseline")
	}
	return strings.Join(parts, ", ")
}
