package verdict

import (
	"cmp"
	"slices"
	"strings"

	"mcplumb/pkg/record"
)

// MergeSummaries makes one summary of those of several runs, such as shards
// that were scored apart. It is nil when there is none.
func MergeSummaries(summaries []record.Summary) *record.Summary {
	if len(summaries) == 0 {
		return nil
	}
	first := summaries[0]
	merged := &record.Summary{Gate: record.StatusPass, Now: first.Now, Policy: first.Policy, Baseline: first.Baseline}
	var costs Costs
	for _, s := range summaries {
		merged.Status = merged.Status.Worst(s.Status)
		if s.Gate != record.StatusPass {
			merged.Gate = record.StatusFail
		}
		merged.PlanOnly = merged.PlanOnly || s.PlanOnly
		merged.GateReasons = append(merged.GateReasons, s.GateReasons...)
		merged.Notices = append(merged.Notices, s.Notices...)
		merged.Drift = append(merged.Drift, s.Drift...)
		addCounts(merged, s)
		keepShared(merged, s)
		addScorecard(merged, s.Scorecard)
		addTallies(merged, s)
		addTrust(merged, s)
		costs.Add(s.Configs...)
	}
	merged.GateReasons = Distinct(merged.GateReasons, strings.Clone)
	merged.Notices = Distinct(merged.Notices, strings.Clone)
	merged.Drift = Distinct(merged.Drift, func(d record.Drift) string { return d.Server + d.Message })
	merged.Configs = costs.Sorted()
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

func addTallies(merged *record.Summary, s record.Summary) {
	merged.Packages += s.Packages
	for gap, servers := range s.Gaps {
		addGap(merged, gap, servers)
	}
	for name, tally := range s.Clients {
		addClient(merged, name, tally)
	}
	if s.Changes != nil {
		merged.Changes = cmp.Or(merged.Changes, new(record.ChangeCounts))
		merged.Changes.Compared += s.Changes.Compared
		merged.Changes.Breaking += s.Changes.Breaking
		merged.Changes.Compatible += s.Changes.Compatible
	}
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

// Distinct keeps the first of the items that share a key.
func Distinct[T any](list []T, key func(T) string) []T {
	seen := make(map[string]bool, len(list))
	return slices.DeleteFunc(list, func(item T) bool {
		repeated := seen[key(item)]
		seen[key(item)] = true
		return repeated
	})
}
