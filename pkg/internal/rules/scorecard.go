package rules

import "mcplumb/pkg/record"

func contacted(s *record.Server) bool { return s.Probe != nil && s.Probe.Refusal == nil }

func checked(s *record.Server) bool { return s.Probe.Connected() }

func scorecard(*record.Server, []match, []match) *record.Scorecard {
	return &record.Scorecard{Overall: record.StatusSkipped}
}
