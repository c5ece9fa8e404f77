// Package render writes a report of a plan or of scored results.
//
// A report depends on the records alone: neither the clock nor the order of
// the servers changes a byte of it.
package render

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/jq"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/record"
)

// Options are the flags of render. The zero value prints text.
type Options struct {
	Format   string `short:"f" long:"format" value-name:"NAME" description:"text (default), markdown, json, html, sarif, junit, github, prometheus, badge-json or badge-markdown"`
	Query    string `long:"query" value-name:"JQ" unquote:"false" description:"Print what this jq expression gives for each record, instead of a report"`
	Output   string `short:"o" long:"output" value-name:"FILE" description:"Replace this file atomically, instead of printing"`
	All      bool   `long:"all" description:"Shorten nothing in text and markdown"`
	ExitZero bool   `long:"exit-zero" description:"Exit 0 when the gate failed; other errors still exit 2"`
	stream.Selection
	// Files are read in place of standard input.
	Files []string
}

// Run writes the report, even of input that is incomplete. It returns
// [record.ErrGateFailed] when the records say that the gate failed.
func Run(ctx context.Context, opts Options, stdin io.Reader, stdout, stderr io.Writer) error {
	write, err := opts.writer(stdout)
	if err != nil {
		return err
	}
	if err := checkOutput(opts.Output, opts.Files, stdin); err != nil {
		return err
	}
	source := loader{ctx: ctx, selection: opts.Selection, streams: cli.Streams{In: stdin, Out: stdout, Err: stderr}}
	if opts.Query != "" || opts.Format == "json" {
		source.spool = new(spool)
		defer source.spool.close()
	}
	load := source.load
	if opts.Format == "html" && len(opts.Files) > 1 {
		load = source.loadHistory
	}
	r, err := load(opts.Files)
	if err != nil {
		return err
	}
	err = deliver(opts.Output, stdout, func(w *bufio.Writer) error { return write(w, r) })
	switch {
	case err != nil:
		return err
	case r.fault != nil:
		return r.fault
	case r.gateFailed && !opts.ExitZero:
		return record.ErrGateFailed
	}
	return nil
}

// A format may ignore write errors, since the buffer keeps the first one.
type format func(*bufio.Writer, *report) error

func (o Options) writer(stdout io.Writer) (format, error) {
	if o.Query != "" {
		if o.Format != "" {
			return nil, errors.New("--query prints its results instead of a report; leave out --format")
		}
		query, err := jq.Compile(o.Query)
		if err != nil {
			return nil, fmt.Errorf("--query: %w", err)
		}
		return func(w *bufio.Writer, r *report) error { return writeQuery(w, r, query) }, nil
	}
	switch cmp.Or(o.Format, "text") {
	case "text":
		colour := o.Output == "" && cli.IsTerminal(stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		return func(w *bufio.Writer, r *report) error {
			document{page: &textPage{w: w, colour: colour}, report: r, all: o.All, wholePlan: o.All}.write()
			return nil
		}, nil
	case "markdown":
		return func(w *bufio.Writer, r *report) error {
			document{page: &markdownPage{w: w}, report: r, all: o.All, wholePlan: true}.write()
			return nil
		}, nil
	case "json":
		return writeJSON, nil
	case "html":
		return writeHTML, nil
	case "sarif":
		return writeSARIF, nil
	case "junit":
		return writeJUnit, nil
	case "github":
		return writeAnnotations, nil
	case "prometheus":
		return writeMetrics, nil
	case "badge-json":
		return writeBadgeJSON, nil
	case "badge-markdown":
		return writeBadgeMarkdown, nil
	}
	return nil, fmt.Errorf("there is no format %q; see render --help", o.Format)
}
