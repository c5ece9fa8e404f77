//go:build interop

package shiptest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"mcplumb/pkg/internal/testkit"
)

type action struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []step }
}

type step struct {
	ID, Uses, Shell, Run string            `yaml:",omitempty"`
	With, Env            map[string]string `yaml:",omitempty"`
}

type inputs = map[string]string

func actionPath() string { return filepath.Join(testkit.Root(), "scripts", "action") }

func parseYAML[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// actionRun is what a runner would show of one use of the Action.
type actionRun struct {
	log, summary string
	outputs      map[string]string
}

var inputExpression = regexp.MustCompile(`^\$\{\{ inputs\.([a-z-]+) \}\}$`)

// useAction runs the steps of action.yml as a runner does, in dir. Unless build
// is set, the test's own programs stand in for those of the build step.
func useAction(t *testing.T, code int, dir string, build bool, with inputs, env ...string) actionRun {
	t.Helper()
	a, temp := parseYAML[action](t, read(t, actionPath(), "action.yml")), t.TempDir()
	script := `cd "$GITHUB_WORKSPACE"; touch "$GITHUB_STEP_SUMMARY"` + "\n"
	for _, s := range a.Runs.Steps {
		if s.ID == "build" && !build {
			s.Run = `mkdir "$RUNNER_TEMP/mcplumb"; ln -s "$(dirname "$(command -v plan)")" "$RUNNER_TEMP/mcplumb/bin"`
		}
		script += "bash --noprofile --norc -eo pipefail -c " + quote([]string{s.Run}) + "\n"
		for variable, expression := range s.Env {
			name := inputExpression.FindStringSubmatch(expression)[1]
			value, given := with[name]
			if !given {
				value = a.Inputs[name].Default
			}
			env = append(env, variable+"="+value)
		}
	}
	result := run(t, code, script, append(env, "GITHUB_WORKSPACE="+dir, "GITHUB_ACTION_PATH="+actionPath(), "RUNNER_TEMP="+temp,
		"GITHUB_OUTPUT="+temp+"/output", "GITHUB_STEP_SUMMARY="+temp+"/summary")...)
	outputs := map[string]string{}
	for line := range strings.Lines(read(t, temp, "output")) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		if _, declared := a.Outputs[name]; !declared {
			t.Errorf("the script wrote an output that action.yml lacks: %q", line)
		}
		outputs[name] = value
	}
	return actionRun{result.Stdout + result.Stderr, read(t, temp, "summary"), outputs}
}

func (r actionRun) expect(t *testing.T, status, gate string) {
	t.Helper()
	if r.outputs["status"] != status || r.outputs["gate"] != gate {
		t.Errorf("want status %s and gate %s, got %v\n%s", status, gate, r.outputs, r.log)
	}
}

// actionlint checks the steps of a workflow only, so they are also set in one.
func TestActionPassesActionlint(t *testing.T) {
	a := parseYAML[action](t, read(t, actionPath(), "action.yml"))
	declared, wired := map[string]any{}, map[string]string{}
	for _, s := range a.Runs.Steps {
		if strings.Contains(s.Run, "${{") {
			t.Errorf("an expression is pasted into a script: %s", s.Run)
		}
		for variable, expression := range s.Env {
			wired[variable] = expression
		}
	}
	script := read(t, actionPath(), "check")
	for name := range a.Inputs {
		declared[name] = map[string]string{"type": "string"}
		if wired["INPUT_"+strings.ToUpper(strings.ReplaceAll(name, "-", "_"))] != "${{ inputs."+name+" }}" || !strings.Contains(script, name) {
			t.Errorf("the input %s does not reach the script", name)
		}
	}
	outputs := map[string]string{}
	for name, output := range a.Outputs {
		outputs[name] = output.Value
	}
	workflow, err := yaml.Marshal(map[string]any{
		"on": map[string]any{"workflow_call": map[string]any{"inputs": declared}},
		"jobs": map[string]any{
			"inline": map[string]any{"runs-on": "ubuntu-latest", "steps": a.Runs.Steps, "outputs": outputs},
			"caller": map[string]any{"runs-on": "ubuntu-latest", "steps": []step{{Uses: "./scripts/action"}}},
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	lintWorkflow(t, string(workflow))
}

func lintWorkflow(t *testing.T, workflow string) {
	t.Helper()
	run(t, 0, `mkdir -p .git .github/workflows scripts; cp -R "$ROOT/scripts/action" scripts
		printf '%s' "$WORKFLOW" > .github/workflows/check.yml; actionlint`, "WORKFLOW="+workflow)
}

func TestActionBuildsAndByDefaultContactsNothing(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, ".mcp.json"), config("docs", untouched(t)))
	result := useAction(t, 0, dir, true, nil)
	result.expect(t, "skipped", "pass")
	contains(t, result.log, "only the plan is checked")
}

func local(targets string, more ...string) inputs {
	with := inputs{"targets": targets, "allow-network": "true", "allow-local-network": "true"}
	for i := 0; i < len(more); i += 2 {
		with[more[i]] = more[i+1]
	}
	return with
}

func TestActionReportsAFailure(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "my $(touch ran).json"), config("notes", testkit.GoServer(t, "broken")))
	result := useAction(t, 1, dir, false, local("\n  my $(touch ran).json\r\n", "output-dir", "my reports", "gate", `.name != "'; touch ran; '"`))
	result.expect(t, "fail", "fail")
	contains(t, result.log, "::error")
	contains(t, result.summary, "notes")
	contains(t, read(t, result.outputs["sarif"]), `"2.1.0"`)
	if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil || result.outputs["output-dir"] != dir+"/my reports" {
		t.Errorf("an input was read as shell: %v", result.outputs)
	}
}

func TestActionSendsASecretOnlyWhenBoundOrApproved(t *testing.T) {
	const header, token = "Authorization: Bearer ${TOKEN}", "open-sesame"
	dir, url := t.TempDir(), testkit.GoServer(t, "gosdk-auth", "TEST_TOKEN="+token)
	run(t, 0, `cd "$DIR"; plan --header "$HEADER" "$URL" > approved.ndjson`, "DIR="+dir, "HEADER="+header, "URL="+url)
	for _, grant := range [][]string{
		{"allow-env", "TOKEN=" + strings.TrimSuffix(url, "/mcp")},
		{"allow-env", "TOKEN", "approved-plan", "approved.ndjson"},
	} {
		with := local(url, append(grant, "headers", header, "require-remote-reliability", "true")...)
		useAction(t, 0, dir, false, with, "TOKEN="+token).expect(t, "pass", "pass")
	}
}

func TestActionRefusesUnsafeInputs(t *testing.T) {
	url := untouched(t)
	for _, test := range []struct {
		with    inputs
		message string
	}{
		{local(url, "allow-env", "A=http://127.0.0.1\nTOKEN"), "must be NAME=ORIGIN"},
		{local(url, "allow-env", "TOKEN="), "must be NAME=ORIGIN"},
		{local(url, "allow-exec", "no"), "must be true or false"},
		{local(url + "\n--allow-exec"), "a target cannot start with"},
		{local(" \n"), "targets is empty"},
		{local(url, "output-dir", "out\ngate=pass"), "must be one line"},
		{local(url, "require-runtime-approval", "true"), "--require-runtime-approval"},
		{local(url, "runtime-approval-digest", "sha256:"+strings.Repeat("0", 64)), "digest"},
	} {
		result := useAction(t, 2, t.TempDir(), false, test.with)
		result.expect(t, "error", "fail")
		contains(t, result.log, test.message)
	}
}
