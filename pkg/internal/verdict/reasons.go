package verdict

import (
	"slices"

	"mcplumb/pkg/record"
)

// Reason is one reason for a failed gate. Records hold it as this sentence, so
// a stored one is recognised by comparing it with the values declared here.
type Reason string

// The reasons that have no variable part.
const (
	NotProbed     Reason = "not checked: run probe first, or pass --plan-only"
	NotContacted  Reason = "not checked: the server was not contacted"
	NoHandshake   Reason = "not checked: no handshake was completed"
	BadExpression Reason = "an expression could not be evaluated"
	NoServer      Reason = "no server was checked, as none is enabled and can be probed; pass --allow-empty if that is expected"
	NotWhole      Reason = "--require-whole: servers were filtered out, or shards are missing"
)

// ForFinding is the reason that a finding gives. A known one counts only if it prevents probing.
func ForFinding(ruleID string, severity record.Severity, novelty record.Novelty) Reason {
	reason := Reason(string(severity) + " finding " + ruleID)
	switch novelty {
	case record.NoveltyNew:
		return "new " + reason
	case record.NoveltyKnown:
		return reason + " prevents probing, so the baseline does not waive it"
	}
	return reason
}

// Unreliable is the reason of --require-remote-reliability.
func Unreliable(status record.Status) Reason {
	return "--require-remote-reliability: reliability is " + Reason(status)
}

// FalseExpression is the reason of --gate.
func FalseExpression(source string) Reason { return "--gate is false: " + Reason(source) }

// Unchecked reports whether the reason is that no stage got through to the server.
func (r Reason) Unchecked() bool { return r == NotProbed || r == NotContacted || r == NoHandshake }

// Cites reports whether the reason is about a finding of this rule and novelty.
func (r Reason) Cites(ruleID string, novelty record.Novelty) bool {
	for _, severity := range severities {
		if r == ForFinding(ruleID, severity, novelty) {
			return true
		}
	}
	return false
}

// Fail fails a score's gate for each of the reasons that it does not have yet.
func Fail(score *record.Score, reasons ...Reason) {
	for _, reason := range reasons {
		score.Gate = record.StatusFail
		if !slices.Contains(score.GateReasons, string(reason)) {
			score.GateReasons = append(score.GateReasons, string(reason))
		}
	}
}
