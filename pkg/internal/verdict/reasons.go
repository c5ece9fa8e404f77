package verdict

import (
	"strings"

	"mcplumb/pkg/record"
)

// A gate's reasons are sentences. Both the code that words them and the code
// that recognises them are here, since stored streams hold them as they are.
const (
	// NotChecked starts the reason of a server that no stage got through to.
	NotChecked = "not checked:"
	newPrefix  = "new "
)

// FindingReason words the reason that a finding gives against the gate.
func FindingReason(f *record.Finding) string {
	reason := string(f.Severity) + " " + citation(f.ID)
	switch f.Baseline {
	case record.NoveltyNew:
		return newPrefix + reason
	case record.NoveltyKnown:
		return reason + " prevents probing, so the baseline does not waive it"
	}
	return reason
}

// Cites reports whether a reason is about a finding of this rule. One about new findings spares a known one.
func Cites(reason, ruleID string, novelty record.Novelty) bool {
	spared := novelty == record.NoveltyKnown && strings.HasPrefix(reason, newPrefix)
	return !spared && strings.Contains(reason+" ", citation(ruleID)+" ")
}

func citation(ruleID string) string { return "finding " + ruleID }
