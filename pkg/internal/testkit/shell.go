package testkit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// shellDeadline only ends a script that hangs, so it leaves room for a cold build on a busy machine.
const shellDeadline = 5 * time.Minute

// Result is what a script left behind.
type Result struct {
	Stdout, Stderr string
	// Code is the exit code, or 128 plus the signal that ended the shell.
	Code int
}

func (r Result) String() string {
	return fmt.Sprintf("exit code %d\n--- stdout\n%s--- stderr\n%s", r.Code, r.Stdout, r.Stderr)
}

// Shell runs script with sh in a new empty folder, with Bin first on PATH and
// the NAME=value pairs of env added to the environment.
func Shell(t testing.TB, script string, env ...string) Result {
	t.Helper()
	path := "PATH=" + Bin(t) + string(os.PathListSeparator) + os.Getenv("PATH")
	ctx, cancel := context.WithTimeout(context.Background(), shellDeadline)
	defer cancel()

	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, "sh", "-c", script)
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.TempDir(), &stdout, &stderr
	cmd.Env = append(append(cmd.Environ(), path, "XDG_STATE_HOME="+t.TempDir()), env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 30 * time.Second

	err := cmd.Run()
	if errors.Is(err, exec.ErrWaitDelay) {
		_ = cmd.Cancel()
	}
	if _, exited := errors.AsType[*exec.ExitError](err); ctx.Err() != nil || err != nil && !exited {
		t.Fatalf("the script did not finish: %v\n%s\n--- stdout\n%s--- stderr\n%s", errors.Join(ctx.Err(), err), script, &stdout, &stderr)
	}
	result := Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		result.Code = 128 + int(status.Signal())
	}
	// A pipeline hides the exit code by which an early stage reports a race.
	if strings.Contains(result.Stderr, "WARNING: DATA RACE") {
		t.Errorf("a program has a data race:\n%s", result.Stderr)
	}
	return result
}
