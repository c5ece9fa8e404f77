package shiptest

import (
	"os/exec"
	"path/filepath"
	"regexp"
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

// A remote server may now get a redirected request, and a planned call is now followed, so their digests hold in all but that.
// The server "script" has a cwd that Claude Code ignores, so it now starts in another folder, which no approval covered.
func TestReleasedDigestsHold(t *testing.T) {
	const script = `set -f; plan $ARGS > plan; render --query 'select(.plan) | "\(.name) \(.plan.digest) \(.plan.transport)"' plan
		probe --runtime-approval-digest "$DIGEST" plan > /dev/null || echo refused`
	want := map[string]map[string]string{}
	for _, row := range append(released(t, "digests.tsv"), released(t, "e9d5d1d/digests.tsv")...) {
		if want[row[0]] == nil {
			want[row[0]] = map[string]string{}
		}
		want[row[0]][row[1]] = row[2]
	}
	for args, digests := range want {
		result := run(t, 0, inProject+script, "ARGS="+args, "DIGEST="+digests["(whole plan)"])
		remote, calls := false, strings.Contains(args, "--calls")
		for line := range strings.Lines(strings.TrimSuffix(result.Stdout, "refused\n")) {
			server := strings.Fields(line)
			if remote = remote || server[2] != "stdio"; (server[1] == digests[server[0]]) != (server[2] == "stdio" && !calls && server[0] != "script") {
				t.Errorf("plan %s: %s was released with %s", args, line, digests[server[0]])
			}
		}
		moved := strings.Contains("\n"+result.Stdout, "\nscript ")
		if (remote || calls || moved) != strings.HasSuffix(result.Stdout, "refused\n") ||
			(remote && !moved) != strings.Contains(result.Stderr, "307 or 308") || (calls && !moved) != strings.Contains(result.Stderr, "second era") {
			t.Errorf("plan %s: %s", args, result)
		}
	}
}

// Without consent, probe checks the approval and contacts nothing.
func TestReleasedApprovalHolds(t *testing.T) {
	const check = ` .mcp.json | probe --approved-plan "$RELEASED/approved.ndjson"`
	run(t, 0, inProject+`plan --where '.plan.transport == "stdio" and .name != "script"'`+check)
	contains(t, run(t, 2, inProject+"plan"+check).Stderr, "script: changed: cwd", "public: this release adds traffic", "307 or 308", "approval refused")
	contains(t, run(t, 2, inProject+"plan --checks full"+check).Stderr, "public: changed: checks", "approval refused")
}

func TestReleasedBaselinesHold(t *testing.T) {
	const check = `plan broken.json | probe --allow-exec --record-catalog | score --baseline "$RELEASED/$BASELINE" --exit-zero |
		render --query '.score.findings[]? | "\(.id) \(.baseline)"'`
	for _, baseline := range []string{"baseline.ndjson", "e9d5d1d/baseline.ndjson"} {
		contains(t, run(t, 0, inProject+check, "BASELINE="+baseline).Stdout, "mcp.tool.schema_invalid known", "plugin.runtime.tool_call.skipped known")
	}
}

func TestReleasedWaiversHold(t *testing.T) {
	const check = `plan broken.json | probe --allow-exec | score --policy "$RELEASED/e9d5d1d/waivers.yaml" --now 2027-01-01 --exit-zero |
		render --query '.score.findings[]? | "\(.id): \(.suppression.reason)"'`
	contains(t, run(t, 0, inProject+check).Stdout, "mcp.tool.schema_invalid: Being rewritten", "plugin.runtime.tool_call.skipped: No call is planned")
}

func TestReleasedEvidenceHolds(t *testing.T) {
	const verify = `sign verify --key "$RELEASED/e9d5d1d/evidence.pub" --require-whole --subject broken.sh "$RELEASED/e9d5d1d/evidence.ndjson"`
	run(t, 0, inProject+verify)
	run(t, 1, inProject+"echo >>broken.sh; "+verify)
}

var helpFlag = regexp.MustCompile(`(?m)^ {2}(?:-\w, | {4})(--[a-z-]+=?)`)

// flagsOf lists the flags in a command's help. One that takes a value ends in "=".
func flagsOf(t *testing.T, command string) (flags []string) {
	for _, match := range helpFlag.FindAllStringSubmatch(run(t, 0, command+" --help").Stdout, -1) {
		flags = append(flags, match[1])
	}
	return flags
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
