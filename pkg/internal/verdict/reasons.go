package verdict

import (
	"fmt"
	"slices"
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// Reason is one reason for a failed gate. Records hold it as this sentence, so
// a stored one is recognised by comparing it with the values declared here.
type Reason string

// The reasons that have no variable part.
const (
	NotProbed            Reason = "not checked: run probe first, or pass --plan-only"
	NotContacted         Reason = "not checked: the server was not contacted"
	NoHandshake          Reason = "not checked: no handshake was completed"
	CutShort             Reason = "not checked in full: a rate limit, the deadline or the request ceiling cut the checks short"
	OnlyPlanned          Reason = "--require-coverage: only the plan was checked"
	AuthorizationUntried Reason = "--require-authorization: a plan cannot show that the server refuses strangers"
	NothingCompared      Reason = "--fail-on-drift: no server was compared; both runs must list the tools of a server with the same config and name (see plan --name)"
	ToolsNotCompared     Reason = "--fail-on-drift: the baseline lists this server's tools, and this run does not"
	BadExpression        Reason = "an expression could not be evaluated"
	NoServer             Reason = "no server was checked, as none is enabled and can be probed; pass --allow-empty if that is expected"
	NotWhole             Reason = "--require-whole: servers were filtered out, or shards are missing"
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

// Uncovered is the reason of --require-coverage.
func Uncovered(gaps []record.Gap) Reason {
	words := make([]string, len(gaps))
	for i, gap := range gaps {
		words[i] = GapWords(gap)
	}
	return Reason("--require-coverage: the run did not check " + strings.Join(words, ", or "))
}

// UnfitClient is the reason of --require-client.
func UnfitClient(name record.ClientName, v record.ClientVerdict) Reason {
	return Reason(fmt.Sprintf("--require-client: %s is %s (%s)", name, v.Verdict, v.Reasons[0].Message))
}

// Drifted is the reason of --fail-on-drift.
func Drifted(counts record.ChangeCounts) Reason {
	if counts.Breaking > 0 {
		return Reason("--fail-on-drift: " + text.Plural(counts.Breaking, "breaking change") + " since the baseline")
	}
	return Reason("--fail-on-drift: " + text.Plural(counts.Compatible, "change") + " since the baseline")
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
