//go:build !linux

package stdio

import (
	"os"
	"os/exec"
	"syscall"
)

// family is a server's process group. Only on Linux can a process that left it be traced.
type family struct {
	leader int
}

// AdoptOrphans does nothing on this system.
func AdoptOrphans() {}

func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func startFamily(cmd *exec.Cmd, _ []*os.File) (*family, error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &family{cmd.Process.Pid}, nil
}

func (f *family) noteMembers() {}

func (f *family) alive() bool { return syscall.Kill(-f.leader, 0) == nil }

func (f *family) signal(sig syscall.Signal) { _ = syscall.Kill(-f.leader, sig) } // the group may be gone

func (f *family) cleanUp() { f.kill() }
