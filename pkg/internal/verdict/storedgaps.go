package verdict

import "mcplumb/pkg/record"

// StoredGaps returns the gaps that score recorded, which outlive facts that jq
// cut away. A score without client verdicts predates gaps, so its facts decide.
func StoredGaps(s *record.Server) []record.Gap {
	if s.Score != nil && (s.Score.Clients != nil || s.Score.Gaps != nil) {
		return s.Score.Gaps
	}
	return Gaps(s)
}
