package score

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/policy"
)

type metricsOptions struct {
	Labels       string   `long:"labels" value-name:"FILE" description:"A YAML or JSON file that says which findings are real faults"`
	MinPrecision *float64 `long:"min-precision" value-name:"0..1" description:"Exit 1 when a smaller share of the findings is real"`
	MinRecall    *float64 `long:"min-recall" value-name:"0..1" description:"Exit 1 when a smaller share of the real faults is found"`
}

func metricsCommand() cli.Program {
	var opts metricsOptions
	return cli.Program{
		Name:    "score metrics",
		Summary: "measure the precision and recall of a scored capture's findings",
		Usage:   "--labels FILE [OPTIONS] [FILE...]",
		Description: "The file has the key labels, with a list of {rule, server, fingerprint, real};\n" +
			"server and fingerprint may be left out. Every finding needs a label. A label\n" +
			"with real: true that matches no finding is a fault that was missed.",
		Example: "plan configs/ | score --plan-only --exit-zero | score metrics --labels labels.yaml --min-precision 0.9",
		Options: &opts,
		Run:     opts.run,
	}
}

// metrics is what the command prints. A share is null when there is nothing to divide by.
type metrics struct {
	Precision          *float64       `json:"precision"`
	Recall             *float64       `json:"recall"`
	FalsePositiveShare *float64       `json:"falsePositiveShare"`
	TruePositives      int            `json:"truePositives"`
	FalsePositives     int            `json:"falsePositives"`
	FalseNegatives     int            `json:"falseNegatives"`
	Missed             []policy.Label `json:"missed,omitempty"`
}

// tally compares findings with labels.
type tally struct {
	metrics
	path    string
	labels  []policy.Label
	matched map[policy.Label]bool
	// counted holds fingerprints, so that a finding in two captures counts once.
	counted map[string]bool
}

func (o *metricsOptions) run(ctx context.Context, files []string, streams cli.Streams) (err error) {
	isShare := func(minimum *float64) bool { return minimum == nil || *minimum >= 0 && *minimum <= 1 }
	switch {
	case o.Labels == "":
		return errors.New("name the file of labels with --labels")
	case !isShare(o.MinPrecision) || !isShare(o.MinRecall):
		return errors.New("--min-precision and --min-recall take a share from 0 to 1, such as 0.9")
	}
	t := tally{path: o.Labels, matched: map[policy.Label]bool{}, counted: map[string]bool{}}
	if t.labels, err = policy.LoadLabels(o.Labels); err != nil {
		return fmt.Errorf("--labels: %w", err)
	}
	in, err := stream.NewInput(ctx, "score", cli.Selection{}, streams)
	if err != nil {
		return err
	}
	var problems []error
	for r := range in.Records(files) {
		server, score, err := scoreOf(r)
		if err != nil {
			return err
		}
		for i := range score.Findings {
			problems = append(problems, t.count(&score.Findings[i], server))
		}
	}
	if _, err := in.Finish(); err != nil {
		return err
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}
	t.finish()
	if err := writeLines(streams.Out, []metrics{t.metrics}); err != nil {
		return err
	}
	return errors.Join(checkMinimum("precision", t.Precision, o.MinPrecision), checkMinimum("recall", t.Recall, o.MinRecall))
}

// scoreOf gives an empty score for the kinds of record that are not judged.
func scoreOf(r *record.Record) (server *record.Server, score record.Score, err error) {
	if r.Kind != record.KindServer && r.Kind != record.KindSource {
		return nil, score, nil
	}
	if json.Unmarshal(r.Get("score"), &score) != nil {
		return nil, score, &record.LineError{File: r.File, Line: r.Line, Cause: "the record has no score; pass the capture through score first"}
	}
	if r.Kind == record.KindServer {
		server, err = r.Server()
	}
	return server, score, err
}

func (t *tally) count(f *record.Finding, server *record.Server) error {
	if t.counted[f.Fingerprint] {
		return nil
	}
	t.counted[f.Fingerprint] = true
	var labels []policy.Label
	for _, label := range t.labels {
		if label.Matches(f, server) {
			labels, t.matched[label] = append(labels, label), true
		}
	}
	if len(labels) == 0 {
		return fmt.Errorf("%s has no label for {rule: %s, fingerprint: %q}: %s", t.path, f.ID, f.Fingerprint, f.Message)
	}
	if i := slices.IndexFunc(labels, func(l policy.Label) bool { return l.Real != labels[0].Real }); i >= 0 {
		return &record.LineError{File: t.path, Line: labels[i].Line, Cause: fmt.Sprintf("this label and that of line %d disagree on a finding of %s", labels[0].Line, f.ID)}
	}
	if labels[0].Real {
		t.TruePositives++
	} else {
		t.FalsePositives++
	}
	return nil
}

func (t *tally) finish() {
	t.Missed = slices.DeleteFunc(t.labels, func(l policy.Label) bool { return !l.Real || t.matched[l] })
	t.FalseNegatives = len(t.Missed)
	t.Precision, t.FalsePositiveShare = share(t.TruePositives, t.FalsePositives), share(t.FalsePositives, t.TruePositives)
	t.Recall = share(t.TruePositives, t.FalseNegatives)
}

func share(part, rest int) *float64 {
	if part+rest == 0 {
		return nil
	}
	return new(float64(part) / float64(part+rest))
}

func checkMinimum(name string, value, minimum *float64) error {
	switch {
	case minimum == nil:
	case value == nil:
		return fmt.Errorf("%w: there is nothing to measure %s on, so --min-%[2]s is not met", record.ErrGateFailed, name)
	case *value < *minimum:
		return fmt.Errorf("%w: %s is %.4g, below --min-%[2]s %[4]g", record.ErrGateFailed, name, *value, *minimum)
	}
	return nil
}
