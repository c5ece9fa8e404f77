package verdict

import (
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// StoredGaps returns the gaps that score recorded, which outlive facts that jq
// cut away. A score without client verdicts predates gaps, so its facts decide.
func StoredGaps(s *record.Server) []record.Gap {
	if s.Score != nil && (s.Score.Clients != nil || s.Score.Gaps != nil) {
		return s.Score.Gaps
	}
	return Gaps(s)
}

var storedFinding = text.Pattern(`^(new )?\w+ finding (\S+)( prevents probing)?`)

// StoredReasons returns the reasons that score recorded. An older score has only their sentences, which give the causes.
func StoredReasons(score *record.Score) (reasons []Reason) {
	for i, sentence := range score.GateReasons {
		var cause record.GateCause
		if len(score.GateCauses) == len(score.GateReasons) {
			cause = score.GateCauses[i]
		} else if strings.HasPrefix(sentence, "not checked: ") {
			cause.Kind = record.GateUnchecked
		} else if m := storedFinding().FindStringSubmatch(sentence); m != nil {
			cause = record.GateCause{Kind: record.GateFinding, Rule: m[2]}
			if m[1] != "" {
				cause.Baseline = record.NoveltyNew
			} else if m[3] != "" {
				cause.Baseline = record.NoveltyKnown
			}
		}
		reasons = append(reasons, Reason{cause, sentence})
	}
	return reasons
}
