package format

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/itchyny/gojq"

	"mcplumb/pkg/internal/jq"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/report"
)

// overview opens the JSON report, and is the property bag of a SARIF run.
type overview struct {
	V          int             `json:"v"`
	Verdict    report.Outcome  `json:"verdict"`
	Message    string          `json:"message"`
	Complete   bool            `json:"complete"`
	Partial    bool            `json:"partial"`
	Shards     *record.Shards  `json:"shards,omitempty"`
	PlanDigest string          `json:"planDigest,omitempty"`
	Decision   record.Decision `json:"decision,omitempty"`
	Summary    *record.Summary `json:"summary,omitempty"`
}

func newOverview(r *report.Report) overview {
	end := r.End
	return overview{record.Version, r.Outcome(), r.Headline(), end.Complete, end.Partial, end.Shards, end.PlanDigest, end.Decision, end.Summary}
}

// writeJSON writes one document, with each whole record on a line of its own.
func writeJSON(w Output, r *report.Report) error {
	w.Write(bytes.TrimSuffix(jsonText(newOverview(r)), []byte("}")))
	for _, member := range []struct {
		name     string
		subjects []*report.Subject
	}{{"sources", r.Sources}, {"servers", r.Servers}} {
		fmt.Fprintf(w, ",\n%q:[", member.name)
		list := jsonList{w: w}
		for _, s := range member.subjects {
			text, err := r.RecordText(s)
			if err != nil {
				return err
			}
			list.add(escapeJSON(text))
		}
		w.WriteString("]")
	}
	w.WriteString("}\n")
	return nil
}

// jsonList writes the elements of an array as they come.
type jsonList struct {
	w     Output
	begun bool
}

func (l *jsonList) add(element []byte) {
	if l.begun {
		l.w.WriteByte(',')
	}
	l.begun = true
	l.w.WriteByte('\n')
	l.w.Write(element)
}

// Query is the format that prints what a jq expression gives for each record.
func Query(expression string) (Format, error) {
	compiled, err := jq.Compile(expression)
	if err != nil {
		return Format{}, fmt.Errorf("--query: %w", err)
	}
	write := func(w Output, r *report.Report) error { return writeQuery(w, r, compiled) }
	return Format{Write: write, WholeRecords: true}, nil
}

// writeQuery runs the query on each record, and last on the merged end record.
func writeQuery(w Output, r *report.Report, query *jq.Query) error {
	for _, s := range slices.Concat(r.Sources, r.Servers, r.Others) {
		text, err := r.RecordText(s)
		if err != nil {
			return err
		}
		if err := printResults(w, query, text); err != nil {
			return s.RecordError("--query: " + err.Error())
		}
	}
	if err := printResults(w, query, record.New(record.KindEnd, r.End).AppendJSON(nil)); err != nil {
		return fmt.Errorf(`--query, on the end record: %w; begin with select(.kind == "server") to leave it out`, err)
	}
	return nil
}

// printResults prints strings bare. It leaves out null, which is what a member
// of one kind of record gives on all the others.
func printResults(w Output, query *jq.Query, text []byte) error {
	input, err := jq.Decode(text)
	if err != nil {
		return err
	}
	return query.Each(input, func(result any) error {
		switch result := result.(type) {
		case nil:
			return nil
		case string:
			fields := strings.Split(result, "\t") // @tsv must keep working
			for i := range fields {
				fields[i] = plain(fields[i])
			}
			w.WriteString(escapeCommand(strings.Join(fields, "\t")))
		default:
			encoded, err := gojq.Marshal(result)
			if err != nil {
				return err
			}
			w.Write(escapeJSON(encoded))
		}
		return w.WriteByte('\n')
	})
}
