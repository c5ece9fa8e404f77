package stream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/jq"
	"mcplumb/pkg/record"
)

// Selection is [cli.Selection].
type Selection = cli.Selection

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
	records    int
	complaints int
}

// NewInput prepares to read. Messages go to streams.Err under the program's name.
func NewInput(ctx context.Context, program string, selection Selection, streams cli.Streams) (*Input, error) {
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
		switch {
		case in.Open():
			in.Complain(ErrCut)
		case in.records == 0 && in.complaints == 0:
			in.Complain(errors.New("the input is empty; did an earlier stage fail?"))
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
	for reader := record.NewReader(source, DisplayName(name)); ; {
		r, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return true
		}
		if err != nil {
			in.Complain(err)
		} else if in.Admit(r) && !yield(r) {
			return false
		}
	}
}

// Admit notes one record, and reports whether the stage should handle it.
func (in *Input) Admit(r *record.Record) bool {
	in.records++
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
	case *end.Servers == 0 && !in.allowEmpty && end.Shards == nil:
		return end, cli.Inherited(errors.New("there is no server to check; pass --allow-empty if that is expected"))
	}
	return end, nil
}
