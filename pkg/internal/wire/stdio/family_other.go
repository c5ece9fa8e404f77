//go:build !linux

package stdio

import (
	"os"
	"syscall"
)

// Only on Linux can a process that left its group be traced.
const tracesDescendants = false

func ownProgram() (string, error) { return os.Executable() }

func adoptOrphans() {}

func serverAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func descendants(int) []int { return nil }

func (*Process) idleListener() (port, ticks int) { return 0, 0 }
