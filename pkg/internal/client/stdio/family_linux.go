package stdio

import (
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// family is a server and all its descendants, even those that left its process group.
type family struct {
	leader int
	// pipes are the server's outputs, which a descendant tends to inherit.
	pipes []os.FileInfo
	// members holds the start times of the processes that are known to belong.
	members map[int]uint64
	// shared says that another server ran meanwhile, and sweeping that this one has been judged.
	shared, sweeping bool
}

// families is every server that is running. With adopting, the orphans of all
// of them become children of this process.
var families struct {
	sync.Mutex
	running  []*family
	adopting bool
	// earlier holds the children that this process had before it started any.
	earlier []int
}

// AdoptOrphans lets Stop find a descendant that made itself a daemon. It is
// for a program whose only children in sessions of their own are servers.
func AdoptOrphans() {
	families.Lock()
	defer families.Unlock()
	if families.adopting || unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != nil {
		return
	}
	families.adopting = true
	for _, p := range listProcesses() {
		if p.parent == os.Getpid() {
			families.earlier = append(families.earlier, p.pid)
		}
	}
}

// ownSession gives the server a process group of its own and no terminal, and ends it with the probe.
func ownSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}

func startFamily(cmd *exec.Cmd, outputs []*os.File) (*family, error) {
	f := &family{members: map[int]uint64{}}
	for _, output := range outputs {
		if info, err := output.Stat(); err == nil {
			f.pipes = append(f.pipes, info)
		}
	}
	families.Lock()
	defer families.Unlock()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	f.leader = cmd.Process.Pid
	for _, other := range families.running {
		f.shared, other.shared = true, true
	}
	families.running = append(families.running, f)
	return f, nil
}

// noteMembers must run before the leader ends, which cuts the links to its children.
func (f *family) noteMembers() { f.living() }

func (f *family) living() (pids []int) {
	families.Lock()
	defer families.Unlock()
	processes := listProcesses()
	for grew := true; grew; {
		grew = false
		processes = slices.DeleteFunc(processes, func(p process) bool {
			if !f.includes(p, pids) {
				return false
			}
			f.members[p.pid], grew = p.started, true
			if !p.zombie {
				pids = append(pids, p.pid)
			} else if p.parent == os.Getpid() && p.pid != f.leader {
				_, _ = unix.Wait4(p.pid, nil, unix.WNOHANG, nil) // an adopted orphan
			}
			return true
		})
	}
	return pids
}

func (f *family) includes(p process, living []int) bool {
	if started, known := f.members[p.pid]; p.session == f.leader || known && started == p.started || slices.Contains(living, p.parent) {
		return true
	}
	// A daemon with no trace of its server is blamed only on one that ran alone.
	return p.isOrphan() && (!f.shared || f.sweeping && len(families.running) == 1 || p.holdsAny(f.pipes))
}

func (p process) isOrphan() bool {
	ownSession, _ := unix.Getsid(0) // cannot fail for the caller
	return families.adopting && p.parent == os.Getpid() && p.session != ownSession && !slices.Contains(families.earlier, p.pid) &&
		!slices.ContainsFunc(families.running, func(f *family) bool { return f.leader == p.session })
}

func (f *family) alive() bool { return len(f.living()) > 0 }

func (f *family) signal(sig syscall.Signal) {
	for _, pid := range f.living() {
		_ = syscall.Kill(pid, sig) // it may have ended meanwhile
	}
}

// cleaningUp lets one family go at a time, so that the last one knows it is the last.
var cleaningUp sync.Mutex

func (f *family) cleanUp() {
	cleaningUp.Lock()
	defer cleaningUp.Unlock()
	families.Lock()
	f.sweeping = true
	families.Unlock()
	f.kill()
	families.Lock()
	defer families.Unlock()
	families.running = slices.DeleteFunc(families.running, func(other *family) bool { return other == f })
}
