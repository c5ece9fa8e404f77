package score

import (
	"fmt"

	"mcplumb/pkg/internal/jq"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/rules"
)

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
