package render

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/outputs"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/safefile"
	"mcplumb/pkg/internal/spool"
	"mcplumb/pkg/render/internal/format"
	"mcplumb/pkg/render/internal/report"
)

// destination is where one run's reports go.
type destination struct {
	opts Options
	// wrapper is nil outside mcplumb.
	wrapper *cli.Wrapper
	// inputs are the files that any stage reads, apart from the baseline, which a pass may replace.
	inputs, baseline paths.FileSet
	capture
}

func newDestination(ctx context.Context, opts Options, stdin io.Reader, records *spool.Spool) *destination {
	d := &destination{opts: opts, wrapper: cli.Wrapped(ctx), capture: capture{spool: records}}
	d.inputs.Add(opts.Files...)
	d.inputs.AddStream(stdin)
	if d.wrapper != nil {
		d.inputs.Add(d.wrapper.Reads...)
		d.baseline.Add(d.wrapper.Baseline)
	}
	return d
}

func (d *destination) file(path string) safefile.File {
	return safefile.File{Path: path, Inputs: slices.Concat(d.inputs, d.baseline)}
}

func (d *destination) printsToFile() bool {
	return d.opts.Output != "" && d.opts.Output != "-" && d.opts.Output != "/dev/stdout"
}

// check refuses, before any record is read, what could not be written afterwards.
func (d *destination) check() error {
	if err := d.checkOutputsDiffer(); err != nil {
		return err
	}
	if err := d.prepareFolder(); err != nil || !d.printsToFile() {
		return err
	}
	return d.file(d.opts.Output).Check()
}

// checkOutputsDiffer keeps a report from replacing a token file, a bundle or a capture of the same run.
func (d *destination) checkOutputsDiffer() error {
	names := []string{d.opts.Output}
	if d.wrapper != nil {
		names = slices.Clone(d.wrapper.Writes)
	}
	if d.opts.OutputDir != "" {
		for _, name := range []string{outputs.Plan, outputs.Run, outputs.FailedRun, outputs.Evidence} {
			names = append(names, d.inFolder(name))
		}
	}
	seen := map[string]bool{}
	for _, name := range names {
		if info, err := os.Stat(name); name == "" || name == "-" || err == nil && !info.Mode().IsRegular() {
			continue
		}
		absolute, _ := filepath.Abs(name)
		real := paths.Real(absolute)
		if seen[real] {
			return fmt.Errorf("two outputs would be written to %s; give each a file of its own", filepath.Clean(name))
		}
		seen[real] = true
	}
	return nil
}

func (d *destination) print(stdout io.Writer, fill func(io.Writer) error) error {
	if !d.printsToFile() {
		return fill(stdout)
	}
	err := d.file(d.opts.Output).Write(fill)
	switch {
	case d.opts.Query == "":
	case err == nil:
		outputs.Mark(d.opts.Output)
	default:
		_ = d.withdrawAnswers() // the first error is the one to tell
	}
	return err
}

// withdrawAnswers replaces the last run's results of --query. An empty file could be read as "nothing failed".
func (d *destination) withdrawAnswers() error {
	return d.file(d.opts.Output).WriteBytes([]byte(incompleteEnd))
}

// callOff makes the report files say that the wrapper's run is incomplete, so that no earlier pass
// stays. Not all inputs are known when a run stops early, so only mcplumb's own files are replaced.
func (d *destination) callOff(ctx context.Context, chosen format.Format, create bool) error {
	mayWrite := func(path string) bool {
		return (create || paths.Exists(path)) && !outputs.IsForeign(path) && d.file(path).Check() == nil
	}
	mayPrint := d.printsToFile() && mayWrite(d.opts.Output) && d.checkOutputsDiffer() == nil
	var withdrawErr error
	if d.opts.Query != "" && mayPrint {
		withdrawErr = d.withdrawAnswers()
	}
	if d.wrapper == nil {
		return withdrawErr
	}
	r, err := report.Loader{Streams: cli.Streams{In: strings.NewReader(incompleteStream), Err: io.Discard}, Spool: new(spool.Spool)}.Load(ctx, nil)
	if err != nil {
		return err
	}
	if chosen.Write != nil && d.opts.Query == "" && mayPrint {
		err = d.print(nil, writer(chosen, format.Output{}, r))
	}
	return errors.Join(withdrawErr, err, d.saveReports(r, mayWrite))
}

func writer(chosen format.Format, out format.Output, r *report.Report) func(io.Writer) error {
	return func(w io.Writer) error {
		out.Writer = bufio.NewWriterSize(w, 64<<10)
		err := chosen.Write(out, r)
		return cmp.Or(out.Flush(), err)
	}
}
