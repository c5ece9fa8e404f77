package score

import (
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/baseline"
	"mcplumb/pkg/score/internal/rules"
)

// maxProblems is more than are shown, and keeps memory flat on a wrong file.
const maxProblems = 100

// listClient is the client of a list of URLs, which no model is given as a whole.
const listClient = "list"

// totals adds up the scored records.
type totals struct {
	// counted has what the summary merely counts.
	counted    record.Summary
	changes    record.ChangeCounts
	costs      verdict.Costs
	gateFailed bool
	// active counts the enabled servers, and configs the files that are no list of URLs.
	active, configs int
	postponed       []outcome
	problems        []error
	decided         decidedDirectories
}

func (t *totals) add(o outcome) {
	if o.problem != nil && len(t.problems) < maxProblems {
		t.problems = append(t.problems, o.problem)
	}
	if o.score == nil {
		return
	}
	t.gateFailed = t.gateFailed || o.score.Gate != record.StatusPass
	t.decided.add(o.score)
	if o.server != nil {
		t.addServer(o)
	} else {
		t.addSource(o)
	}
	t.counted.Findings.Resolved += len(o.score.Resolved)
	for i := range o.score.Findings {
		f := &o.score.Findings[i]
		verdict.CountFinding(&t.counted.Findings, f.Severity, f.Baseline, f.Suppression)
		if rules.Security(f) {
			verdict.CountTrust(&t.counted, f)
		}
	}
}

func (t *totals) addSource(o outcome) {
	verdict.CountSource(&t.counted, o.score.Status)
	if o.source.Client != listClient {
		t.configs++
	}
	if o.source.IsPackage() {
		t.counted.Packages++
	}
}

func (t *totals) addServer(o outcome) {
	verdict.CountServer(&t.counted, o.score.Status, o.score.Scorecard)
	verdict.CountGaps(&t.counted, o.score.Gaps)
	verdict.CountClients(&t.counted, o.score.Clients)
	verdict.CountChanges(&t.changes, o.score.Drift)
	if o.compared {
		t.changes.Compared++
	}
	if !o.server.Plan.Active() {
		return
	}
	t.active++
	if source, probe := o.server.Source, o.server.Probe; source != nil && source.Client != listClient && probe != nil {
		cost := record.ConfigCost{Path: source.Path, Scope: source.Scope, Servers: 1, Tools: probe.ModelTools()}
		if probe.Summary != nil {
			cost.Tokens = probe.Summary.Tokens
		}
		if probe.Summary == nil || probe.Tools == nil {
			cost.Unlisted = 1
		}
		t.costs.Add(cost)
	}
}

// onlyPackages reports whether packages were audited, and have no server to check.
func (t *totals) onlyPackages(end record.End) bool {
	return t.counted.Packages > 0 && t.active == 0 && !end.Filtered
}

// summarize gives the verdict on a stream. inputErr is why the input cannot be trusted, if so.
func (j *judge) summarize(t *totals, end record.End, inputErr error) *record.Summary {
	whole := end.Complete && !end.Partial
	summary := &t.counted
	summary.Status = summary.Status.Worst(record.StatusSkipped)
	if t.onlyPackages(end) {
		summary.Status = summary.Status.Worst(record.StatusPass)
	}
	if !end.Complete {
		verdict.WithholdPass(summary)
	}
	summary.PlanOnly = j.opts.PlanOnly
	summary.Policy = j.policy.Identity
	summary.Notices = j.policy.Notices(j.today, whole)
	summary.Configs = t.costs.Sorted()
	if t.configs > 0 && end.Complete {
		verdict.SetTrustScore(summary)
	} else {
		summary.TrustReasons = nil
	}
	// The clock stays out of a summary that does not depend on it.
	if j.opts.Now != "" || len(j.policy.Suppressions) > 0 {
		summary.Now = j.today
	}
	if j.baseline != nil {
		summary.Baseline, summary.Changes = j.baseline.Digest, &t.changes
		if whole {
			summary.Drift = j.baseline.Gone()
			verdict.CountChanges(&t.changes, summary.Drift)
		}
	}
	for _, reason := range j.streamReasons(t, end, inputErr) {
		summary.GateReasons = append(summary.GateReasons, reason.Text)
	}
	summary.Gate = record.StatusPass
	if t.gateFailed || len(summary.GateReasons) > 0 {
		summary.Gate = record.StatusFail
	}
	return summary
}

// streamReasons are the reasons against the gate that belong to no single record.
func (j *judge) streamReasons(t *totals, end record.End, inputErr error) []verdict.Reason {
	var reasons []verdict.Reason
	emptyShard := t.active == 0 && end.Shards != nil
	switch {
	case inputErr != nil:
		reasons = append(reasons, verdict.Because(record.GateIncomplete, inputErr.Error()))
	case t.active == 0 && !emptyShard && !t.onlyPackages(end) && !j.opts.PlanOnly && !j.opts.AllowEmpty:
		reasons = append(reasons, verdict.NoServer)
	}
	if !emptyShard {
		reasons = append(reasons, t.decided.reasons(j.directories)...)
	}
	if j.opts.RequireWhole && end.Partial {
		reasons = append(reasons, verdict.NotWhole)
	}
	if j.opts.RequireCoverage && j.opts.PlanOnly {
		reasons = append(reasons, verdict.OnlyPlanned)
	}
	if j.opts.FailOnDrift != "" && t.changes.Compared == 0 && !emptyShard {
		reasons = append(reasons, verdict.NothingCompared)
	}
	return append(reasons, j.driftReasons(t.counted.Drift, baseline.NotCompared)...)
}
