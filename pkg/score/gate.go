package score

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/match"

	"mcplumb/pkg/internal/jq"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/rules"
)

// threshold says which findings fail the gate, besides the failures.
type threshold struct {
	severity record.Severity
	ruleIDs  []string
}

// add takes severities and rule globs, which may be joined by commas.
func (t *threshold) add(values, knownIDs []string) error {
	for _, list := range values {
		for value := range strings.SplitSeq(list, ",") {
			value = strings.TrimSpace(value)
			if severity := record.Severity(value); verdict.Weight(severity) > 0 {
				if t.severity == "" || verdict.Weight(severity) < verdict.Weight(t.severity) {
					t.severity = severity
				}
				continue
			}
			matched, err := expand(value, knownIDs)
			if err != nil {
				return err
			}
			t.ruleIDs = append(t.ruleIDs, matched...)
		}
	}
	return nil
}

// expand refuses a glob that matches nothing: a misspelt rule must not leave a gate open.
func expand(glob string, knownIDs []string) ([]string, error) {
	matched := slices.DeleteFunc(slices.Clone(knownIDs), func(id string) bool { return !match.Match(id, glob) })
	if len(matched) == 0 {
		return nil, fmt.Errorf("%q matches no rule; score rules lists them", glob)
	}
	return matched, nil
}

// reasons gives one reason for each rule whose findings fail the gate.
func (t *threshold) reasons(findings []record.Finding) []string {
	var reasons []string
	for i := range findings {
		if reason := t.reason(&findings[i]); reason != "" && !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	return reasons
}

func (t *threshold) reason(f *record.Finding) string {
	counts := verdict.Weight(f.Severity) >= verdict.Weight(cmp.Or(t.severity, record.SeverityFail)) || slices.Contains(t.ruleIDs, f.ID)
	if !counts || f.Suppression != nil {
		return ""
	}
	if f.Baseline == record.NoveltyKnown {
		if rule, _ := rules.Lookup(f.ID); !rule.Blocking {
			return ""
		}
	}
	return verdict.FindingReason(f)
}

// unmetRequirements are the reasons that no policy or baseline can waive.
func (j *judge) unmetRequirements(server *record.Server, judged rules.Verdict) []string {
	var reasons []string
	switch {
	case judged.Checked || j.opts.PlanOnly:
	case server.Probe == nil && server.Stream == nil:
		reasons = append(reasons, verdict.NotChecked+" run probe first, or pass --plan-only")
	case judged.Contacted:
		reasons = append(reasons, verdict.NotChecked+" no handshake was completed")
	default:
		reasons = append(reasons, verdict.NotChecked+" the server was not contacted")
	}
	if j.opts.RequireRemoteReliability && server.Plan.Remote() {
		overall := record.StatusSkipped
		if card := judged.Scorecard; card != nil && card.Reliability != nil {
			if overall = card.Reliability.Overall; overall == record.StatusPass {
				overall = card.Reliability.GetSSE // a stream that was not observed does not pass
			}
		}
		if overall != record.StatusPass {
			reasons = append(reasons, "--require-remote-reliability: reliability is "+string(overall))
		}
	}
	return reasons
}

type expression struct {
	source string
	query  *jq.Query
}

// applyGates runs the --gate expressions on a record that has its score.
func (j *judge) applyGates(r *record.Record, score *record.Score) error {
	if len(j.gates) == 0 {
		return nil
	}
	input, err := j.jqInput(r)
	if err != nil {
		return err
	}
	for _, gate := range j.gates {
		holds, err := gate.query.Holds(input)
		if err != nil {
			return fmt.Errorf("--gate %s: %w", gate.source, err)
		}
		if !holds {
			settle(score, append(score.GateReasons, "--gate is false: "+gate.source))
			r.Set("score", score)
		}
	}
	return nil
}

// settle sets the gate from the reasons against it.
func settle(score *record.Score, reasons []string) {
	score.Gate, score.GateReasons = record.StatusPass, reasons
	if len(reasons) > 0 {
		score.Gate = record.StatusFail
	}
}
