package loadertest

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/plan"
	"mcplumb/pkg/record"
)

const unusedURL = "http://127.0.0.1:9"

// enter makes the machine's folders those of this process.
func (m machine) enter(t *testing.T) {
	t.Chdir(m.project)
	t.Setenv("HOME", m.home)
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_STATE_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR", "COPILOT_HOME", "GEMINI_CLI_HOME"} {
		t.Setenv(name, "")
	}
}

// expected tells which servers the client reaches according to plan --installed, in the form of [loaderCase.Reached].
func (m machine) expected(t *testing.T, client, url string) []string {
	t.Helper()
	var out bytes.Buffer
	// A broken file is an error, and the rest is planned all the same.
	_ = plan.Run(t.Context(), plan.Options{Installed: true, Client: client}, nil, &out, io.Discard)
	var lines []string
	for reader := record.NewReader(&out, "the plan"); ; {
		r, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return m.tidy(lines)
		} else if err != nil {
			t.Fatal(err)
		}
		if s, err := r.Server(); r.Kind == record.KindServer && err == nil && s.Source.Stopped == "" && s.Plan.Transport != record.TransportNone {
			lines = append(lines, outline(&s.Plan, url))
		}
	}
}

func outline(p *record.Plan, url string) string {
	line := strings.Join(p.Args, " ") + strings.TrimPrefix(p.URL, url)
	if value := p.Env["X"] + p.Headers["X"]; value != "" {
		line += " X=" + value
	}
	if p.Cwd != "" {
		line += " in " + p.Cwd
	}
	return template.Expand(line, func(reference template.Part) string {
		if reference.Name == "V" {
			return "v"
		}
		return reference.Text
	})
}

func TestPlanAgreesWithLoaders(t *testing.T) {
	var cases, files, sameServers, agreed int
	for _, client := range clientNames {
		for _, c := range readCases(t, client) {
			t.Run(client+"/"+c.Name, func(t *testing.T) {
				m := newMachine(t, c.Files, unusedURL)
				m.enter(t)
				got := m.expected(t, client, unusedURL)
				agrees := slices.Equal(got, c.Reached)
				if cases, files = cases+1, files+len(c.Files); agrees {
					agreed++
				}
				if slices.EqualFunc(got, c.Reached, sameServer) {
					sameServers++
				}
				if agrees == (c.Differs != "") {
					t.Errorf("mcplumb expects %q, and the client reached %q; the case allows for %q", got, c.Reached, c.Differs)
				}
			})
		}
	}
	t.Logf("of %d cases with %d files, %d agree on the servers, and %d on their values and folders too", cases, files, sameServers, agreed)
}

// sameServer goes by the first argument, which the cases use as a name.
func sameServer(a, b string) bool {
	name, _, _ := strings.Cut(a, " ")
	return strings.HasPrefix(b+" ", name+" ")
}
