package stdio

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const tracesDescendants = true

// ownProgram still works after an upgrade has replaced the program's file.
func ownProgram() (string, error) { return "/proc/self/exe", nil }

// adoptOrphans keeps a process that makes itself a daemon among this one's descendants.
func adoptOrphans() {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // every supported kernel has it
}

func serverAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}

// descendants lists the living processes below an ancestor.
func descendants(ancestor int) []int {
	children := map[int][]int{}
	entries, _ := os.ReadDir("/proc") // what could be read is all there is to go on
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if parent, alive := parentOf(pid); alive {
				children[parent] = append(children[parent], pid)
			}
		}
	}
	found := children[ancestor]
	delete(children, ancestor)
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
		delete(children, found[i])
	}
	return found
}

// statFields gives those of proc_pid_stat(5) from the third on: the name before them may hold anything.
func statFields(pid int) []string {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
}

func parentOf(pid int) (parent int, alive bool) {
	fields := statFields(pid)
	if len(fields) < 18 {
		return 0, false
	}
	state := fields[0]
	parent, _ = strconv.Atoi(fields[1])
	threads, _ := strconv.Atoi(fields[17])
	// The state is that of the first thread, which the others may outlive.
	return parent, state != "Z" && state != "X" || threads > 1
}
