package shiptest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/internal/testkit"
)

// recorders puts the wrapper beside stand-ins that write down their arguments,
// and exit with $CODE if they are the stage named by $FAILING.
const recorders = `
cp "$ROOT/scripts/mcplumb" .
for stage in plan probe sse-observe score render sign; do
	cat > $stage <<'EOF'
#!/bin/sh
stage=${0##*/}
case ${1-} in --list-flags) exec "$stage" "$1" ;; esac
[ -e "$LOG/$stage" ] || { for arg; do printf '%s\0' "$arg"; done > "$LOG/$stage"; }
cat > /dev/null
[ "$stage" != "${FAILING-}" ] || exit "$CODE"
EOF
	chmod +x $stage
done
`

func quote(args []string) string {
	var words []string
	for _, arg := range args {
		words = append(words, "'"+strings.ReplaceAll(arg, "'", `'\''`)+"'")
	}
	return strings.Join(words, " ")
}

// routed gives the arguments of the first run of each stage.
func routed(t *testing.T, shell string, args ...string) map[string][]string {
	t.Helper()
	log := t.TempDir()
	run(t, 0, recorders+shell+" ./mcplumb "+quote(args), "LOG="+log)
	got := map[string][]string{}
	for _, stage := range stages {
		if data, err := os.ReadFile(filepath.Join(log, stage)); err == nil {
			words := strings.Split(string(data), "\x00")
			got[stage] = slices.DeleteFunc(words[:len(words)-1], func(word string) bool { return strings.HasPrefix(word, "--wrapper-") })
		}
	}
	return got
}

func TestEveryFlagReachesTheStagesThatTakeIt(t *testing.T) {
	takers := map[string][]string{}
	for _, stage := range stages {
		for _, flag := range flagsOf(t, stage) {
			takers[flag] = append(takers[flag], stage)
		}
	}
	// The wrapper answers for itself, and --raw reads a captured stream instead of a plan.
	for _, flag := range []string{"--help", "--version", "--raw"} {
		delete(takers, flag)
	}
	// Once plan has chosen the servers, nothing is left to choose.
	takers["--where="] = []string{"plan"}

	help := run(t, 0, "mcplumb --help-all").Stdout
	for flag, want := range takers {
		contains(t, help, " "+flag)
		t.Run(flag, func(t *testing.T) {
			t.Parallel()
			if strings.HasSuffix(flag, "=") {
				flag += "value"
			}
			got := routed(t, "sh", "--output-dir=out", "--sign-key-env=OTHER", "--allow-env=OTHER", flag)
			for _, stage := range stages {
				if slices.Contains(got[stage], flag) != slices.Contains(want, stage) {
					t.Errorf("%s is for %v, but %s got %q", flag, want, stage, got[stage])
				}
			}
		})
	}
}

func TestArgumentsSurvive(t *testing.T) { argumentsSurvive(t, "sh") }

func argumentsSurvive(t *testing.T, shell string) {
	const awkward = "a  b 'c' \"d\" $(echo e) `echo f` * \\n=\n--allow-network\n"
	got := routed(t, shell, "my config.json", "--gate", awkward, "--header="+awkward, "--timeout", "--help", "--policy", "", "-f", "json",
		"--runtime", "*", "-", "--", "my server", "--allow-network", "", "--unknown", "--", "-f", awkward)
	want := map[string][]string{
		"plan":        {"my config.json", "--header=" + awkward, "*", "-", "--", "my server", "--allow-network", "", "--unknown", "--", "-f", awkward},
		"probe":       {"--timeout=--help", "--allow-exec"},
		"sse-observe": {"--timeout=--help"},
		"score":       {"--gate=" + awkward, "--policy="},
		"render":      {"--format=json"},
	}
	for _, stage := range stages {
		if !slices.Equal(got[stage], want[stage]) {
			t.Errorf("%s got %q, want %q", stage, got[stage], want[stage])
		}
	}
}

func TestCommandCannotGiveConsent(t *testing.T) {
	got := routed(t, "sh", "--", "server", "--allow-exec", "--runtime")
	if _, probed := got["probe"]; probed || !slices.Equal(got["score"], []string{"--plan-only"}) {
		t.Errorf("more than the plan was checked: %q", got)
	}
}

