package score

import (
	"fmt"

	"mcplumb/pkg/internal/jq"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/policy"
	"mcplumb/pkg/score/internal/rules"
)

// judge holds everything that a verdict depends on. It is safe for concurrent use.
type judge struct {
	opts     Options
	today    string
	policy   *policy.Policy
	baseline *baseline // nil without --baseline
	gates    []expression
}

// outcome is a record that is ready to be written.
type outcome struct {
	record *record.Record
	// score is nil for other kinds of record, and for one that could not be read.
	score *record.Score
	// active marks a server that is gated.
	active  bool
	problem error
}

func newJudge(opts Options) (*judge, error) {
	j := &judge{opts: opts}
	var err error
	if j.today, err = policy.Today(opts.Now); err != nil {
		return nil, err
	}
	if j.policy, err = policy.Load(opts.Policy); err != nil {
		return nil, err
	}
	if err := j.policy.FailOn(opts.FailOn); err != nil {
		return nil, fmt.Errorf("--fail-on: %w", err)
	}
	for _, source := range opts.Gates {
		query, err := jq.Compile(source)
		if err != nil {
			return nil, fmt.Errorf("--gate %s: %w", source, err)
		}
		j.gates = append(j.gates, expression{source, query})
	}
	if opts.Baseline != "" {
		if j.baseline, err = loadBaseline(opts.Baseline, j.policy); err != nil {
			return nil, fmt.Errorf("--baseline: %w", err)
		}
	}
	return j, nil
}

func (j *judge) score(r *record.Record) outcome {
	switch r.Kind {
	case record.KindServer:
		return j.scoreServer(r)
	case record.KindSource:
		return j.scoreSource(r)
	}
	return outcome{record: r}
}

func (j *judge) scoreSource(r *record.Record) outcome {
	r.Delete("score")
	source, err := r.Source()
	if err != nil {
		return outcome{record: r, problem: err}
	}
	score := &record.Score{Gate: record.StatusPass, Findings: rules.JudgeSource(source)}
	if j.baseline != nil {
		j.baseline.compareSource(source, score)
	}
	j.policy.Apply(score.Findings, nil, j.today)
	score.Status = status(score.Findings, true)
	j.policy.Gate(score)
	r.Set("score", score)
	return outcome{record: r, score: score}
}

func (j *judge) scoreServer(r *record.Record) outcome {
	r.Delete("score")
	server, err := r.Server()
	if err != nil {
		return outcome{record: r, problem: err}
	}
	if j.opts.PlanOnly {
		server.Probe, server.Stream = nil, nil
	}
	judged := rules.Judge(server)
	score := &record.Score{Status: record.StatusSkipped, Gate: record.StatusPass, Scorecard: judged.Scorecard, Findings: judged.Findings}
	o := outcome{record: r, score: score, active: server.Plan.Active()}
	if o.active {
		err = j.addTeamFindings(r, server, score)
	}
	if j.baseline != nil {
		j.baseline.compareServer(server, judged.Checked, score)
	}
	j.policy.Apply(score.Findings, server, j.today)
	if o.active {
		score.Status = status(score.Findings, judged.Checked)
		j.policy.Gate(score)
		verdict.Fail(score, j.unmetRequirements(server, judged)...)
	}
	r.Set("score", score)
	if o.active && err == nil {
		err = j.applyGates(r, score)
	}
	if err != nil {
		o.problem = &record.LineError{File: r.File, Line: r.Line, Cause: err.Error()}
		verdict.Fail(score, verdict.BadExpression)
		r.Set("score", score)
	}
	return o
}

func (j *judge) addTeamFindings(r *record.Record, server *record.Server, score *record.Score) error {
	if !j.policy.HasRules() {
		return nil
	}
	input, err := j.jqInput(r)
	if err != nil {
		return err
	}
	findings, err := j.policy.Judge(server, input)
	score.Findings = append(score.Findings, findings...)
	return err
}

// status is the worst severity, but never a pass for what was not checked.
func status(findings []record.Finding, checked bool) record.Status {
	worst := record.StatusPass
	for i := range findings {
		if findings[i].Suppression == nil {
			worst = worst.Worst(findings[i].Severity.Status())
		}
	}
	if worst == record.StatusPass && !checked {
		return record.StatusSkipped
	}
	return worst
}

// jqInput is the record as expressions see it.
func (j *judge) jqInput(r *record.Record) (any, error) {
	input, err := jq.Decode(r.AppendJSON(nil))
	if members, ok := input.(map[string]any); ok && j.opts.PlanOnly {
		delete(members, "probe")
		delete(members, "stream")
	}
	return input, err
}
