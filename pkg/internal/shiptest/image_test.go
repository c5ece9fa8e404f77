//go:build interop

package shiptest

import (
	"strings"
	"testing"

	"mcplumb/pkg/internal/testkit"
)

// importBase stands in for Alpine with this machine's BusyBox, so that no registry is asked.
const importBase = `
	mkdir -p base/bin base/tmp; cp "$(command -v busybox)" base/bin
	for library in $(ldd base/bin/busybox | grep -o '/[^ ]*'); do cp --parents -L "$library" base; done
	for applet in $(busybox --list); do [ "$applet" = busybox ] || ln -s busybox "base/bin/$applet"; done
	tar -C base -c . | podman import --quiet - localhost/base
`

// The job runs as GitLab's runner would run it: its script on the standard input of the image's shell.
func TestGitLabRecipeRunsInTheImage(t *testing.T) {
	var script []string
	for _, block := range codeBlock.FindAllStringSubmatch(read(t, testkit.Root(), "docs/cookbook.md"), -1) {
		if strings.Contains(block[2], "script:") {
			for _, job := range parseYAML[map[string]struct{ Script []string }](t, block[2]) {
				script = append(script, job.Script...)
			}
		}
	}
	server := page{origin: strings.TrimSuffix(testkit.GoServer(t, "gosdk-stateful"), "/mcp")}
	inStore := importBase + makeHere + `image DIST="$PWD/dist" IMAGEFLAGS='--pull=never --build-arg BASE=localhost/base'
		podman run --rm --pull never --network none localhost/mcplumb mcplumb doctor
		mkdir job
		printf '%s\n' "$JOB" | podman run --rm --pull never --interactive --network host --env TOKEN --volume "$PWD/job:/work" localhost/mcplumb sh -e
		cat job/reports/junit.xml`
	result := run(t, 0, `"$ROOT/scripts/with-podman" sh -ec "$IN_STORE"`,
		"IN_STORE="+inStore, "JOB="+server.localize(t, strings.Join(script, "\n")), "TOKEN=open-sesame")
	contains(t, result.Stdout, "v9.8.7", "programs\n  passed", "PASS", "<testsuites")
}
