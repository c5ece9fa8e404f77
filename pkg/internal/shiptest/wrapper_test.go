package shiptest

import (
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"mcplumb/pkg/internal/testkit"
)

func TestWrapperReturnsTheVerdict(t *testing.T) {
	healthy, broken := "URL="+testkit.GoServer(t, "gosdk-stateful"), "URL="+testkit.GoServer(t, "broken")
	const check = "mcplumb " + loopback + ` --query 'select(.kind == "end").summary.gate' `
	for name, test := range map[string]struct {
		script, server string
		code           int
		gate           string
	}{
		"healthy":        {check + `--require-remote-reliability "$URL"`, healthy, 0, "pass"},
		"standard input": {`echo "$URL" | ` + check, healthy, 0, "pass"},
		"stdio":          {check + `--runtime -- "$SERVERS" gosdk-stdio`, "SERVERS=" + testkit.GoServerPath(t), 0, "pass"},
		"broken":         {check + `"$URL"`, broken, 1, "fail"},
		"exit zero":      {check + `--exit-zero "$URL"`, broken, 0, "fail"},
		"own gate":       {check + `--gate '.plan.networkClass != "loopback_http"' "$URL"`, healthy, 1, "fail"},
		"missing config": {check + `--exit-zero "$URL" missing.json`, healthy, 2, ""},
		"missing policy": {check + `--policy missing.yaml "$URL"`, healthy, 2, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			contains(t, run(t, test.code, test.script, test.server).Stdout, test.gate)
		})
	}
}

func TestWithoutConsentOnlyThePlanIsChecked(t *testing.T) {
	url := "URL=" + untouched(t)
	const check = `mcplumb --query 'select(.kind == "end").summary.planOnly' "$URL" `
	contains(t, run(t, 2, check, url).Stderr, "--allow-network", "--plan-only")
	contains(t, run(t, 2, `echo "$URL" | mcplumb`, url).Stderr, "--allow-network")
	contains(t, run(t, 2, "mcplumb -- node missing.js").Stderr, "--allow-exec")
	result := run(t, 0, `echo "$CONFIG" > .mcp.json; mcplumb .; mcplumb .mcp.json; cat .mcp.json | mcplumb`, "CONFIG="+config("a", untouched(t)))
	contains(t, result.Stderr, "only the plan is checked")
	contains(t, run(t, 0, check+"--plan-only "+loopback, url).Stdout, "true")
}

func TestACommandInAnArchiveIsNotStarted(t *testing.T) {
	const script = `mkdir a; echo "$CONFIG" > a/.mcp.json; tar czf a.tgz a; mcplumb --allow-exec --query '.score.findings[]?.id' a.tgz`
	contains(t, run(t, 1, script, `CONFIG={"mcpServers": {"a": {"command": "true"}}}`).Stdout, "plugin.package.not_unpacked")
}

func TestOneFaultGivesOneMessage(t *testing.T) {
	url := "URL=" + untouched(t)
	for _, args := range []string{`--where '.score.status == "fail"'`, "--where '.('", "--checks most", "--timeout soon", "--format pdf", "missing.json"} {
		if result := run(t, 2, `mcplumb --allow-exec "$URL" `+args, url); strings.Count(result.Stderr, "\n") != 1 {
			t.Errorf("%s: %s", args, result)
		}
	}
}

func TestEmptyFileAmongCaptures(t *testing.T) {
	for _, stage := range []string{"probe", "score --plan-only", "render"} {
		result := run(t, 2, `plan "$URL" > full.ndjson; : > lost.ndjson; `+stage+" full.ndjson lost.ndjson", "URL="+untouched(t))
		contains(t, result.Stderr, "lost.ndjson: the input is empty")
	}
}

func TestShortFlagsTakeAnAttachedValue(t *testing.T) {
	for _, flag := range []string{"-fjson", "-f=json", "-f json"} {
		contains(t, run(t, 0, `mcplumb --plan-only "$URL" `+flag, "URL="+untouched(t)).Stdout, "planOnly")
	}
}

