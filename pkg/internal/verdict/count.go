package verdict

import (
	"slices"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

var severities = []record.Severity{record.SeverityInfo, record.SeverityWarn, record.SeverityFail}

// Weight orders the severities, and is zero for anything else.
func Weight(severity record.Severity) int { return 1 + slices.Index(severities, severity) }

// WorstFirst orders findings by severity.
func WorstFirst(a, b record.Finding) int { return Weight(b.Severity) - Weight(a.Severity) }

// CountServer adds one server to a summary. Its scorecard may be nil.
func CountServer(summary *record.Summary, status record.Status, card *record.Scorecard) {
	summary.Status = summary.Status.Worst(status)
	tally := &summary.Servers
	tally.Total++
	switch status {
	case record.StatusPass:
		tally.Pass++
	case record.StatusWarn:
		tally.Warn++
	case record.StatusFail:
		tally.Fail++
	default:
		tally.Skipped++
	}
	addScorecard(summary, card)
}

// CountSource adds one config file. A sound file says nothing about its
// servers, so it cannot make the run a pass.
func CountSource(summary *record.Summary, status record.Status) {
	if status != record.StatusPass {
		summary.Status = summary.Status.Worst(status)
	}
}

// CountClients adds one server's verdicts.
func CountClients(summary *record.Summary, verdicts map[record.ClientName]record.ClientVerdict) {
	for name, v := range verdicts {
		var one record.ClientTally
		switch v.Verdict {
		case record.FitWorks:
			one.Works++
		case record.FitDegraded:
			one.Degraded++
		case record.FitBlocked:
			one.Blocked++
		default:
			one.Unknown++
		}
		addClient(summary, name, one)
	}
}

func addClient(summary *record.Summary, name record.ClientName, more record.ClientTally) {
	if summary.Clients == nil {
		summary.Clients = map[record.ClientName]record.ClientTally{}
	}
	tally := summary.Clients[name]
	tally.Works += more.Works
	tally.Degraded += more.Degraded
	tally.Blocked += more.Blocked
	tally.Unknown += more.Unknown
	summary.Clients[name] = tally
}

// CountChanges adds one server's drift, or the summary's.
func CountChanges(counts *record.ChangeCounts, drift []record.Drift) {
	for _, d := range drift {
		if d.Breaks() {
			counts.Breaking++
		} else {
			counts.Compatible++
		}
	}
}

// CountFinding adds one finding that is still there.
func CountFinding(counts *record.Counts, severity record.Severity, novelty record.Novelty, suppression *record.Suppression) {
	switch {
	case suppression != nil:
		counts.Suppressed++
	case severity == record.SeverityFail:
		counts.Fail++
	case severity == record.SeverityWarn:
		counts.Warn++
	default:
		counts.Info++
	}
	switch novelty {
	case record.NoveltyNew:
		counts.New++
	case record.NoveltyKnown:
		counts.Known++
	}
}

// addScorecard makes each part of the summary's scorecard the worse of itself and the same part of other.
func addScorecard(summary *record.Summary, other *record.Scorecard) {
	if other == nil {
		return
	}
	if summary.Scorecard == nil {
		summary.Scorecard = new(record.Scorecard)
	}
	c := summary.Scorecard
	c.Overall = c.Overall.Worst(other.Overall)
	if c.Session == "" || other.Session == record.SessionInvalid || c.Session == record.SessionAbsent && other.Session != "" {
		c.Session = other.Session
	}
	if other.Reliability != nil {
		if c.Reliability == nil {
			c.Reliability = new(record.Reliability)
		}
		c.Reliability.Overall = c.Reliability.Overall.Worst(other.Reliability.Overall)
	}
	for _, part := range spec.Parts {
		if status := part.Status(other); status != "" {
			part.Set(c, part.Status(c).Worst(status))
		}
	}
}

// WithholdPass turns a pass into skipped, for a stream in which servers are missing.
func WithholdPass(summary *record.Summary) {
	if summary.Status == record.StatusPass {
		summary.Status = record.StatusSkipped
	}
	if card := summary.Scorecard; card != nil && card.Overall == record.StatusPass {
		card.Overall = record.StatusSkipped
	}
}
