package render

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/outputs"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/safefile"
	"mcplumb/pkg/internal/spool"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/format"
	"mcplumb/pkg/render/internal/report"
)

// folderReports are the reports of --output-dir.
var folderReports = []struct{ name, format string }{
	{"metrics.prom", "prometheus"}, {"report.txt", "text"}, {"report.md", "markdown"}, {"report.json", "json"}, {"report.html", "html"},
	{"report.sarif", "sarif"}, {"junit.xml", "junit"}, {"annotations.txt", "github"}, {"badge.json", "badge-json"}, {"badge.md", "badge-markdown"},
}

// planReview is the document for the plan that plan leaves in the folder under the wrapper.
const planReview = "plan.md"

func (d *destination) inFolder(name string) string { return d.opts.OutputDir + "/" + name }

// prepareFolder refuses a folder in which an input, or a file of the user's own, has one of our names.
func (d *destination) prepareFolder() error {
	if d.opts.OutputDir == "" {
		return nil
	}
	names := []string{outputs.Run, outputs.FailedRun, outputs.Evidence, outputs.OldEvidence}
	if d.wrapper != nil {
		names = append(names, outputs.Plan, planReview)
	}
	for _, report := range folderReports {
		names = append(names, report.name)
	}
	for _, name := range names {
		file := d.file(d.inFolder(name))
		if file.MakeFolder = true; name == outputs.Run {
			file.Inputs = d.inputs
		}
		if err := file.Check(); err != nil {
			return fmt.Errorf("--output-dir: %w", err)
		}
		if outputs.IsForeign(file.Path) {
			return fmt.Errorf("--output-dir would replace %s, which mcplumb did not write; move it, or name another folder", filepath.Clean(file.Path))
		}
	}
	return os.MkdirAll(d.opts.OutputDir, 0o777)
}

func (d *destination) saveFolder(ctx context.Context, r *report.Report, stderr io.Writer) error {
	if d.opts.OutputDir == "" {
		return nil
	}
	// The capture comes last, so that a write which fails cannot leave a moved baseline behind.
	err := errors.Join(d.saveReports(r, func(string) bool { return true }), d.savePlanReview(ctx))
	if err == nil && d.attestation != nil {
		err = d.file(d.inFolder(outputs.Evidence)).Write(d.stream(r, d.attestation))
	}
	if err != nil {
		return err
	}
	run, failed := safefile.File{Path: d.inFolder(outputs.Run), Inputs: d.inputs}, d.file(d.inFolder(outputs.FailedRun))
	if d.keepsLastRun(r) {
		cli.Say(stderr, "render", fmt.Errorf("%s stays as it was, as this run failed or checked less; its capture is %s", run.Path, failed.Path))
		failed.Sources = []string{run.Path}
		return failed.Write(d.stream(r, nil))
	}
	if err := run.Write(d.stream(r, nil)); err != nil {
		return err
	}
	return unlessAbsent(os.Remove(failed.Path))
}

// saveReports also moves the last run's evidence aside, since it must not pass for this one's.
func (d *destination) saveReports(r *report.Report, mayWrite func(path string) bool) error {
	if d.opts.OutputDir == "" {
		return nil
	}
	var errs []error
	if evidence, aside := d.inFolder(outputs.Evidence), d.inFolder(outputs.OldEvidence); mayWrite(evidence) && mayWrite(aside) && d.attestation == nil {
		errs = append(errs, unlessAbsent(os.Rename(evidence, aside)))
	}
	for _, report := range folderReports {
		if path := d.inFolder(report.name); mayWrite(path) {
			errs = append(errs, d.saveReport(path, report.format, r))
		}
	}
	return errors.Join(errs...)
}

func (d *destination) saveReport(path, formatName string, r *report.Report) error {
	chosen, err := format.Named(formatName)
	if err != nil {
		return err
	}
	return d.file(path).Write(writer(chosen, format.Output{All: d.opts.All}, r))
}

func (d *destination) savePlanReview(ctx context.Context) error {
	plan := d.inFolder(outputs.Plan)
	if !paths.Exists(plan) || d.wrapper == nil {
		return nil
	}
	r, err := report.Loader{Streams: cli.Streams{Err: io.Discard}}.Load(context.WithoutCancel(ctx), []string{plan})
	if err != nil {
		return err
	}
	return d.saveReport(d.inFolder(planReview), "markdown", r)
}

func unlessAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// capture holds the records as they were read, until it is known which file they go to.
type capture struct {
	spool       *spool.Spool
	lines       []spool.Entry
	last        []byte
	attestation []byte
}

func (c *capture) keep(r *record.Record) {
	if r.Kind == record.KindAttestation {
		c.attestation = append(r.AppendJSON(c.attestation), '\n')
		return
	}
	c.last = append(r.AppendJSON(c.last[:0]), '\n')
	c.lines = append(c.lines, c.spool.Add(c.last))
}

func (c *capture) stream(r *report.Report, attestation []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		buffer := bufio.NewWriterSize(w, 64<<10) // it keeps the first error
		for _, entry := range c.lines {
			line, err := c.spool.Read(entry)
			if err != nil {
				return err
			}
			_, _ = buffer.Write(line)
		}
		// A line that could not be read is gone, and must not leave a capture that looks whole.
		if !r.End.Complete && !bytes.Contains(c.last, []byte(`"complete":false`)) {
			_, _ = buffer.WriteString(incompleteStream)
		}
		_, _ = buffer.Write(attestation)
		return buffer.Flush()
	}
}

const (
	incompleteEnd    = `{"v":1,"kind":"end","complete":false}` + "\n"
	incompleteStream = `{"v":1,"kind":"begin"}` + "\n" + incompleteEnd
)
