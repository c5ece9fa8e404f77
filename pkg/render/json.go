package render

import (
	"bufio"
	"bytes"
	"fmt"
	"strings"

	"github.com/itchyny/gojq"

	"mcplumb/pkg/internal/jq"
	"mcplumb/pkg/record"
)

// overview opens the JSON report, and is the property bag of a SARIF run.
type overview struct {
	V          int             `json:"v"`
	Verdict    outcome         `json:"verdict"`
	Message    string          `json:"message"`
	Complete   bool            `json:"complete"`
	Partial    bool            `json:"partial"`
	Shards     *record.Shards  `json:"shards,omitempty"`
	PlanDigest string          `json:"planDigest,omitempty"`
	Decision   record.Decision `json:"decision,omitempty"`
	Summary    *record.Summary `json:"summary,omitempty"`
}

func (r *report) overview() overview {
	end := r.end
	return overview{record.Version, r.outcome(), r.headline(), end.Complete, end.Partial, end.Shards, end.PlanDigest, end.Decision, end.Summary}
}

// writeJSON writes one document, with each whole record on a line of its own.
func writeJSON(w *bufio.Writer, r *report) error {
	w.Write(bytes.TrimSuffix(jsonText(r.overview()), []byte("}")))
	for _, member := range []struct {
		name     string
		subjects []*subject
	}{{"sources", r.sources}, {"servers", r.servers}} {
		fmt.Fprintf(w, ",\n%q:[", member.name)
		list := jsonList{w: w}
		for _, s := range member.subjects {
			text, err := r.spool.read(s.record)
			if err != nil {
				return err
			}
			list.add(inertJSON(text))
		}
		w.WriteString("]")
	}
	w.WriteString("}\n")
	return nil
}

// jsonList writes the elements of an array as they come.
type jsonList struct {
	w     *bufio.Writer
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

// writeQuery runs the query on each record, and last on the merged end record.
func writeQuery(w *bufio.Writer, r *report, query *jq.Query) error {
	for _, subjects := range [][]*subject{r.sources, r.servers, r.others} {
		for _, s := range subjects {
			text, err := r.spool.read(s.record)
			if err != nil {
				return err
			}
			if err := printResults(w, query, text); err != nil {
				return &record.LineError{File: s.file, Line: s.line, Cause: "--query: " + err.Error()}
			}
		}
	}
	if err := printResults(w, query, record.New(record.KindEnd, r.end).AppendJSON(nil)); err != nil {
		return fmt.Errorf(`--query, on the end record: %w; begin with select(.kind == "server") to leave it out`, err)
	}
	return nil
}

// printResults prints strings bare. It leaves out null, which is what a member
// of one kind of record gives on all the others.
func printResults(w *bufio.Writer, query *jq.Query, text []byte) error {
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
			w.WriteString(defuse(strings.Join(fields, "\t")))
		default:
			encoded, err := gojq.Marshal(result)
			if err != nil {
				return err
			}
			w.Write(inertJSON(encoded))
		}
		return w.WriteByte('\n')
	})
}
