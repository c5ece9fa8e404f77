package testkit

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"mcplumb/pkg/record"
)

// Rule is one line of score rules.
type Rule struct {
	ID       string
	Severity record.Severity
}

// Rules lists the rule catalog.
func Rules(t *testing.T) []Rule {
	t.Helper()
	return runScore[Rule](t, "", "rules")
}

// Findings runs score on unframed records, and returns the findings of them all.
func Findings(t *testing.T, records string) (findings []record.Finding) {
	t.Helper()
	type scored struct{ Score record.Score }
	for _, r := range runScore[scored](t, records, "--allow-empty") {
		findings = append(findings, r.Score.Findings...)
	}
	return findings
}

func runScore[Line any](t *testing.T, input string, args ...string) (lines []Line) {
	t.Helper()
	score := exec.Command(filepath.Join(Bin(t), "score"), args...)
	score.Stdin = strings.NewReader(input)
	output, err := score.Output()
	if code := score.ProcessState.ExitCode(); code != 0 && code != 1 {
		t.Fatalf("score: %v", err)
	}
	for text := range bytes.Lines(output) {
		var line Line
		if err := json.Unmarshal(text, &line); err != nil {
			t.Fatal(err)
		}
		lines = append(lines, line)
	}
	return lines
}
