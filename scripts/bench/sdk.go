package main

import (
	"bytes"
	"fmt"
	"os/exec"

	"mcplumb/pkg/record"
)

const (
	nodeServer  = "testdata/servers/node/server.mjs"
	conformance = "testdata/servers/node/node_modules/@modelcontextprotocol/conformance/dist/index.js"
)

// sdk sets the pipeline against the conformance suite. That suite calls tools,
// so it only ever gets the server that is started here.
func (b *bench) sdk() ([]row, error) {
	server, url, err := startChild(b.Node, nodeServer, "ts1-stateful")
	if err != nil {
		return nil, err
	}
	defer server.stop()
	tools := []func(url string) func() (cost, error){b.checkedURL}
	if exec.Command(b.Node, conformance, "--version").Run() == nil {
		tools = append(tools, b.conformance)
	}
	var jobs []func() (cost, error)
	for _, tool := range tools {
		jobs = append(jobs, tool(url))
	}
	c, err := medians(b.Runs, jobs...)
	if err != nil {
		return nil, err
	}

	// Requests are counted in a run of their own, so that the proxy is not timed.
	proxy, err := startFarm(farmSpec{Ports: 1, Upstream: url})
	if err != nil {
		return nil, err
	}
	defer proxy.stop()
	cells := [2]string{1: "NOT MEASURED; it needs Node.js 22, which --node can name"}
	for i, tool := range tools {
		if _, err := tool(proxy.origins[0] + "/mcp")(); err != nil {
			return nil, err
		}
		requests, err := proxy.requests()
		if err != nil {
			return nil, err
		}
		cells[i] = fmt.Sprintf("%s, %.0f MB in all, %d requests", c[i], c[i].totalMB, requests)
	}
	return []row{{work: "One TypeScript SDK server, standard", measured: cells[0], baseline: "conformance: " + cells[1]}}, nil
}

func (b *bench) checkedURL(url string) func() (cost, error) {
	return b.checked(job{target: url, level: record.LevelStandard, servers: 1})
}

// conformance exits 1 here, since most of its scenarios call tools that only its own example server has.
func (b *bench) conformance(url string) func() (cost, error) {
	return func() (cost, error) {
		var output bytes.Buffer
		c, err := pipeline{commands: [][]string{{b.Node, conformance, "server", "--url", url}}, stdout: &output, worstCode: 1}.run()
		if err == nil && !bytes.Contains(output.Bytes(), []byte("server-initialize: 1 passed")) {
			err = fmt.Errorf("the conformance suite did not get through its handshake:\n%s", &output)
		}
		return c, err
	}
}
