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
	if err := exec.Command(b.Node, conformance, "--version").Run(); err != nil {
		return nil, fmt.Errorf("the conformance suite does not start (%w); it needs Node.js 22 or later, which --node can name", err)
	}
	server, url, err := startChild(b.Node, nodeServer, "ts1-stateful")
	if err != nil {
		return nil, err
	}
	defer server.stop()
	tools := []func(url string) func() (cost, error){b.checkedURL, b.conformance}
	c, err := medians(b.Runs, tools[0](url), tools[1](url))
	if err != nil {
		return nil, err
	}

	// Requests are counted in a run of their own, so that the proxy is not timed.
	proxy, err := startFarm(farmSpec{Ports: 1, Upstream: url})
	if err != nil {
		return nil, err
	}
	defer proxy.stop()
	var cells []string
	for i, tool := range tools {
		if _, err := tool(proxy.origins[0] + "/mcp")(); err != nil {
			return nil, err
		}
		requests, err := proxy.requests()
		if err != nil {
			return nil, err
		}
		cells = append(cells, fmt.Sprintf("%s, %.0f MB in all, %d requests", c[i], c[i].totalMB, requests))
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
