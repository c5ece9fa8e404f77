package score

import (
	"errors"
	"fmt"
	"slices"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/jq"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/baseline"
	"mcplumb/pkg/score/internal/rules"
)

// The values of --fail-on-drift.
const (
	breakingDrift = "breaking"
	anyDrift      = "any"
)

type expression struct {
	source string
	query  *jq.Query
}

// prepareGates checks the flags that add to the gate.
func (j *judge) prepareGates() (err error) {
	for _, source := range j.opts.Gates {
		query, err := jq.Compile(source)
		if err != nil {
			return fmt.Errorf("--gate %s: %w", source, err)
		}
		j.gates = append(j.gates, expression{source, query})
	}
	if j.clients, err = clients.Parse(j.opts.RequireClient); err != nil {
		return fmt.Errorf("--require-client: %w", err)
	}
	if j.directories, err = clients.ParseDirectories(j.opts.Listing); err != nil {
		return fmt.Errorf("--listing: %w", err)
	}
	switch level := j.opts.FailOnDrift; {
	case level == "":
	case level != breakingDrift && level != anyDrift:
		return fmt.Errorf("--fail-on-drift: %q is neither breaking nor any", level)
	case j.opts.Baseline == "":
		return errors.New("--fail-on-drift needs --baseline, an earlier output of score to compare with")
	}
	return nil
}

// unmetRequirements are the reasons that no baseline can waive, nor any policy for a server that answers.
func (j *judge) unmetRequirements(server *record.Server, judged rules.Verdict, score *record.Score) []verdict.Reason {
	var reasons []verdict.Reason
	switch {
	case judged.Checked && slices.Contains(score.Gaps, record.GapCutShort):
		reasons = append(reasons, verdict.CutShort)
	case judged.Checked || j.opts.PlanOnly:
	case server.Probe == nil && server.Stream == nil:
		reasons = append(reasons, verdict.NotProbed)
	case judged.Contacted:
		reasons = append(reasons, verdict.NoHandshake)
	default:
		reasons = append(reasons, verdict.NotContacted)
	}
	if j.opts.RequireRemoteReliability && server.Plan.Remote() {
		if status := reliability(judged.Scorecard); status != record.StatusPass {
			reasons = append(reasons, verdict.Unreliable(status))
		}
	}
	if j.opts.RequireAuthorization && server.Plan.Remote() && j.opts.PlanOnly {
		reasons = append(reasons, verdict.AuthorizationUntried)
	}
	if j.opts.RequireCoverage && len(score.Gaps) > 0 {
		reasons = append(reasons, verdict.Uncovered(score.Gaps))
	}
	for _, name := range j.clients {
		if v := score.Clients[name]; v.Verdict == record.FitBlocked || v.Verdict == record.FitUnknown {
			reasons = append(reasons, verdict.UnfitClient(name, v))
		}
	}
	return reasons
}

func reliability(card *record.Scorecard) record.Status {
	switch {
	case card == nil || card.Reliability == nil:
		return record.StatusSkipped
	case card.Reliability.Overall == record.StatusPass:
		return card.Reliability.GetSSE // a stream that was not observed does not pass
	}
	return card.Reliability.Overall
}

// driftReasons applies --fail-on-drift.
func (j *judge) driftReasons(drift []record.Drift, comparison baseline.Comparison) (reasons []verdict.Reason) {
	if j.opts.FailOnDrift == "" {
		return nil
	}
	if comparison == baseline.Unlisted {
		reasons = append(reasons, verdict.ToolsNotCompared)
	}
	var counts record.ChangeCounts
	verdict.CountChanges(&counts, drift)
	if counts.Breaking > 0 || counts.Compatible > 0 && j.opts.FailOnDrift == anyDrift {
		reasons = append(reasons, verdict.Drifted(counts))
	}
	return reasons
}

// applyGates runs the --gate expressions, which see the record with its score so far.
func (j *judge) applyGates(r *record.Record, score *record.Score) error {
	if len(j.gates) == 0 {
		return nil
	}
	r.Set("score", score)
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
		}
	}
	return nil
}
