// Package stdio runs a server as a child process, speaks to it over its
// standard streams, and leaves nothing of it running.
package stdio

import (
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/wire/mcp"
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
	// MayPull lets a container engine fetch an image that it lacks.
	MayPull bool
	// Stderr hears each line of the child's standard error, when set.
	Stderr func(line string)
	// Transcript hears of each exchange, when set.
	Transcript func(method, purpose string, outcome record.Exchange)
}

// Process is a running server.
type Process struct {
	*mcp.Duplex

	launch                launch
	sandbox               *record.Sandbox
	supervisor            *supervisor
	stdin, stdout, stderr *os.File
	writing               sync.Mutex
	reading               sync.WaitGroup
	// exitCode is set before exited closes.
	exitCode int
	exited   chan struct{}
	// cleanUp ends the supervisor, and reports whether it left nothing behind.
	cleanUp  func() bool
	withdraw func()

	// stderrStart is kept to tell a sandbox's failure from the server's. It enters no record.
	stderrStart                                          atomic.Pointer[string]
	wroteOutput, wroteHeaders, sendsHeaders, strayedLate atomic.Bool
	// logged and stray hold the end of standard error, and of the lines on standard output that are no message.
	logged, stray tail
	// port is set for a server that listens there instead of reading stdin.
	port      int
	diedAfter time.Duration
	// heard says that a message came, and brokePipe that the server closed its stdin.
	heard, brokePipe atomic.Bool
	// askedLate says that the server sent a request after its stdin was closed.
	askedLate    atomic.Bool
	needsHeaders bool
}

// Start runs the command, without a shell, for one conversation. The process is nil when it failed.
func Start(ctx context.Context, command Command, modern bool, timeout time.Duration) (*Process, StartFailure) {
	l, failure := command.prepare()
	if failure.Failure != "" {
		return nil, failure
	}
	p := &Process{launch: l, sandbox: command.Sandbox, exited: make(chan struct{})}
	p.Duplex = mcp.NewDuplex(modern, timeout, p.write)
	p.Transcript = command.Transcript
	if err := p.spawn(); err != nil {
		p.closePipes()
		if command.Sandbox != nil {
			return nil, noSandbox(record.SandboxOther)
		}
		return nil, StartFailure{Failure: record.FailureNotStarted, Cause: causeOfRefusal(l.Path)}
	}
	p.cleanUp = sync.OnceValue(p.supervisor.cleanUp)
	p.withdraw = cli.BeforeForcedExit(func() { p.cleanUp() })
	go func() {
		p.exitCode = p.supervisor.exitCode()
		close(p.exited)
		// A child of the server may hold the pipe open.
		_ = p.stdout.SetReadDeadline(time.Now().Add(250 * time.Millisecond))
	}()
	p.reading.Go(func() { p.readMessages(ctx) })
	p.reading.Go(func() { p.readStderr(command.Stderr) })
	return p, StartFailure{}
}

func (p *Process) spawn() error {
	stdinR, stdinW, stdinErr := os.Pipe()
	stdoutR, stdoutW, stdoutErr := os.Pipe()
	stderrR, stderrW, stderrErr := os.Pipe()
	p.stdin, p.stdout, p.stderr = stdinW, stdoutR, stderrR
	theirs := []*os.File{stdinR, stdoutW, stderrW}
	for _, file := range theirs {
		defer file.Close()
	}
	err := errors.Join(stdinErr, stdoutErr, stderrErr)
	if err == nil {
		p.supervisor, err = startSupervised(p.launch, theirs)
	}
	return err
}

func (p *Process) closePipes() {
	p.stdin.Close()
	p.stdout.Close()
	p.stderr.Close()
}

// write gives up soon, because a server that does not read blocks it.
func (p *Process) write(_ context.Context, call mcp.Call) record.Exchange {
	p.writing.Lock()
	defer p.writing.Unlock()
	_ = p.stdin.SetWriteDeadline(time.Now().Add(time.Second)) // a closed pipe fails the write too
	if _, err := p.stdin.Write(p.frame(call.Body)); errors.Is(err, os.ErrDeadlineExceeded) {
		return record.Exchange{Failure: record.FailureTimeout}
	} else if err != nil {
		p.askedLate.CompareAndSwap(false, errors.Is(err, os.ErrClosed))
		p.brokePipe.Store(errors.Is(err, syscall.EPIPE))
		return record.Exchange{Failure: record.FailureExited}
	}
	return record.Exchange{}
}
