package plan_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/plan"
	"mcplumb/pkg/record"
)

// files maps paths to contents. A content of "-> target" makes a symbolic link.
type files map[string]string

// project writes the files into a new working directory, away from the real home folder.
func project(t *testing.T, tree files) string {
	t.Helper()
	root := t.TempDir()
	t.Chdir(root)
	t.Setenv("HOME", filepath.Join(root, "home"))
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	for _, name := range []string{"CODEX_HOME", "CLAUDE_CONFIG_DIR", "COPILOT_HOME", "GEMINI_CLI_HOME"} {
		t.Setenv(name, "")
	}
	for name, content := range tree {
		err := os.MkdirAll(filepath.Dir(name), 0o755)
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			err = errors.Join(err, os.Symlink(target, name))
		} else {
			err = errors.Join(err, os.WriteFile(name, []byte(content), 0o644))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return root
}

type result struct {
	servers        []*record.Server
	sources        []*record.Source
	end            *record.End
	stdout, stderr string
	err            error
}

func run(t *testing.T, opts plan.Options, stdin string) result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	err := plan.Run(t.Context(), opts, strings.NewReader(stdin), &stdout, &stderr)
	got := result{stdout: stdout.String(), stderr: stderr.String(), err: err}
	for reader := record.NewReader(&stdout, "output"); ; {
		r, err := reader.Next()
		switch {
		case errors.Is(err, io.EOF):
			return got
		case err != nil:
		case r.Kind == record.KindServer:
			var s *record.Server
			s, err = r.Server()
			got.servers = append(got.servers, s)
		case r.Kind == record.KindSource:
			var s *record.Source
			s, err = r.Source()
			got.sources = append(got.sources, s)
		case r.Kind == record.KindEnd:
			got.end, err = r.End()
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func mustRun(t *testing.T, opts plan.Options, stdin string) result {
	t.Helper()
	got := run(t, opts, stdin)
	if got.err != nil || !got.end.Complete {
		t.Fatalf("plan failed: %v\n%s", got.err, got.stderr)
	}
	return got
}

func arguments(names ...string) plan.Options { return plan.Options{Files: names} }

// oneServer is a config with a single entry.
func oneServer(entry string) string { return `{"mcpServers": {"s": ` + entry + `}}` }

// outlines gives one line for each server: name, transport, destination and whatever else is set.
func (r result) outlines() []string {
	var lines []string
	for _, s := range r.servers {
		p := &s.Plan
		line := strings.TrimSpace(fmt.Sprintf("%s %s %s", s.Name, p.Transport, p.Destination()))
		for _, values := range []map[string]string{p.Headers, p.Env} {
			for _, name := range slices.Sorted(maps.Keys(values)) {
				line += " [" + name + "=" + values[name] + "]"
			}
		}
		if p.Enabled != nil {
			line += " off"
		}
		if p.SkipReason != "" {
			line += " skipped"
		}
		for _, problem := range p.Problems {
			line += " !" + string(problem.Kind)
		}
		if p.Refusal != nil {
			line += " refused:" + string(p.Refusal.Reason)
		}
		lines = append(lines, line)
	}
	return lines
}

func (r result) expect(t *testing.T, want ...string) {
	t.Helper()
	if got := r.outlines(); !slices.Equal(got, want) {
		t.Errorf("got:\n  %s\nwant:\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}

func (r result) messages() string { return fmt.Sprint(r.stderr, r.err) }
