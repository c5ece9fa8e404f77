package verdict

import (
	"cmp"
	"slices"

	"mcplumb/pkg/record"
)

// The trust score of a run without a security finding, and what one finding costs.
const (
	fullTrust     = 100
	failurePoints = 35
	warningPoints = 10
)

// CountTrust adds one security finding to the reasons of the trust score. Advice and waived findings cost nothing.
func CountTrust(summary *record.Summary, f *record.Finding) {
	reason := record.TrustReason{ID: f.ID, Severity: f.Severity, Count: 1, Points: warningPoints}
	if f.Severity == record.SeverityFail {
		reason.Points = failurePoints
	}
	if f.Severity != record.SeverityInfo && f.Suppression == nil {
		addTrustReason(summary, reason)
	}
}

func addTrustReason(summary *record.Summary, more record.TrustReason) {
	for i := range summary.TrustReasons {
		if reason := &summary.TrustReasons[i]; reason.ID == more.ID && reason.Severity == more.Severity {
			reason.Count += more.Count
			reason.Points += more.Points
			return
		}
	}
	summary.TrustReasons = append(summary.TrustReasons, more)
}

// SetTrustScore works out the score from its reasons, and puts the costliest first.
func SetTrustScore(summary *record.Summary) {
	slices.SortFunc(summary.TrustReasons, func(a, b record.TrustReason) int {
		return cmp.Or(b.Points-a.Points, cmp.Compare(a.ID, b.ID), cmp.Compare(a.Severity, b.Severity))
	})
	score := fullTrust
	for _, reason := range summary.TrustReasons {
		score -= reason.Points
	}
	summary.TrustScore = new(max(0, score))
}

func addTrust(merged *record.Summary, s record.Summary) {
	if s.TrustScore == nil {
		return
	}
	for _, reason := range s.TrustReasons {
		addTrustReason(merged, reason)
	}
	SetTrustScore(merged)
}
