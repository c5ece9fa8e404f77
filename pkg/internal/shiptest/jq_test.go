package shiptest

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mcplumb/pkg/internal/jq"
	"mcplumb/pkg/internal/testkit"
)

var (
	// jqExample has the command or flag, and the expression: quoted, or after a policy's require.
	jqExample = regexp.MustCompile(`(jq(?: -\w+)*|--query|--gate|--where) '([^']+)'|(?m:^ +require: (.+)$)`)
	slurps    = regexp.MustCompile(` -\w*s`)
	jqMember  = regexp.MustCompile(`\.[A-Za-z]\w*`)
)

// In jq a misspelt member is null, so an example that has one still runs. Each member
// is therefore misspelt in turn, and that must change what the example gives for real records.
func TestEveryMemberOfTheJQExamplesMatters(t *testing.T) {
	samples, examples := jqSamples(t), 0
	for _, page := range manualPages() {
		for _, found := range jqExample.FindAllStringSubmatch(read(t, testkit.Root(), page), -1) {
			examples++
			if idle := idleMembers(t, found[2]+found[3], slurps.MatchString(found[1]), samples); idle != nil {
				t.Errorf("%s: %q makes no difference in %s; correct it, or add a sample that has it", page, idle, found[0])
			}
		}
	}
	if examples == 0 {
		t.Error("no jq example was found")
	}
	if idleMembers(t, ".probe.legacy.handshake.millis < 5000", false, samples) == nil {
		t.Error("a gate on a member that does not exist was accepted")
	}
}

func idleMembers(t *testing.T, expression string, slurp bool, samples [][]any) (idle []string) {
	want := jqResults(t, expression, slurp, samples)
	for _, at := range jqMember.FindAllStringIndex(expression, -1) {
		if jqResults(t, expression[:at[1]]+"_"+expression[at[1]:], slurp, samples) == want {
			idle = append(idle, expression[at[0]:at[1]])
		}
	}
	return idle
}

// jqResults leaves out errors, since a sample may be of another kind than the example reads.
func jqResults(t *testing.T, expression string, slurp bool, samples [][]any) string {
	query, err := jq.Compile(expression)
	if err != nil {
		t.Fatalf("%s: %v", expression, err)
	}
	var results strings.Builder
	for _, values := range samples {
		if slurp {
			values = []any{values}
		}
		for _, value := range values {
			_ = query.Each(value, func(result any) error {
				fmt.Fprintln(&results, result)
				return nil
			})
		}
	}
	return results.String()
}

// jqSamples has the lines of each kind of file that an example reads.
func jqSamples(t *testing.T) (samples [][]any) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, ".mcp.json"), config("docs", testkit.GoServer(t, "gosdk-stateless")))
	run(t, 0, `cd "$DIR"; mkdir samples; sign keygen team
		mcplumb `+loopback+` --record-catalog --key team.key --output-dir out .mcp.json
		cp out/evidence.ndjson samples/remote
		mcplumb --allow-exec --output-dir out -- "$SERVER" gosdk-stdio
		cp out/run.ndjson samples/stdio
		plan --name `+strings.Repeat("long", 16)+` -- "$SERVER" gosdk-stdio | probe --allow-exec | score --exit-zero --require-client cursor > samples/blocked
		plan https://mcp.example.com/mcp | score --plan-only > samples/planned
		echo '{"mcpServers": {"unpinned": {"command": "bunx", "args": ["some-server"]}}}' > mcp.json
		plan mcp.json | score --plan-only --exit-zero --policy security > samples/failed
		printf 'data: a\n\n' | sse-observe --raw > samples/frames
		score clients > samples/clients
		echo '{"servers": [{"server": {"name": "io.example/notes"}}]}' > samples/registry`,
		"DIR="+dir, "SERVER="+testkit.GoServerPath(t))
	files, err := os.ReadDir(filepath.Join(dir, "samples"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		var values []any
		for line := range strings.Lines(read(t, dir, "samples", file.Name())) {
			value, err := jq.Decode([]byte(line))
			if err != nil {
				t.Fatalf("%s: %v", file.Name(), err)
			}
			values = append(values, value)
		}
		samples = append(samples, values)
	}
	return samples
}
