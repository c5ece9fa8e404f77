// Package render writes a report of a plan or of scored results.
//
// A report depends on the records alone: neither the clock nor the order of
// the servers changes a byte of it.
package render

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"

	"golang.org/x/term"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/spool"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/format"
	"mcplumb/pkg/render/internal/report"
)

// Options are the flags of render. The zero value prints text.
type Options struct {
	Format    string `short:"f" long:"format" value-name:"NAME" description:"text (default), markdown, json, findings, html, sarif, junit, github, prometheus, badge-json, badge-markdown or calls"`
	Query     string `long:"query" value-name:"JQ" unquote:"false" description:"Print what this jq expression gives for each record, instead of a report"`
	Output    string `short:"o" long:"output" value-name:"FILE" writes:"true" description:"Replace this file atomically, instead of printing"`
	OutputDir string `long:"output-dir" value-name:"DIR" description:"Also keep the capture and every kind of report in this folder"`
	All       bool   `long:"all" description:"Shorten nothing in text and markdown, and leave no finding out of sarif and findings"`
	ExitZero  bool   `long:"exit-zero" description:"Exit 0 when the gate failed; other errors still exit 2"`
	// Selection adds the options Where (string), a jq expression that picks
	// servers, and AllowEmpty (bool), which accepts input without a server.
	cli.Selection
	// Files are read in place of standard input.
	Files []string
}

// Run writes the report, even of input that is incomplete. It returns
// [record.ErrGateFailed] when the records say that the gate failed.
func Run(ctx context.Context, opts Options, stdin io.Reader, stdout, stderr io.Writer) error {
	chosen, formatErr := opts.format()
	source := report.Loader{Brief: chosen.Shortens && !opts.All && opts.OutputDir == "", Selection: opts.Selection, Streams: cli.Streams{In: stdin, Out: stdout, Err: stderr}}
	if chosen.WholeRecords || opts.OutputDir != "" {
		source.Spool = new(spool.Spool)
		defer source.Spool.Close()
	}
	to := newDestination(ctx, opts, stdin, source.Spool)
	if formatErr != nil {
		return errors.Join(formatErr, to.callOff(ctx, format.Format{}, false))
	}
	if err := to.check(); err != nil {
		return errors.Join(err, to.callOff(ctx, chosen, false))
	}
	if cli.CalledOff(stdin) {
		return cmp.Or(to.callOff(ctx, chosen, true), record.ErrIncomplete)
	}
	if opts.OutputDir != "" {
		source.Observe = to.keep
	}
	load := source.Load
	if chosen.Trend && len(opts.Files) > 1 && opts.OutputDir == "" {
		load = source.LoadHistory
	}
	r, err := load(ctx, opts.Files)
	if err != nil {
		return err
	}
	out := format.Output{All: opts.All}
	if opts.Output == "" && cli.IsTerminal(stdout) {
		out.Colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		out.Width, _, _ = term.GetSize(int(stdout.(*os.File).Fd())) // an unknown width folds nothing
	}
	for _, config := range r.Sources {
		to.inputs.Add(config.Source.Path)
	}
	// The folder comes first, so that a closed pipe cannot leave it stale.
	err = errors.Join(to.saveFolder(ctx, r, stderr), to.print(stdout, writer(chosen, out, r)))
	switch {
	case err != nil:
		return err
	case r.Fault != nil:
		return r.Fault
	case r.GateFailed && !opts.ExitZero:
		return record.ErrGateFailed
	}
	return nil
}

func (o Options) format() (format.Format, error) {
	if o.Query != "" && o.Format != "" {
		return format.Format{}, errors.New("--query prints its results instead of a report; leave out --format")
	}
	if o.Query != "" {
		return format.Query(o.Query)
	}
	return format.Named(cmp.Or(o.Format, "text"))
}
