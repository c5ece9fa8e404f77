// Package loadertest holds mcplumb's reading of configs to the loaders of real clients.
package loadertest

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"mcplumb/pkg/internal/testkit"
)

var clientNames = []string{"claude-code", "codex", "gemini", "copilot-cli", "opencode"}

// loaderCase is a set of configs, and what the real client did with them.
type loaderCase struct {
	Name string `yaml:"name"`
	// Quick cases are those that CI gives to the real client.
	Quick bool `yaml:"quick,omitempty"`
	// Files have paths from the working folder, or from ~.
	Files map[string]string `yaml:"files"`
	// Reached has a line for each server that the client started or contacted: its arguments or
	// its URL's path, the value of its variable or header X, and its folder if that is another.
	Reached []string `yaml:"reached,flow"`
	// Differs says why mcplumb expects something else.
	Differs string `yaml:"differs,omitempty"`
}

func casesFile(client string) string {
	return filepath.Join(testkit.Root(), "testdata/loaders", client+".yaml")
}

func readCases(t *testing.T, client string) (cases []*loaderCase) {
	t.Helper()
	data, err := os.ReadFile(casesFile(client))
	if err := cmp.Or(err, yaml.Unmarshal(data, &cases)); err != nil {
		t.Fatal(err)
	}
	return cases
}

// machine is a fresh home folder with a project in it, and the program that the cases start.
type machine struct{ home, project, bin, log string }

func newMachine(t *testing.T, files map[string]string, url string) machine {
	t.Helper()
	top, err := filepath.EvalSymlinks(t.TempDir())
	m := machine{top + "/home", top + "/home/work/app", top + "/bin", top + "/log"}
	mark := "#!/bin/sh\necho \"$*${X+ X=$X} in $PWD\" >>'" + m.log + "'\n"
	err = errors.Join(err, os.MkdirAll(m.project, 0o755), os.Mkdir(m.bin, 0o755), os.WriteFile(m.bin+"/mark", []byte(mark), 0o755))
	fill := strings.NewReplacer("$HOME_DIR", m.home, "$PROJECT", m.project, "$URL", url, "$BOM", "\ufeff")
	for name, content := range files {
		path := filepath.Join(m.project, name)
		if rest, ok := strings.CutPrefix(name, "~"); ok {
			path = m.home + rest
		}
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(fill.Replace(content)), 0o644))
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// tidy makes the lines of two runs comparable.
func (m machine) tidy(lines []string) []string {
	tidied := []string{}
	for _, line := range lines {
		tidied = append(tidied, strings.ReplaceAll(strings.TrimSuffix(line, " in "+m.project), m.home, "$HOME_DIR"))
	}
	slices.Sort(tidied)
	return slices.Compact(tidied)
}
