package stdio

import (
	"syscall"
	"time"
)

// family is the processes of one server.
type family struct {
	leader int
	// ancestor is the supervisor, when all that descends from it belongs to the
	// server. When it is zero, only the leader's process group does.
	ancestor int
}

// family leaves out what a container engine starts for itself.
func (l launch) family(supervisor, leader int) family {
	if l.Container != nil || !tracesDescendants {
		return family{leader: leader}
	}
	return family{leader, supervisor}
}

// signal reports whether any process was left to get the signal.
func (f family) signal(sig syscall.Signal) bool {
	if f.ancestor == 0 {
		return syscall.Kill(-f.leader, sig) == nil
	}
	living := descendants(f.ancestor)
	for _, pid := range living {
		_ = syscall.Kill(pid, sig) // it may have ended meanwhile
	}
	return len(living) > 0
}

func (f family) endsWithin(grace time.Duration) bool { return f.signalUntilGone(0, grace) }

// kill repeats itself, since a process may fork while its family is being killed.
func (f family) kill() { f.signalUntilGone(syscall.SIGKILL, 2*time.Second) }

func (f family) signalUntilGone(sig syscall.Signal, limit time.Duration) bool {
	for deadline := time.Now().Add(limit); f.signal(sig); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
