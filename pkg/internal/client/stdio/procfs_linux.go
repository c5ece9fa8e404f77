package stdio

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// process is one entry of /proc.
type process struct {
	pid, parent, session int
	started              uint64
	zombie               bool
}

func listProcesses() (processes []process) {
	entries, _ := os.ReadDir("/proc") // what could be read is all there is to go on
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile(filepath.Join("/proc", entry.Name(), "stat"))
		// The fields of proc_pid_stat(5), from the third on: the name before them may hold anything.
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
		if len(fields) < 20 {
			continue
		}
		// The state is that of the first thread, which the others may outlive.
		threads, _ := strconv.Atoi(fields[17])
		p := process{pid: pid, zombie: (fields[0] == "Z" || fields[0] == "X") && threads <= 1}
		p.parent, _ = strconv.Atoi(fields[1])
		p.session, _ = strconv.Atoi(fields[3])
		p.started, _ = strconv.ParseUint(fields[19], 10, 64)
		processes = append(processes, p)
	}
	return processes
}

func (p process) holdsAny(files []os.FileInfo) bool {
	descriptors, _ := filepath.Glob("/proc/" + strconv.Itoa(p.pid) + "/fd/*") // the pattern is valid
	return slices.ContainsFunc(descriptors, func(path string) bool {
		held, err := os.Stat(path)
		return err == nil && slices.ContainsFunc(files, func(file os.FileInfo) bool { return os.SameFile(held, file) })
	})
}
