//go:build interop

package shiptest

import (
	"strings"
	"testing"
)

func TestNewServersWork(t *testing.T) {
	for _, template := range []string{"mcp-stdio", "full-runtime"} {
		result := run(t, 0, `mcplumb init plugin --template $T demo; mcplumb --allow-exec --checks full --fail-on warn --format json demo`, "T="+template)
		contains(t, result.Stdout, `"toolsCall":"pass"`)
	}
}

func TestNewWorkflowPassesActionlint(t *testing.T) {
	run(t, 0, inRepository+"mcplumb init ci; actionlint; mcplumb init ci --force --action me/mcplumb/scripts/action@v1; actionlint")
}

func TestDoctorTriesBubblewrap(t *testing.T) {
	contains(t, run(t, 0, `HOME=$PWD mcplumb doctor`).Stdout, "bwrap: works")
}

// The wrapper shows tool names on a terminal, and keeps none unasked.
func TestNamesOnATerminal(t *testing.T) {
	const check = inProject + `script -qec "mcplumb --allow-exec --fail-on warn $FLAGS broken.json" /dev/null`
	contains(t, run(t, 1, check, "FLAGS=").Stdout, `"add"`)
	for _, flags := range []string{"--output-dir out", "--format markdown"} {
		if shown := run(t, 1, check, "FLAGS="+flags).Stdout; strings.Contains(shown, `"add"`) {
			t.Errorf("%s shows the name:\n%s", flags, shown)
		}
	}
}