func TestOutputDir(t *testing.T) {
	out := filepath.Join(t.TempDir(), "it's a\nfolder")
	env := []string{"OUT=" + out, "URL=" + testkit.GoServer(t, "broken"), "KEY=" + strings.Repeat("k", 32)}
	const check = "mcplumb " + loopback + ` --output-dir "$OUT" "$URL" `

	printed := run(t, 1, check+"--sign-key-env KEY", env...).Stdout
	for file, part := range map[string]string{
		"plan.ndjson": `"probeMethods"`, "plan.md": "sha256:", "run.ndjson": `"gate":"fail"`, "evidence.ndjson": `"attestation"`,
		"report.txt": printed, "report.md": "#", "report.json": `"fail"`, "report.html": "<html", "report.sarif": `"2.1.0"`,
		"junit.xml": "<failure", "annotations.txt": "::error", "badge.json": "schemaVersion", "badge.md": "![", "metrics.prom": "# TYPE",
	} {
		contains(t, read(t, out, file), part)
	}
	run(t, 0, `sign verify --sign-key-env KEY "$OUT/evidence.ndjson"`, env...)

	// The last capture serves as the baseline, and its evidence does not outlive it.
	run(t, 0, check+`--baseline "$OUT/run.ndjson"; test ! -e "$OUT/evidence.ndjson" && rm "$OUT/evidence.old.ndjson"`, env...)
	contains(t, read(t, out, "run.ndjson"), `"baseline":"known"`)

	run(t, 2, check+"--key missing.key", env...)
	if left := run(t, 0, `ls "$OUT"`, env...).Stdout; strings.Contains(left, "evidence") || strings.Contains(left, ".part") {
		t.Errorf("a failed signing left:\n%s", left)
	}
}

func TestPlanCannotApproveItself(t *testing.T) {
	result := run(t, 2, `mcplumb --plan-only --output-dir out "$OLD"; mcplumb `+loopback+` --output-dir out --approved-plan "$PWD/out/plan.ndjson" "$NEW"`,
		"OLD="+untouched(t), "NEW="+untouched(t))
	contains(t, result.Stderr, "plan.ndjson: it is also an input")
}

func TestInterruptStillReports(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) { interruptStillReports(t, signal, toGroup, "sh") })
	}
}

func TestSignalToTheWrapperAloneStopsTheRun(t *testing.T) {
	interruptStillReports(t, syscall.SIGTERM, toProcess, "sh")
}

func toGroup(pid int) int   { return -pid }
func toProcess(pid int) int { return pid }

func interruptStillReports(t *testing.T, signal syscall.Signal, target func(pid int) int, shell ...string) {
	release, asked := make(chan struct{}), make(chan struct{})
	noteRequest := sync.OnceFunc(func() { close(asked) })
	stalled := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { noteRequest(); <-release }))
	defer stalled.Close()
	defer close(release)

	dir := t.TempDir()
	write(t, filepath.Join(dir, "servers.json"), config("early-bird", testkit.GoServer(t, "gosdk-stateless"), "stalled", stalled.URL+"/mcp"))
	args := strings.Fields(loopback + " --concurrency 1 --timeout 60s --all --output-dir out servers.json")
	cmd := exec.Command(shell[0], append(append(shell[1:], filepath.Join(testkit.Bin(t), "mcplumb")), args...)...)
	var stdout, stderr strings.Builder
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = dir, &stdout, &stderr, &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		t.Fatalf("ended before the interrupt: %v\n%s", err, &stderr)
	case <-asked:
	}
	if err := syscall.Kill(target(cmd.Process.Pid), signal); err != nil {
		t.Fatal(err)
	}
	<-ended

	if got := cmd.ProcessState.Sys().(syscall.WaitStatus).Signal(); got != signal {
		t.Errorf("the wrapper should die by the signal, so that a loop stops, but: %v\n%s", cmd.ProcessState, &stderr)
	}
	contains(t, strings.ToLower(stdout.String()), "incomplete", "early-bird")
	if said := stdout.String() + stderr.String(); strings.Contains(said, "Terminated") || strings.Contains(said, "--plan-only") {
		t.Errorf("an interrupt needs no word from the shell, and no flag:\n%s", said)
	}
	contains(t, read(t, dir, "out/run.ndjson"), `"complete":false`)
	contains(t, strings.ToLower(read(t, dir, "out/report.md")), "incomplete")
}

func TestWrapperFindsItsOwnStages(t *testing.T) {
	const setup = `
		mkdir -p 'my checkout/scripts' links/deep foreign
		cp "$ROOT/scripts/mcplumb" 'my checkout/scripts'
		ln -s "$(dirname "$(command -v plan)")" 'my checkout/bin'
		ln -s '../../my checkout/scripts/mcplumb' links/deep/first
		ln -s "$PWD/links/deep/first" second
		printf '#!/bin/sh\nexit 9\n' > foreign/render; chmod +x foreign/render; PATH=$PWD/foreign:$PATH
	`
	url := "URL=" + untouched(t)
	for _, command := range []string{"'my checkout/scripts/mcplumb'", "./second", "sh second", "cd 'my checkout/scripts'; sh mcplumb"} {
		contains(t, run(t, 0, setup+command+` --plan-only --format json "$URL"`, url).Stdout, "planOnly")
	}
	contains(t, run(t, 2, setup+`rm 'my checkout/bin'; ./second "$URL"`, url).Stderr, "cannot find plan")
}
