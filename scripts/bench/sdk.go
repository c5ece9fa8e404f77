package main

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"

	"mcplumb/pkg/record"
)

const (
	nodeServer  = "testdata/servers/node/server.mjs"
	conformance = "testdata/servers/node/node_modules/@modelcontextprotocol/conformance/dist/index.js"
)

// sdk sets the pipeline against the Inspector and the conformance suite. That
// suite calls tools, so it only ever gets the server that is started here.
func (b *bench) sdk() (rows []row, err error) {
	if b.Peers == "" {
		return nil, errors.New("give --peers, as make bench does")
	}
	server, url, err := startChild(filepath.Join(b.Peers, "node"), nodeServer, "ts1-stateful")
	if err != nil {
		return nil, err
	}
	defer server.stop()
	c, err := medians(b.Runs, b.checkedURL(url), b.inspector(url), b.conformance(url))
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
	for i, tool := range []func(string) func() (cost, error){b.checkedURL, b.inspector, b.conformance} {
		_, runErr := tool(proxy.origins[0] + "/mcp")()
		sent, err := proxy.count()
		if err := errors.Join(runErr, err); err != nil {
			return nil, err
		}
		cells = append(cells, fmt.Sprintf("%s, %.0f MB in all, %d requests", c[i], c[i].totalMB, sent.requests))
	}
	const work = "One TypeScript SDK server, standard"
	return []row{
		{work: work, measured: cells[0], baseline: "Inspector, tools/list: " + cells[1]},
		{work, cells[0], "conformance: " + cells[2], "faster", c[0].wall < c[2].wall},
	}, nil
}

func (b *bench) checkedURL(url string) func() (cost, error) {
	return b.checked(job{target: url, level: record.LevelStandard, servers: 1})
}

func (b *bench) inspector(url string) func() (cost, error) {
	return b.peer(`"inputSchema"`, filepath.Join(b.Peers, "mcp-inspector"), "--cli", url, "--transport", "http", "--method", "tools/list")
}

// conformance exits 1 here, since most of its scenarios call tools that only its own example server has.
func (b *bench) conformance(url string) func() (cost, error) {
	return b.peer("server-initialize: 1 passed", conformance, "server", "--url", url)
}

// peer runs a script of Node's, away from the user's settings. Its output must show that it did its work.
func (b *bench) peer(proof string, script ...string) func() (cost, error) {
	command := append([]string{"env", "-i", "HOME=" + b.dir, "PATH=" + b.Peers, "node"}, script...)
	return func() (cost, error) {
		var output bytes.Buffer
		c, err := pipeline{commands: [][]string{command}, stdout: &output, worstCode: 1}.run()
		if err == nil && !bytes.Contains(output.Bytes(), []byte(proof)) {
			err = fmt.Errorf("%s did not print %s:\n%s", script[0], proof, &output)
		}
		return c, err
	}
}
