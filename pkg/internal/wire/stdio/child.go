package stdio

import (
	"cmp"
	"errors"
	"os"
	"sync"
	"syscall"
	"time"

	"mcplumb/pkg/internal/cli"
)

// Child is a supervised process whose standard streams are the caller's business.
type Child struct {
	// Exited closes when the process has ended.
	Exited     chan struct{}
	supervisor *supervisor
	// Kill ends the process and all that it started.
	Kill func()
}

// Spawn runs the command as [Start] does. Without stdout, that is read as standard error is.
func Spawn(command Command, stdin, stdout *os.File) (*Child, error) {
	l, failure := command.prepare()
	if failure.Failure != "" {
		return nil, errors.New(string(failure.Failure))
	}
	said, stderr, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stderr.Close()
	s, err := startSupervised(l, []*os.File{stdin, cmp.Or(stdout, stderr), stderr})
	if err != nil {
		said.Close()
		return nil, err
	}
	c := &Child{Exited: make(chan struct{}), supervisor: s}
	var reading sync.WaitGroup
	reading.Go(func() {
		readLines(said, maxRelayedBytes, func(line []byte, _ bool) {
			if command.Stderr != nil {
				command.Stderr(string(line))
			}
		})
	})
	go func() {
		s.exitCode()
		close(c.Exited)
	}()
	cleanUp := sync.OnceValue(s.cleanUp)
	withdraw := cli.BeforeForcedExit(func() { cleanUp() })
	c.Kill = func() {
		cleanUp()
		withdraw()
		_ = said.SetReadDeadline(time.Now().Add(50 * time.Millisecond)) // in case an unknown process holds the pipe
		reading.Wait()
		said.Close()
	}
	return c, nil
}

// Stop gives a process whose stdin was closed a moment to end, and another after SIGTERM.
func (c *Child) Stop() {
	defer c.Kill()
	for range 2 {
		select {
		case <-c.Exited:
			return
		case <-time.After(hurriedGrace):
			c.supervisor.family.signal(syscall.SIGTERM)
		}
	}
}
