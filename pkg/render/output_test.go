package render

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func content(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestOutputIsReplacedWholeOrNotAtAll(t *testing.T) {
	input, path := captureOf(&failedRun, broken("a")), save(t, "report", "old")
	alias := filepath.Join(t.TempDir(), "alias")
	if err := os.Symlink(path, alias); err != nil {
		t.Fatal(err)
	}
	if got := run(Options{Query: ".name, error", Output: path}, input); got.code != 2 || content(t, path) != incompleteEnd {
		t.Errorf("a failed query gave exit %d and left %q", got.code, content(t, path))
	}
	before, _ := os.Stat(path)
	if got := run(Options{Output: alias}, input); got.code != 1 || got.out != "" || content(t, path) != rendered("text", input) {
		t.Errorf("exit %d, printed %q, wrote %q", got.code, got.out, content(t, path))
	}
	if after, _ := os.Stat(path); os.SameFile(before, after) || after.Mode() != before.Mode() {
		t.Errorf("the file was written in place, or its mode went from %v to %v", before.Mode(), after.Mode())
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
}

func TestBrokenRunReplacesAStalePass(t *testing.T) {
	path := save(t, "mcp.prom", "mcplumb_gate_passed 1\n")
	run(Options{Format: "prometheus", Output: path}, "")
	expect(t, content(t, path), "mcplumb_gate_passed 0")
}

func TestOutputNeverReplacesTheInput(t *testing.T) {
	input := captureOf(&passedRun, healthy("a"))
	path := save(t, "run.ndjson", input)
	if got := run(Options{Files: []string{path}, Output: path}, ""); got.code != 2 || content(t, path) != input {
		t.Errorf("exit %d: %s", got.code, got.messages)
	}
}

func TestUnwritableOutputNamesTheFile(t *testing.T) {
	for _, path := range []string{t.TempDir(), filepath.Join(t.TempDir(), "missing", "report")} {
		expect(t, run(Options{Output: path}, captureOf(&passedRun, healthy("a"))).messages, "cannot write "+path+": ")
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestFullDiskOutranksTheVerdict(t *testing.T) {
	for _, opts := range everyOutput() {
		opts.ExitZero = true
		err := Run(context.Background(), opts, strings.NewReader(captureOf(&failedRun, broken("a"))), fullDisk{}, io.Discard)
		if !errors.Is(err, syscall.ENOSPC) {
			t.Errorf("%+v: %v", opts, err)
		}
	}
}
