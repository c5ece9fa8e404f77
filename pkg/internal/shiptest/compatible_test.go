package shiptest

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/internal/testkit"
)

// inProject enters a copy of the project that the released files were made from.
const inProject = `RELEASED=$ROOT/testdata/released; cp -R "$RELEASED/project" .; cd project` + "\n"

func released(t *testing.T, name string) (rows [][]string) {
	for line := range strings.Lines(read(t, testkit.Root(), "testdata/released", name)) {
		rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
	}
	return rows
}

func TestReleasedDigestsHold(t *testing.T) {
	const list = `set -f; plan $ARGS | render --query 'select(.plan or .planDigest) | "\(.name // "(whole plan)") \(.plan.digest // .planDigest)"'`
	want := map[string][]string{}
	for _, row := range released(t, "digests.tsv") {
		want[row[0]] = append(want[row[0]], row[1]+" "+row[2])
	}
	for args, digests := range want {
		contains(t, run(t, 0, inProject+list, "ARGS="+args).Stdout, digests...)
	}
}

// Without consent, probe checks the approval and contacts nothing.
func TestReleasedApprovalHolds(t *testing.T) {
	const check = ` .mcp.json | probe --approved-plan "$RELEASED/approved.ndjson"`
	run(t, 0, inProject+"plan"+check)
	contains(t, run(t, 2, inProject+"plan --checks full"+check).Stderr, "approval refused")
}

func TestReleasedBaselineHolds(t *testing.T) {
	const check = `plan broken.json | probe --allow-exec | score --baseline "$RELEASED/baseline.ndjson" |
		render --query '.score.findings[]? | "\(.id) \(.baseline)"'`
	contains(t, run(t, 0, inProject+check).Stdout, "mcp.tool.schema_invalid known", "plugin.runtime.tool_call.skipped known")
}

func TestReleasedFlagsRemain(t *testing.T) {
	flags := map[string][]string{}
	for _, row := range released(t, "flags.tsv") {
		command, flag := row[0], row[1]
		if flags[command] == nil {
			flags[command] = flagsOf(t, command)
		}
		if !slices.Contains(flags[command], flag) {
			t.Errorf("%s has lost %s", command, flag)
		}
	}
}

var helpFlag = regexp.MustCompile(`(?m)^ {2}(?:-\w, | {4})(--[a-z-]+=?)`)

// flagsOf lists the flags in a command's help. One that takes a value ends in "=".
func flagsOf(t *testing.T, command string) (flags []string) {
	for _, match := range helpFlag.FindAllStringSubmatch(run(t, 0, command+" --help").Stdout, -1) {
		flags = append(flags, match[1])
	}
	return flags
}

func TestReleasedRulesRemain(t *testing.T) {
	rules := testkit.Rules(t)
	for _, row := range released(t, "rules.txt") {
		if !slices.ContainsFunc(rules, func(r testkit.Rule) bool { return r.ID == row[0] }) {
			t.Errorf("the rule %s is gone", row[0])
		}
	}
}

func TestGoDocShowsEveryOption(t *testing.T) {
	for stage, pkg := range map[string]string{"plan": "plan", "probe": "probe", "sse-observe": "observe", "score": "score", "render": "render", "sign": "sign"} {
		doc, err := exec.Command("go", "-C", testkit.Root(), "doc", "-all", "./"+filepath.Join("pkg", pkg)).Output()
		if err != nil {
			t.Fatal(err)
		}
		// A field and its flag have the same letters, or the field's tag or comment names the flag.
		letters := strings.NewReplacer("-", "", "=", "")
		shown := letters.Replace(strings.ToLower(string(doc)))
		for _, flag := range flagsOf(t, stage) {
			if flag != "--help" && flag != "--version" && !strings.Contains(shown, letters.Replace(flag)) {
				t.Errorf("go doc does not show %s %s", stage, flag)
			}
		}
	}
}
