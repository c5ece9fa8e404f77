package oauth

import (
	"bufio"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// terminal reads what the person types. Standard input cannot serve, since it carries the records.
type terminal struct {
	file   *os.File
	lines  chan string
	closed chan struct{}
}

// openTerminal returns nil without a terminal, and in a background job, which a read would stop.
func openTerminal() *terminal {
	fd, err := unix.Open("/dev/tty", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	foreground, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP)
	t := &terminal{os.NewFile(uintptr(fd), "/dev/tty"), make(chan string), make(chan struct{})}
	if err != nil || foreground != unix.Getpgrp() {
		t.file.Close()
		return nil
	}
	go func() {
		for scanner := bufio.NewScanner(t.file); scanner.Scan(); {
			select {
			case t.lines <- strings.TrimSpace(scanner.Text()):
			case <-t.closed:
				return
			}
		}
	}()
	return t
}

// typed never yields a line when there is no terminal.
func (t *terminal) typed() <-chan string {
	if t == nil {
		return nil
	}
	return t.lines
}

func (t *terminal) close() {
	if t != nil {
		close(t.closed)
		t.file.Close()
	}
}
