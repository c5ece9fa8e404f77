package score

import (
	"slices"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/advisories"
	"mcplumb/pkg/score/internal/fit"
	"mcplumb/pkg/score/internal/rules"
)

func (j *judge) loadAdvisories() error {
	for _, path := range j.opts.Advisories {
		sources, err := advisories.Load(path)
		if err != nil {
			return err
		}
		j.advisories = append(j.advisories, sources...)
	}
	return nil
}

// admitSource scores a config of the input, unless that has to wait or is no longer wanted.
func (j *judge) admitSource(r *record.Record) outcome {
	r.Delete("score")
	source, err := r.Source()
	switch {
	case err != nil:
		return outcome{record: r, problem: err}
	case source.Advisories != nil && j.opts.Advisories != nil: // the new reports replace it
		return outcome{}
	case clients.Owner(source.Client).MostTools() > 0 && !j.opts.PlanOnly:
		return outcome{record: r, source: source, postponed: true}
	}
	return j.scoreSource(r, source, nil)
}

// lastSources scores the configs that waited for their servers, and then the lock files of --advisories.
func (j *judge) lastSources(t *totals) (last []outcome) {
	tools := map[string]int{}
	for _, cost := range t.costs.Sorted() {
		tools[cost.Path] = max(tools[cost.Path], cost.Tools) // a client loads one scope at a time
	}
	for _, o := range t.postponed {
		last = append(last, j.scoreSource(o.record, o.source, fit.JudgeTotal(o.source, tools[o.source.Path])))
	}
	for _, source := range j.advisories {
		last = append(last, j.scoreSource(record.New(record.KindSource, source), source, nil))
	}
	return last
}

func (j *judge) scoreSource(r *record.Record, source *record.Source, more []record.Finding) outcome {
	score := &record.Score{Gate: record.StatusPass, Findings: append(rules.JudgeSource(source), more...)}
	slices.SortStableFunc(score.Findings, verdict.WorstFirst)
	j.addChecklists(score, &record.Server{Source: &record.Location{Path: source.Path}}, func(d *clients.Directory) []clients.Result { return d.Source(source) })
	o := outcome{record: r, source: source, score: score}
	if j.baseline != nil {
		o.problem = j.baseline.CompareSource(source, score, j.running)
	}
	j.policy.Apply(score.Findings, nil, j.today)
	score.Status = status(score.Findings, true)
	j.policy.Gate(score)
	verdict.Fail(score, j.listingReasons(score)...)
	r.Set("score", score)
	return o
}