func TestBadUsagePlansNothing(t *testing.T) {
	for args, message := range map[string]string{
		"--allow-everything":            "unknown flag --allow-everything",
		"-x":                            "unknown flag -x",
		"--raw":                         "unknown flag --raw",
		"'--allow-network --keep-url'":  "unknown flag",
		"'--allow-*'":                   "unknown flag",
		`"$(printf -- '--\033[2J')"`:    "unknown flag --; see",
		"--token=hunter2":               "unknown flag --token; see",
		"--allow-network=false":         "--allow-network takes no value",
		"--runtime=false":               "--runtime takes no value",
		"--timeout":                     "--timeout needs a value",
		"--key release.key":             "--key needs --output-dir",
		"--runtime-approval-digest=abc": "needs a consent flag",
	} {
		t.Run(args, func(t *testing.T) {
			log := t.TempDir()
			contains(t, run(t, 2, recorders+"./mcplumb servers.json "+args, "LOG="+log).Stderr, message)
			if _, err := os.Stat(filepath.Join(log, "plan")); err == nil {
				t.Error("plan ran")
			}
		})
	}
}

func TestAnyFailedStageFailsTheRun(t *testing.T) { anyFailedStageFailsTheRun(t, "sh") }

func anyFailedStageFailsTheRun(t *testing.T, shell string) {
	for _, stage := range stages {
		for _, code := range []string{"2", "101", "137"} {
			run(t, 2, recorders+shell+" ./mcplumb --allow-network --output-dir out --key k", "LOG="+t.TempDir(), "FAILING="+stage, "CODE="+code)
		}
	}
	run(t, 1, recorders+shell+" ./mcplumb --allow-network", "LOG="+t.TempDir(), "FAILING=score", "CODE=1")
}

func TestHelpFitsOneScreen(t *testing.T) {
	lines := strings.Split(strings.TrimSpace(run(t, 0, "mcplumb --help").Stdout), "\n")
	if len(lines) > 24 || slices.ContainsFunc(lines, func(line string) bool { return len(line) > 80 }) {
		t.Errorf("the help is larger than 80 by 24:\n%s", strings.Join(lines, "\n"))
	}
}

func TestEveryCommandCanFollowMcplumb(t *testing.T) {
	help := run(t, 0, "mcplumb --help-all").Stdout
	for _, stage := range stages {
		for _, match := range regexp.MustCompile(`(?m)^  `+stage+` ([a-z]+)  `).FindAllStringSubmatch(run(t, 0, stage+" --help").Stdout, -1) {
			contains(t, run(t, 0, "mkdir $WORD; mcplumb $WORD --help", "WORD="+match[1]).Stdout, stage+" "+match[1]+": ")
			contains(t, help, "mcplumb "+match[1])
		}
	}
	before, _ := paddedConfig(2)
	contains(t, run(t, 0, `mkdir fix; echo "$CONFIG" > fix/.mcp.json; mcplumb fix .`, "CONFIG="+before).Stdout, `"type": "http"`)
}

func TestExportedVariablesArriveUntouched(t *testing.T) {
	names := []string{"name", "out", "launcher", "status", "arg", "value", "self", "bin", "prefix", "scratch", "stages", "word", "since"}
	for _, match := range regexp.MustCompile(`[\s;]([a-z_]+)=`).FindAllStringSubmatch(read(t, testkit.Root(), "scripts/mcplumb"), -1) {
		if !strings.HasPrefix(match[1], "mp_") {
			names = append(names, match[1])
		}
	}
	var env []string
	script := `mcplumb --allow-exec --exit-zero --show-stderr`
	for _, name := range names {
		env = append(env, name+"=touch ran-"+name)
		script += " --allow-env " + name + " --env '" + name + "=${" + name + "}'"
	}
	contains(t, run(t, 0, script+` -- sh -c "env > '$PWD/seen'" > /dev/null; cat seen; ! ls ran-*`, env...).Stdout, env...)
}
