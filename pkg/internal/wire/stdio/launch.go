package stdio

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"mcplumb/pkg/record"
)

// launch is a command as the system starts it, inside its sandbox if it has one.
// Its members are exported so that it can be sent to the supervisor.
type launch struct {
	Path      string
	Args, Env []string
	Dir       string
	// Private reaches the sandbox program as descriptor 3, and so stays out of process lists.
	Private   string
	Container *container
}

// StartFailure says why a server never ran. Its zero value means that it did.
type StartFailure struct {
	Failure record.Failure
	// Sandbox is set when a sandbox was the cause.
	Sandbox record.SandboxFault
	// Cause is why the system refused the command, where that shows.
	Cause record.Cause
}

func noSandbox(fault record.SandboxFault) StartFailure {
	return StartFailure{Failure: record.FailureNoSandbox, Sandbox: fault}
}

func (c Command) prepare() (launch, StartFailure) {
	if info, err := os.Stat(c.Dir); c.Dir != "" && (err != nil || !info.IsDir()) {
		return launch{}, StartFailure{Failure: record.FailureNoWorkingDir}
	}
	for name, value := range c.Env {
		// A sandbox reads these from a list in which NUL separates its own options.
		if name == "" || strings.ContainsAny(name, "=\x00") || strings.Contains(value, "\x00") {
			return launch{}, StartFailure{Failure: record.FailureNotStarted}
		}
	}
	if c.Sandbox != nil && c.Sandbox.Kind.Container() {
		return c.inContainer()
	}
	env := environment(c.Env)
	path, err := lookPath(c.Name, c.Dir, env["PATH"])
	switch {
	case errors.Is(err, fs.ErrPermission):
		return launch{}, StartFailure{Failure: record.FailureNotStarted, Cause: record.CauseNoPermission}
	case err != nil:
		return launch{}, StartFailure{Failure: record.FailureNotFound}
	case c.Sandbox == nil:
		return launch{Path: path, Args: c.Args, Env: assignments(env), Dir: c.Dir}, StartFailure{}
	case c.Sandbox.Kind == record.SandboxBwrap:
		return c.inBubblewrap(path)
	}
	return launch{}, noSandbox(record.SandboxOther)
}

// lookPath searches the child's PATH, and never the current folder.
func lookPath(name, dir, searchPath string) (string, error) {
	if strings.Contains(name, "/") {
		if !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		if _, err := exec.LookPath(name); err != nil {
			return "", err
		}
		return filepath.Abs(name)
	}
	for _, folder := range filepath.SplitList(searchPath) {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(folder) {
			return path, nil
		}
	}
	return "", exec.ErrNotFound
}
