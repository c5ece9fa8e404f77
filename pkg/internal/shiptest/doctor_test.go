package shiptest

import "testing"

func TestDoctor(t *testing.T) {
	const setup = `export HOME=$PWD/home; unset XDG_CONFIG_HOME; mkdir -p home/.cursor; echo '{"mcpServers": {"a": {"command": "run"}}}' > home/.cursor/mcp.json
		mkdir programs; for name in plan probe sse-observe score render sign mcplumb; do cp "$(command -v $name)" programs; done
		mkdir engines; for name in bwrap podman docker; do printf '#!/bin/sh\nexit 1\n' > engines/$name; chmod +x engines/$name; done
		PATH=$PWD/engines:$PATH
	`
	contains(t, run(t, 0, setup+"programs/mcplumb doctor").Stdout,
		"sse-observe (mcplumb)", "cursor: ", "bwrap: does not work", "podman: does not work", "programs\n  passed")
	contains(t, run(t, 2, setup+"rm programs/sign; programs/mcplumb doctor").Stderr, "cannot run sign")
	contains(t, run(t, 2, setup+"rm programs/sign; programs/probe doctor").Stdout, "failed: ")
}
