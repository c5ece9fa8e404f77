// Package stdio runs a server as a child process, speaks to it over its
// standard streams, and leaves nothing of it running.
package stdio

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/client/mcp"
	"mcplumb/pkg/record"
)

// Command is a server's command line, with every reference filled in.
type Command struct {
	Name string
	Args []string
	// Env is what the config sets, on top of the base environment.
	Env       map[string]string
	Dir, Root string
	Sandbox   *record.Sandbox
	// Stderr hears each line of the child's standard error, when set.
	Stderr func(line string)
	// Transcript hears of each exchange, when set.
	Transcript func(method, purpose string, outcome record.Exchange)
}

// Process is a running server.
type Process struct {
	*mcp.Duplex

	cmd      *exec.Cmd
	launch   launch
	family   *family
	stdin    *os.File
	outputs  []*os.File
	writing  sync.Mutex
	reading  sync.WaitGroup
	exited   chan struct{}
	withdraw func()
}

// launch is a command as the system starts it, inside its sandbox if it has one.
type launch struct {
	path      string
	args, env []string
	dir       string
	// private reaches the sandbox program as descriptor 3, and so stays out of process lists.
	private string
	// remove is the sandbox's own clean-up, and reports whether it worked.
	remove func() bool
}

// Start runs the command, without a shell, for one conversation.
func Start(ctx context.Context, command Command, modern bool, timeout time.Duration) (*Process, record.Failure) {
	l, failure := command.prepare()
	if failure != "" {
		return nil, failure
	}
	p := &Process{launch: l, exited: make(chan struct{})}
	p.Duplex = mcp.NewDuplex(modern, timeout, p.write)
	p.Transcript = command.Transcript
	if err := p.spawn(); err != nil {
		p.closePipes()
		return nil, record.FailureNotStarted
	}
	p.withdraw = cli.BeforeForcedExit(func() {
		p.family.signal(syscall.SIGKILL)
		if l.remove != nil {
			l.remove()
		}
	})
	go func() {
		_ = p.cmd.Wait() // the outcome is in ProcessState
		close(p.exited)
		// A child of the server may hold the pipe open.
		_ = p.outputs[0].SetReadDeadline(time.Now().Add(250 * time.Millisecond))
	}()
	p.reading.Go(func() { p.readMessages(ctx) })
	p.reading.Go(func() { drain(p.outputs[1], command.Stderr) })
	return p, ""
}

func (c Command) prepare() (launch, record.Failure) {
	if info, err := os.Stat(c.Dir); c.Dir != "" && (err != nil || !info.IsDir()) {
		return launch{}, record.FailureNoWorkingDir
	}
	for name, value := range c.Env {
		// A sandbox reads these from a list in which NUL separates its own options.
		if name == "" || strings.ContainsAny(name, "=\x00") || strings.Contains(value, "\x00") {
			return launch{}, record.FailureNotStarted
		}
	}
	if c.Sandbox != nil && c.Sandbox.Kind == record.SandboxDocker {
		return c.inDocker()
	}
	env := environment(c.Env)
	path, err := lookPath(c.Name, c.Dir, env["PATH"])
	switch {
	case errors.Is(err, fs.ErrPermission):
		return launch{}, record.FailureNotStarted
	case err != nil:
		return launch{}, record.FailureNotFound
	case c.Sandbox == nil:
		return launch{path: path, args: c.Args, env: assignments(env), dir: c.Dir}, ""
	case c.Sandbox.Kind == record.SandboxBwrap:
		return c.inBubblewrap(path)
	}
	return launch{}, record.FailureNoSandbox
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

func (p *Process) spawn() error {
	var theirs, ours [4]*os.File // stdin, stdout, stderr, descriptor 3
	var failed error
	for i := range theirs {
		r, w, err := os.Pipe()
		failed = errors.Join(failed, err)
		if childReads := i == 0 || i == 3; childReads {
			theirs[i], ours[i] = r, w
		} else {
			theirs[i], ours[i] = w, r
		}
		defer theirs[i].Close()
	}
	p.stdin, p.outputs = ours[0], ours[1:3]
	go func() {
		defer ours[3].Close()
		_, _ = io.WriteString(ours[3], p.launch.private) // a sandbox that did not read it fails to start
	}()
	if failed != nil {
		return failed
	}
	p.cmd = exec.Command(p.launch.path, p.launch.args...)
	p.cmd.Env, p.cmd.Dir, p.cmd.SysProcAttr = p.launch.env, p.launch.dir, ownSession()
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = theirs[0], theirs[1], theirs[2]
	if p.launch.remove != nil || p.launch.private != "" {
		p.cmd.ExtraFiles = theirs[3:]
	}
	p.family, failed = startFamily(p.cmd, theirs[1:3])
	return failed
}

func (p *Process) closePipes() {
	p.stdin.Close()
	for _, output := range p.outputs {
		output.Close()
	}
}

// write gives up soon, because a server that does not read blocks it.
func (p *Process) write(_ context.Context, call mcp.Call) record.Exchange {
	p.writing.Lock()
	defer p.writing.Unlock()
	_ = p.stdin.SetWriteDeadline(time.Now().Add(time.Second)) // a closed pipe fails the write too
	if _, err := p.stdin.Write(append(call.Body, '\n')); errors.Is(err, os.ErrDeadlineExceeded) {
		return record.Exchange{Failure: record.FailureTimeout}
	} else if err != nil {
		return record.Exchange{Failure: record.FailureExited}
	}
	return record.Exchange{}
}
