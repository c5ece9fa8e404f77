package trial

import (
	"net"
	"os"

	"mcplumb/pkg/internal/wire/stdio"
)

const loopback = "127.0.0.1"

// prepare gives the command of a client that is to find the listener at address.
type prepare func(address string) (stdio.Command, error)

// startEnclosed starts a client, in a network namespace where one is to be had, and returns the listener that it will call.
func startEnclosed(command prepare) (*stdio.Child, net.Listener, error) {
	if isolates() {
		return startIsolated(command)
	}
	listener, err := net.Listen("tcp4", loopback+":0")
	if err != nil {
		return nil, nil, err
	}
	child, err := startPlain(command, listener.Addr().String())
	if err != nil {
		listener.Close()
	}
	return child, listener, err
}

func startPlain(command prepare, address string) (*stdio.Child, error) {
	c, err := command(address)
	if err != nil {
		return nil, err
	}
	nothing, err := os.Open(os.DevNull)
	if err != nil {
		return nil, err
	}
	defer nothing.Close()
	return stdio.Spawn(c, nothing, nil)
}
