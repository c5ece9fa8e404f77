package verdict

import (
	"fmt"
	"slices"
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// Reason is one reason for a failed gate: its cause, and a sentence for people.
type Reason struct {
	record.GateCause
	Text string
}

// Because makes a reason that is about no finding.
func Because(kind record.GateKind, text string) Reason {
	return Reason{record.GateCause{Kind: kind}, text}
}

// The reasons that have no variable part.
var (
	NotProbed            = Because(record.GateUnchecked, "not checked: run probe first, or pass --plan-only")
	NotContacted         = Because(record.GateUnchecked, "not checked: the server was not contacted")
	NoHandshake          = Because(record.GateUnchecked, "not checked: no handshake was completed")
	CutShort             = Because(record.GateIncomplete, "not checked in full: a rate limit, the deadline or the request ceiling cut the checks short")
	OnlyPlanned          = Because(record.GateRequirement, "--require-coverage: only the plan was checked")
	AuthorizationUntried = Because(record.GateRequirement, "--require-authorization: a plan cannot show that the server refuses strangers")
	NothingCompared      = Because(record.GateDrift, "--fail-on-drift: no server was compared; both runs must list the tools of a server with the same config and name (see plan --name)")
	ToolsNotCompared     = Because(record.GateDrift, "--fail-on-drift: the baseline lists this server's tools, and this run does not")
	BadExpression        = Because(record.GateExpression, "an expression could not be evaluated")
	NoServer             = Because(record.GateIncomplete, "no server was checked, as none is enabled and can be probed; pass --allow-empty if that is expected")
	NotWhole             = Because(record.GateRequirement, "--require-whole: servers were filtered out, or shards are missing")
)

// ForFinding is the reason that a finding gives. A known one counts only if it prevents probing.
func ForFinding(ruleID string, severity record.Severity, novelty record.Novelty) Reason {
	words := string(severity) + " finding " + ruleID
	switch novelty {
	case record.NoveltyNew:
		words = "new " + words
	case record.NoveltyKnown:
		words += " prevents probing, so the baseline does not waive it"
	}
	return Reason{record.GateCause{Kind: record.GateFinding, Rule: ruleID, Baseline: novelty}, words}
}

// Unreliable is the reason of --require-remote-reliability.
func Unreliable(status record.Status) Reason {
	return Because(record.GateRequirement, "--require-remote-reliability: reliability is "+string(status))
}

// Uncovered is the reason of --require-coverage.
func Uncovered(gaps []record.Gap) Reason {
	words := make([]string, len(gaps))
	for i, gap := range gaps {
		words[i] = GapWords(gap)
	}
	return Because(record.GateRequirement, "--require-coverage: the run did not check "+strings.Join(words, ", or "))
}

// UnfitClient is the reason of --require-client.
func UnfitClient(name record.ClientName, v record.ClientVerdict) Reason {
	return Because(record.GateRequirement, fmt.Sprintf("--require-client: %s is %s (%s)", name, v.Verdict, v.Reasons[0].Message))
}

// Drifted is the reason of --fail-on-drift.
func Drifted(counts record.ChangeCounts) Reason {
	if counts.Breaking > 0 {
		return Because(record.GateDrift, "--fail-on-drift: "+text.Plural(counts.Breaking, "breaking change")+" since the baseline")
	}
	return Because(record.GateDrift, "--fail-on-drift: "+text.Plural(counts.Compatible, "change")+" since the baseline")
}

// FalseExpression is the reason of --gate.
func FalseExpression(source string) Reason {
	return Because(record.GateExpression, "--gate is false: "+source)
}

// Fail fails a score's gate for each of the reasons that it does not have yet.
func Fail(score *record.Score, reasons ...Reason) {
	for _, reason := range reasons {
		score.Gate = record.StatusFail
		if !slices.Contains(score.GateReasons, reason.Text) {
			score.GateReasons = append(score.GateReasons, reason.Text)
			score.GateCauses = append(score.GateCauses, reason.GateCause)
		}
	}
}
