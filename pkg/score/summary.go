package score

import (
	"mcplumb/pkg/internal/scorecard"
	"mcplumb/pkg/record"
)

// maxProblems is more than are shown, and keeps memory flat on a wrong file.
const maxProblems = 100

// totals adds up the scored records.
type totals struct {
	status     record.Status
	gateFailed bool
	active     int
	servers    record.Tally
	findings   record.Counts
	scorecard  *record.Scorecard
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
	t.countFindings(o.score)
	if o.active {
		t.active++
	}
	isServer := o.record.Kind == record.KindServer
	if isServer {
		t.countServer(o.score)
	}
	// A sound config file says nothing about its servers, so it cannot make the run a pass.
	if isServer || o.score.Status != record.StatusPass {
		t.status = t.status.Worst(o.score.Status)
	}
}

func (t *totals) countServer(score *record.Score) {
	t.servers.Total++
	switch score.Status {
	case record.StatusPass:
		t.servers.Pass++
	case record.StatusWarn:
		t.servers.Warn++
	case record.StatusFail:
		t.servers.Fail++
	default:
		t.servers.Skipped++
	}
	if score.Scorecard == nil {
		return
	}
	if t.scorecard == nil {
		t.scorecard = new(record.Scorecard)
	}
	scorecard.Merge(t.scorecard, score.Scorecard)
}

func (t *totals) countFindings(score *record.Score) {
	t.findings.Resolved += len(score.Resolved)
	for i := range score.Findings {
		f := &score.Findings[i]
		switch {
		case f.Suppression != nil:
			t.findings.Suppressed++
		case f.Severity == record.SeverityFail:
			t.findings.Fail++
		case f.Severity == record.SeverityWarn:
			t.findings.Warn++
		default:
			t.findings.Info++
		}
		switch f.Baseline {
		case record.NoveltyNew:
			t.findings.New++
		case record.NoveltyKnown:
			t.findings.Known++
		}
	}
}

// summarize gives the verdict on a stream. inputErr is why the input cannot be trusted, if so.
func (j *judge) summarize(t *totals, end record.End, inputErr error) *record.Summary {
	whole := end.Complete && !end.Partial
	summary := &record.Summary{
		Status:      t.status.Worst(record.StatusSkipped),
		Gate:        record.StatusPass,
		GateReasons: j.streamReasons(t, end, inputErr),
		PlanOnly:    j.opts.PlanOnly,
		Servers:     t.servers,
		Findings:    t.findings,
		Scorecard:   t.scorecard,
		Policy:      j.policy.identity,
		Notices:     j.policy.notices(j.today, whole),
	}
	if t.gateFailed || len(summary.GateReasons) > 0 {
		summary.Gate = record.StatusFail
	}
	if !end.Complete {
		withholdPass(&summary.Status)
		if summary.Scorecard != nil {
			withholdPass(&summary.Scorecard.Overall)
		}
	}
	// The clock stays out of a summary that does not depend on it.
	if j.opts.Now != "" || len(j.policy.suppressions) > 0 {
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

func withholdPass(status *record.Status) {
	if *status == record.StatusPass {
		*status = record.StatusSkipped
	}
}

// streamReasons are the reasons against the gate that belong to no single record.
func (j *judge) streamReasons(t *totals, end record.End, inputErr error) []string {
	var reasons []string
	switch {
	case inputErr != nil:
		reasons = append(reasons, inputErr.Error())
	case t.active == 0 && !j.opts.PlanOnly && !j.opts.AllowEmpty && end.Shards == nil:
		reasons = append(reasons, "no server was checked, as none is enabled and can be probed; pass --allow-empty if that is expected")
	}
	if j.opts.RequireWhole && end.Partial {
		reasons = append(reasons, "--require-whole: servers were filtered out, or shards are missing")
	}
	return reasons
}
