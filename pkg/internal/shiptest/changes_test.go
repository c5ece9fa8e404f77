package shiptest

import (
	"strings"
	"testing"
)

func TestChangedSinceChecksTheNearestPackage(t *testing.T) {
	const setup = inRepository + `
		for name in one 'two é' one/nested; do mcplumb init plugin --template mcp-http "plugins/$name" > /dev/null; done
		mkdir .cursor; echo '{"mcpServers": {"loose": {"command": "run"}}}' > .cursor/mcp.json
		git add .; git commit -qm first
	`
	for change, want := range map[string]string{
		`echo more >> 'plugins/two é/skills/hello/SKILL.md'`:    "two",
		`echo new > plugins/one/nested/skills/hello/notes`:      "nested",
		`git mv plugins/one/skills/hello plugins/one/skills/hi`: "nested one",
		`echo >> .cursor/mcp.json`:                              "loose",
		`echo hello > README`:                                   "",
	} {
		result := run(t, 0, setup+change+`; mcplumb --changed-since HEAD --query 'select(.kind == "server").name' > ../names; sort ../names`)
		if got := strings.Join(strings.Fields(result.Stdout), " "); got != want {
			t.Errorf("%s: checked %q, want %q", change, got, want)
		}
	}
	contains(t, run(t, 2, setup+"mcplumb --changed-since nowhere").Stderr, "has this revision")
}

// awaitWaiting blocks until the watcher has finished $1 checks.
const awaitWaiting = `
await() { until [ "$(grep -c 'waiting for' ../log)" -ge "$1" ]; do kill -0 $watcher; sleep 0.1; done; }
mkdir project; cd project; echo '{"mcpServers": {"first": {"command": "run"}}}' > .mcp.json; : > ../log
`

func TestWatchChecksAgainOnEachChange(t *testing.T) {
	result := run(t, 0, awaitWaiting+`
		mcplumb watch --max-iterations 3 --output-dir out --query 'select(.kind == "server").name' 2> ../log & watcher=$!
		await 1; sleep 1; echo '{"mcpServers": {"second": {"command": "run"}}}' > ../new; mkdir .cursor; mv ../new .cursor/mcp.json
		await 2; rm .mcp.json
		wait $watcher`)
	if got := strings.Join(strings.Fields(result.Stdout), " "); got != "first second first second" && got != "first first second second" {
		t.Errorf("checked %q", got)
	}
}

func TestWatchStops(t *testing.T) {
	run(t, 1, awaitWaiting+`mcplumb watch --fail-fast 2> ../log & watcher=$!
		await 1; sleep 1; echo '{"mcpServers": {"broken": {}}}' > .mcp.json; wait $watcher`)
	run(t, 143, awaitWaiting+`mcplumb watch 2> ../log & watcher=$!; await 1; kill $watcher; wait $watcher`)
}
