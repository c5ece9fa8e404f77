package sign

import (
	"slices"

	"mcplumb/pkg/internal/scorecard"
	"mcplumb/pkg/record"
)

// mergeSummaries makes one summary of those of several runs, such as shards
// that were scored apart. It is nil when there is none.
func mergeSummaries(summaries []record.Summary) *record.Summary {
	if len(summaries) == 0 {
		return nil
	}
	first := summaries[0]
	merged := &record.Summary{Gate: record.StatusPass, Now: first.Now, Policy: first.Policy, Baseline: first.Baseline}
	for _, s := range summaries {
		merged.Status = merged.Status.Worst(s.Status)
		if s.Gate != record.StatusPass {
			merged.Gate = record.StatusFail
		}
		merged.PlanOnly = merged.PlanOnly || s.PlanOnly
		merged.GateReasons = union(merged.GateReasons, s.GateReasons)
		merged.Notices = union(merged.Notices, s.Notices)
		merged.Drift = union(merged.Drift, s.Drift)
		addCounts(merged, s)
		keepShared(merged, s)
		if s.Scorecard != nil {
			if merged.Scorecard == nil {
				merged.Scorecard = new(record.Scorecard)
			}
			scorecard.Merge(merged.Scorecard, s.Scorecard)
		}
	}
	return merged
}

func addCounts(merged *record.Summary, s record.Summary) {
	merged.Servers.Total += s.Servers.Total
	merged.Servers.Pass += s.Servers.Pass
	merged.Servers.Warn += s.Servers.Warn
	merged.Servers.Fail += s.Servers.Fail
	merged.Servers.Skipped += s.Servers.Skipped
	merged.Findings.Fail += s.Findings.Fail
	merged.Findings.Warn += s.Findings.Warn
	merged.Findings.Info += s.Findings.Info
	merged.Findings.Suppressed += s.Findings.Suppressed
	merged.Findings.New += s.Findings.New
	merged.Findings.Known += s.Findings.Known
	merged.Findings.Resolved += s.Findings.Resolved
}

// keepShared drops a setting that not every run had.
func keepShared(merged *record.Summary, s record.Summary) {
	if merged.Now != s.Now {
		merged.Now = ""
	}
	if merged.Baseline != s.Baseline {
		merged.Baseline = ""
	}
	if merged.Policy != nil && (s.Policy == nil || *merged.Policy != *s.Policy) {
		merged.Policy = nil
	}
}

func union[T comparable](list, more []T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
