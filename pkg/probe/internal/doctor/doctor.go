// Package doctor checks an installation.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/outputs"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/text"
)

// Command is probe doctor.
func Command() cli.Program {
	var opts struct {
		Serve bool `long:"serve-sample" hidden:"true"`
	}
	return cli.Program{
		Name:        "probe doctor",
		Summary:     "check this installation",
		Description: "Shows the versions, the client configs and the sandboxes here, and checks a sample server.",
		Example:     "probe doctor | tee doctor.txt",
		Options:     &opts,
		Run: func(ctx context.Context, args []string, streams cli.Streams) error {
			if len(args) > 0 {
				return errors.New("doctor takes no arguments")
			}
			if opts.Serve {
				return serveSample(streams.In, streams.Out)
			}
			return examine(ctx, streams.Out)
		},
	}
}

type doctor struct {
	ctx context.Context
	out io.Writer
	// self is this program, beside which the others lie.
	self, scratch string
}

func examine(ctx context.Context, out io.Writer) (err error) {
	d := doctor{ctx: ctx, out: out}
	if d.self, err = os.Executable(); err != nil {
		return err
	}
	if d.scratch, err = os.MkdirTemp("", "mcplumb-doctor-"); err != nil {
		return err
	}
	defer os.RemoveAll(d.scratch)
	d.self = paths.Real(d.self)

	fmt.Fprintln(out, "Programs")
	for _, stage := range []string{"plan", "probe", "sse-observe", "score", "render", "sign"} {
		version, _ := d.run(d.stage(stage), "--version")
		d.item(version)
	}
	fmt.Fprintln(out, "\nClient configs")
	d.listConfigs()
	fmt.Fprintln(out, "\nSandboxes")
	d.listSandboxes()
	fmt.Fprintln(out, "\nA sample server, through all six programs")
	cause, ok := d.checkSample("--output-dir=out", "--sign-key-env=SAMPLE_KEY")
	if ok {
		cause, ok = d.run(d.stage("sign"), "verify", "--sign-key-env=SAMPLE_KEY", "--require-pass", "out/"+outputs.Evidence)
	}
	if !ok {
		d.item("failed: " + cause)
		return errors.New("this installation does not work")
	}
	d.item("passed")
	return nil
}

func (d doctor) item(line string) { fmt.Fprintln(d.out, " ", text.LogLine(line)) }

// stage gives a program's path, under the prefix that this one was installed with.
func (d doctor) stage(name string) string { return strings.TrimSuffix(d.self, "probe") + name }

func (d doctor) run(program string, args ...string) (output string, ok bool) {
	cmd := exec.CommandContext(d.ctx, program, args...)
	cmd.Dir = d.scratch
	cmd.Env = append(cmd.Environ(), "SAMPLE_KEY=mcplumb-doctor-signs-only-its-sample")
	printed, err := cmd.CombinedOutput()
	if err != nil && len(printed) == 0 {
		return err.Error(), false
	}
	return strings.ReplaceAll(strings.TrimSpace(string(printed)), "\n", "; "), err == nil
}

func (d doctor) checkSample(flags ...string) (cause string, ok bool) {
	const failures = `.score.findings[]? | select(.severity == "fail") | "\(.message). \(.suggestedFix)"`
	return d.run(filepath.Join(filepath.Dir(d.self), "mcplumb"), append(flags, "--allow-exec", "--query", failures, "--", d.self, "doctor", "--serve-sample")...)
}

func (d doctor) listConfigs() {
	setup, _ := config.Installed("") // what could not be listed is not found
	found := false
	for _, name := range setup.Paths() {
		if file, err := config.Load(config.Path{Name: name}); err == nil && !file.Unrelated {
			found = true
			d.item(file.Source.Client + ": " + file.Source.Path)
		}
	}
	if !found {
		d.item("none found")
	}
}

func (d doctor) listSandboxes() {
	for _, sandbox := range []string{"bwrap", "podman", "docker"} {
		d.item(sandbox + ": " + d.trySandbox(sandbox))
	}
}

func (d doctor) trySandbox(name string) string {
	if _, err := exec.LookPath(name); err != nil {
		return "not installed"
	}
	if name == "bwrap" {
		if cause, ok := d.checkSample("--sandbox=bwrap"); !ok {
			return "does not work: " + cause
		}
		return "works"
	}
	if _, ok := d.run(name, "info"); !ok {
		return "does not work; '" + name + " info' says why"
	}
	return "the engine answers; no container was started, as that needs an image"
}
