//go:build interop

package shiptest

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"mcplumb/pkg/internal/testkit"
)

func TestShardsWithGNUParallel(t *testing.T) {
	dir, url := t.TempDir(), testkit.GoServer(t, "gosdk-stateless")
	var servers []string
	for i := range 24 {
		servers = append(servers, fmt.Sprint("server-", i), url)
	}
	write(t, filepath.Join(dir, "fleet.json"), config(servers...))
	env := []string{"DIR=" + dir, "PARALLEL_HOME=" + t.TempDir()}
	digest := run(t, 0, `cd "$DIR"; plan fleet.json | jq -r 'select(.kind == "end").planDigest'`, env...).Stdout

	// parallel prints each job's output in one piece, in the order in which they finish.
	const summary = `jq -r 'select(.kind == "end") | "\(.summary.servers.pass) \(.partial) \(.planDigest)"'`
	merged := run(t, 0, `cd "$DIR"
		parallel -j 4 'plan --shard {}/4 fleet.json | probe `+loopback+` | sse-observe `+loopback+` | tee shard-{}' ::: 1 2 3 4 > merged
		score --require-whole merged > scored
		`+summary+` scored`, env...).Stdout
	if want := "24 false " + digest; merged != want || !strings.HasPrefix(digest, "sha256:") {
		t.Errorf("the merged shards give %q, want %q", merged, want)
	}

	short := run(t, 1, `cd "$DIR"; cat shard-1 shard-2 shard-4 | score --require-whole | render`, env...)
	contains(t, strings.ToLower(short.Stdout), "partial")
}
