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

// gate fails a score's gate for the findings that reach the threshold.
func (t *threshold) gate(score *record.Score) {
	for i := range score.Findings {
		if f := &score.Findings[i]; t.reachedBy(f) {
			verdict.Fail(score, verdict.ForFinding(f.ID, f.Severity, f.Baseline))
		}
	}
}

func (t *threshold) reachedBy(f *record.Finding) bool {
	counts := verdict.Weight(f.Severity) >= verdict.Weight(cmp.Or(t.severity, record.SeverityFail)) || slices.Contains(t.ruleIDs, f.ID)
	if !counts || f.Suppression != nil {
		return false
	}
	return f.Baseline != record.NoveltyKnown || rules.Blocking(f.ID)
}

// unmetRequirements are the reasons that no policy or baseline can waive.
func (j *judge) unmetRequirements(server *record.Server, judged rules.Verdict) []verdict.Reason {
	var reasons []verdict.Reason
	switch {
	case judged.Checked || j.opts.PlanOnly:
	case server.Probe == nil && server.Stream == nil:
		reasons = append(reasons, verdict.NotProbed)
	case judged.Contacted:
		reasons = append(reasons, verdict.NoHandshake)
	default:
		reasons = append(reasons, verdict.NotContacted)
	}
	if j.opts.RequireRemoteReliability && server.Plan.Remote() {
		overall := record.StatusSkipped
		if card := judged.Scorecard; card != nil && card.Reliability != nil {
			if overall = card.Reliability.Overall; overall == record.StatusPass {
				overall = card.Reliability.GetSSE // a stream that was not observed does not pass
			}
		}
		if overall != record.StatusPass {
			reasons = append(reasons, verdict.Unreliable(overall))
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
			verdict.Fail(score, verdict.FalseExpression(gate.source))
			r.Set("score", score)
		}
	}
	return nil
}
