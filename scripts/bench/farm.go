package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// farmSpec describes the servers that one child process runs.
type farmSpec struct {
	Ports int
	Delay time.Duration
	// Streams gives sessions and a quiet event stream; without it GET is answered 405.
	Streams bool
	// CAFile turns TLS on, and is where the certificate is written.
	CAFile string
	// Upstream makes the farm a counting proxy for another server.
	Upstream string
	// FaultOneIn gives a random one in so many requests a 502 or a reset.
	FaultOneIn int
	// PerSecond limits the requests to each port, without a burst.
	PerSecond int
}

// farm is a running child with servers on loopback.
type farm struct {
	*child
	origins []string
	caFile  string
}

func startFarm(spec farmSpec) (*farm, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(spec)
	if err != nil {
		return nil, err
	}
	c, origins, err := startChild(self, "--serve", string(text))
	return &farm{c, strings.Fields(origins), spec.CAFile}, err
}

func (f *farm) endpoint(i int, name string) string {
	return f.origins[i%len(f.origins)] + "/" + name + "/mcp"
}

// traffic is what a farm was sent.
type traffic struct{ requests, connections int }

// count gives the traffic since it was last called.
func (f *farm) count() (t traffic, err error) {
	if _, err = fmt.Fprintln(f.stdin); err == nil {
		_, err = fmt.Fscanln(f.stdout, &t.requests, &t.connections)
	}
	return t, err
}

// child is a server that prints where it listens, and ends when its input closes.
type child struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *bufio.Reader
}

func startChild(program string, args ...string) (c *child, firstLine string, err error) {
	c = &child{cmd: exec.Command(program, args...)}
	c.cmd.Stderr = os.Stderr
	if c.stdin, err = c.cmd.StdinPipe(); err != nil {
		return nil, "", err
	}
	stdout, err := c.cmd.StdoutPipe()
	if err != nil {
		return nil, "", err
	}
	if err := c.cmd.Start(); err != nil {
		return nil, "", err
	}
	c.stdout = bufio.NewReader(stdout)
	if firstLine, err = c.stdout.ReadString('\n'); err != nil {
		c.stop()
		return nil, "", fmt.Errorf("%s did not start: %w", c.cmd, err)
	}
	return c, strings.TrimSpace(firstLine), nil
}

func (c *child) stop() {
	c.stdin.Close()
	_ = c.cmd.Wait()
}
