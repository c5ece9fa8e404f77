package score

import (
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

// maxProblems is more than are shown, and keeps memory flat on a wrong file.
const maxProblems = 100

// totals adds up the scored records.
type totals struct {
	// counted has the status, the counts and the scorecard.
	counted    record.Summary
	gateFailed bool
	active     int
	problems   []error
}

func (t *totals) add(o outcome) {
	if o.problem != nil && len(t.problems) < maxProblems {
		t.problems = append(t.problems, o.problem)
	}
	if o.score == nil {
		return
	}
	t.gateFailed = t.gateFailed || o.score.Gate != record.StatusPass
	if o.active {
		t.active++
	}
	if o.record.Kind == record.KindServer {
		verdict.CountServer(&t.counted, o.score.Status, o.score.Scorecard)
	} else {
		verdict.CountSource(&t.counted, o.score.Status)
	}
	t.counted.Findings.Resolved += len(o.score.Resolved)
	for i := range o.score.Findings {
		f := &o.score.Findings[i]
		verdict.CountFinding(&t.counted.Findings, f.Severity, f.Baseline, f.Suppression)
	}
}

// summarize gives the verdict on a stream. inputErr is why the input cannot be trusted, if so.
func (j *judge) summarize(t *totals, end record.End, inputErr error) *record.Summary {
	whole := end.Complete && !end.Partial
	summary := &t.counted
	summary.Status = summary.Status.Worst(record.StatusSkipped)
	summary.Gate = record.StatusPass
	summary.GateReasons = j.streamReasons(t, end, inputErr)
	summary.PlanOnly = j.opts.PlanOnly
	summary.Policy = j.policy.Identity
	summary.Notices = j.policy.Notices(j.today, whole)
	if t.gateFailed || len(summary.GateReasons) > 0 {
		summary.Gate = record.StatusFail
	}
	if !end.Complete {
		verdict.WithholdPass(summary)
	}
	// The clock stays out of a summary that does not depend on it.
	if j.opts.Now != "" || len(j.policy.Suppressions) > 0 {
		summary.Now = j.today
	}
	if j.baseline != nil {
		summary.Baseline = j.baseline.digest
		if whole {
			summary.Drift = j.baseline.goneServers()
		}
	}
	return summary
}

// streamReasons are the reasons against the gate that belong to no single record.
func (j *judge) streamReasons(t *totals, end record.End, inputErr error) []string {
	var reasons []string
	switch {
	case inputErr != nil:
		reasons = append(reasons, inputErr.Error())
	case t.active == 0 && !j.opts.PlanOnly && !j.opts.AllowEmpty && end.Shards == nil:
		reasons = append(reasons, string(verdict.NoServer))
	}
	if j.opts.RequireWhole && end.Partial {
		reasons = append(reasons, string(verdict.NotWhole))
	}
	return reasons
}
