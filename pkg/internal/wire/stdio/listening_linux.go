package stdio

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// idleListener gives a port on which the server listens while it leaves stdin unread, or 0, and the processor time that it has used.
func (p *Process) idleListener() (port, ticks int) {
	ancestor := p.supervisor.family.ancestor
	if ancestor == 0 || !hasUnread(p.stdin) {
		return 0, 0
	}
	for _, pid := range descendants(ancestor) {
		if fields := statFields(pid); len(fields) > 12 {
			user, _ := strconv.Atoi(fields[11])
			system, _ := strconv.Atoi(fields[12])
			ticks += user + system
		}
		if port == 0 {
			port = listeningPort(pid)
		}
	}
	return port, ticks
}

func hasUnread(pipe *os.File) bool {
	unread := 0
	if conn, err := pipe.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { unread, _ = unix.IoctlGetInt(int(fd), unix.TIOCINQ) }) // a closed pipe holds nothing
	}
	return unread > 0
}

// listeningPort looks the sockets of a process up in the tables of proc_net(5). What cannot be read shows no port.
func listeningPort(pid int) int {
	const local, state, inode, listening = 1, 3, 9, "0A"
	folder := "/proc/" + strconv.Itoa(pid)
	descriptors, _ := filepath.Glob(folder + "/fd/*")
	sockets := map[string]bool{}
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); strings.HasPrefix(target, "socket:") {
			sockets[strings.Trim(target[len("socket:"):], "[]")] = true
		}
	}
	if len(sockets) == 0 {
		return 0
	}
	for _, name := range []string{"/net/tcp", "/net/tcp6"} {
		table, _ := os.ReadFile(folder + name)
		for row := range strings.Lines(string(table)) {
			if fields := strings.Fields(row); len(fields) > inode && fields[state] == listening && sockets[fields[inode]] {
				_, hex, _ := strings.Cut(fields[local], ":")
				port, _ := strconv.ParseUint(hex, 16, 16)
				return int(port)
			}
		}
	}
	return 0
}
