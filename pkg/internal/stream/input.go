package stream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/jq"
	"mcplumb/pkg/record"
)

// maxComplaints keeps a wrong file from flooding the terminal.
const maxComplaints = 20

// Input reads a stage's records, and keeps track of whether they are whole.
// It is not safe for concurrent use.
type Input struct {
	Frames
	// Observe, when set, sees every record that was read: frames and dropped servers too.
	Observe func(*record.Record)

	ctx        context.Context
	program    string
	streams    cli.Streams
	allowEmpty bool
	where      *jq.Query
	packages   int
	dropped    bool
	complaints int
}

// NewInput prepares to read. Messages go to streams.Err under the program's name.
func NewInput(ctx context.Context, program string, selection cli.Selection, streams cli.Streams) (*Input, error) {
	in := &Input{ctx: ctx, program: program, streams: streams, allowEmpty: selection.AllowEmpty}
	if selection.Where != "" {
		var err error
		if in.where, err = jq.Compile(selection.Where); err != nil {
			return nil, fmt.Errorf("--where: %w", err)
		}
	}
	return in, nil
}

// Records yields the records of the files, or of standard input when there is
// none, apart from begin and end records and the servers that --where drops.
// Bad input is reported, and makes the stream incomplete.
func (in *Input) Records(files []string) iter.Seq[*record.Record] {
	return func(yield func(*record.Record) bool) {
		for _, file := range FilesOrStdin(files) {
			if !in.readFile(file, yield) {
				in.MarkIncomplete()
				return
			}
		}
		if in.Open() {
			in.Complain(ErrCut)
		}
	}
}

func (in *Input) readFile(name string, yield func(*record.Record) bool) bool {
	source, err := Open(in.ctx, name, in.streams.In)
	if err != nil {
		in.Complain(err)
		return true
	}
	defer source.Close()
	reader := record.NewReader(source, DisplayName(name))
	for empty := true; ; empty = false {
		r, err := reader.Next()
		switch {
		case errors.Is(err, io.EOF):
			if empty {
				in.Complain(fmt.Errorf("%s: the input is empty; did an earlier stage fail?", DisplayName(name)))
			}
			return true
		case err != nil:
			in.Complain(err)
		case in.Admit(r) && !yield(r):
			return false
		}
	}
}

// Admit notes one record, and reports whether the stage should handle it.
func (in *Input) Admit(r *record.Record) bool {
	if audited := gjson.ParseBytes(r.Get("package")); r.Kind == record.KindSource && audited.IsObject() && !audited.Get("project").Bool() {
		in.packages++
	}
	if in.Observe != nil {
		in.Observe(r)
	}
	if err := in.Read(r); err != nil {
		in.Complain(err)
	}
	if r.Kind != record.KindServer {
		return r.Kind != record.KindBegin && r.Kind != record.KindEnd
	}
	if !in.selects(r) {
		in.MarkFiltered()
		in.dropped = true
		return false
	}
	in.Keep(r)
	return true
}

func (in *Input) selects(r *record.Record) bool {
	if in.where == nil {
		return true
	}
	selected := false
	value, err := jq.Decode(r.AppendJSON(nil))
	if err == nil {
		selected, err = in.where.Selects(value)
	}
	if err != nil {
		in.Complain(&record.LineError{File: r.File, Line: r.Line, Cause: "--where: " + err.Error()})
	}
	return selected && err == nil
}

// Complain reports bad input, and makes the stream incomplete.
func (in *Input) Complain(err error) {
	in.MarkIncomplete()
	switch in.complaints++; {
	case in.complaints <= maxComplaints:
		cli.Say(in.streams.Err, in.program, err)
	case in.complaints == maxComplaints+1:
		cli.Say(in.streams.Err, in.program, errors.New("further bad input is not listed"))
	}
}

// Finish describes the stream that was read. The error says why the stage must
// exit with 2, once it has written its output.
func (in *Input) Finish() (record.End, error) {
	end := in.End()
	switch {
	case !end.Complete:
		return end, record.ErrIncomplete
	case *end.Servers > 0 || in.allowEmpty || end.Shards != nil:
		return end, nil
	case in.dropped:
		return end, errors.New("there is no server to check, as --where is true for none (it sees only what earlier stages have added); pass --allow-empty if that is expected")
	case in.packages > 0 && !end.Filtered: // a plugin with no server is judged on its package
		return end, nil
	}
	return end, cli.Inherited(errors.New("there is no server to check; pass --allow-empty if that is expected"))
}
