package trial

import (
	"fmt"
	"os"
	"syscall"
)

// The roles in which a copy of the running program helps with a trial. Each is its first argument.
const (
	pipeRole    = "mcplumb-trial-pipe"
	encloseRole = "mcplumb-trial-enclose"
	insideRole  = "mcplumb-trial-inside"
)

// An init function lets any program that links this package be its own helper.
func init() {
	if len(os.Args) < 2 {
		return
	}
	var err error
	switch os.Args[1] {
	case pipeRole:
		err = pipe(os.Getenv(pipeVariable))
	case encloseRole:
		err = enclose(os.Args[2:])
	case insideRole:
		err = inside(os.Args[2:])
	default:
		return
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		syscall.Exit(1)
	}
	syscall.Exit(0)
}
