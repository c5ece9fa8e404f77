package stdio

import (
	"context"
	"encoding/gob"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// A supervisor is a copy of the running program that stands between it and one
// server. When its socket closes, it kills the server's processes and removes
// the container. The socket also closes when probe dies, even of SIGKILL.
const supervisorName = "mcplumb-supervisor"

// The supervisor's descriptors: its socket, then the server's three standard streams.
const (
	socketFD = 3 + iota
	stdinFD
	stdoutFD
	stderrFD
)

// An init function lets any program that links this package be its own supervisor.
func init() {
	if len(os.Args) != 1 || os.Args[0] != supervisorName {
		return
	}
	if !supervise() {
		syscall.Exit(1)
	}
	syscall.Exit(0)
}

// supervise reads a launch from the socket, and writes back the server's
// process id and later its exit code. It reports whether the clean-up worked.
func supervise() bool {
	for fd := socketFD; fd <= stderrFD; fd++ {
		syscall.CloseOnExec(fd)
	}
	socket := os.NewFile(socketFD, "socket")
	var l launch
	if gob.NewDecoder(socket).Decode(&l) != nil {
		return false
	}
	if l.Container == nil {
		adoptOrphans()
	}
	leader, err := l.start()
	if err != nil {
		return false
	}
	// A failed write means that probe is gone, which the read below notices.
	replies := gob.NewEncoder(socket)
	_ = replies.Encode(leader)
	reaped := make(chan struct{})
	go func() {
		defer close(reaped)
		reapChildren(leader, func(code int) { _ = replies.Encode(code) })
	}()

	_, _ = io.Copy(io.Discard, socket)
	l.family(os.Getpid(), leader).kill()
	select {
	case <-reaped:
	case <-time.After(time.Second): // a process that is stuck in the kernel
	}
	return l.Container == nil || l.Container.remove(context.Background())
}

// start gives the server a session of its own, and so no terminal.
func (l launch) start() (pid int, err error) {
	files := []uintptr{stdinFD, stdoutFD, stderrFD}
	if l.Private != "" {
		r, w, err := os.Pipe()
		if err != nil {
			return 0, err
		}
		defer r.Close()
		files = append(files, r.Fd())
		go func() {
			defer w.Close()
			_, _ = io.WriteString(w, l.Private) // a sandbox that did not read it fails to start
		}()
	}
	pid, err = syscall.ForkExec(l.Path, append([]string{l.Path}, l.Args...), &syscall.ProcAttr{Dir: l.Dir, Env: l.Env, Files: files, Sys: serverAttributes()})
	for fd := stdinFD; fd <= stderrFD; fd++ {
		_ = syscall.Close(fd) // the pipes must end when the server does
	}
	return pid, err
}

// reapChildren returns when no child is left.
func reapChildren(leader int, leaderExited func(code int)) {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		if err != nil && err != syscall.EINTR {
			return
		}
		if pid == leader {
			leaderExited(status.ExitStatus())
		}
	}
}

// supervisor is probe's side of a supervisor.
type supervisor struct {
	cmd     *exec.Cmd
	socket  *os.File
	replies *gob.Decoder
	family  family
}

// startSupervised starts the launch with the given standard streams.
func startSupervised(l launch, streams []*os.File) (*supervisor, error) {
	program, err := ownProgram()
	if err != nil {
		return nil, err
	}
	ours, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	s := &supervisor{socket: ours, replies: gob.NewDecoder(ours), cmd: &exec.Cmd{
		Path: program, Args: []string{supervisorName}, Env: []string{}, ExtraFiles: append([]*os.File{theirs}, streams...),
		// In probe's own process group, it would die of the same signals.
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}}
	err = s.cmd.Start()
	theirs.Close()
	if err == nil {
		err = gob.NewEncoder(ours).Encode(l)
	}
	var leader int
	if err == nil {
		err = s.replies.Decode(&leader)
	}
	if err != nil {
		s.cleanUp()
		return nil, err
	}
	s.family = l.family(s.cmd.Process.Pid, leader)
	return s, nil
}

func socketPair() (ours, theirs *os.File, err error) {
	syscall.ForkLock.RLock() // no other child may inherit the pair
	defer syscall.ForkLock.RUnlock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	syscall.CloseOnExec(pair[0])
	syscall.CloseOnExec(pair[1])
	_ = syscall.SetNonblock(pair[0], true) // so that Close interrupts a read; it cannot fail on a new socket
	return os.NewFile(uintptr(pair[0]), "socket"), os.NewFile(uintptr(pair[1]), "socket"), nil
}

// exitCode waits for the server to end. It is -1 for a server that a signal killed.
func (s *supervisor) exitCode() (code int) {
	if s.replies.Decode(&code) != nil {
		return -1
	}
	return code
}

// cleanUp reports whether the supervisor left nothing behind.
func (s *supervisor) cleanUp() bool {
	s.socket.Close()
	return s.cmd.Wait() == nil
}
