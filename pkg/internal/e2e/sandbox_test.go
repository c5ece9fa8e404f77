//go:build interop && linux

package e2e

import (
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/internal/testkit"
)

func TestBubblewrap(t *testing.T) {
	listener, _ := startFake(t, nil)
	const script = `mkdir -p "$HOME" package; echo secret > "$HOME/file"; cd "$PACKAGE"
		export PLAN_FLAGS="$SANDBOX --env LISTENER=$LISTENER --env HOME_FILE=$HOME/file"
		` + planFake + ` | probe --allow-exec | score; test ! -e written || test -z "$SANDBOX" || exit 9`
	address := "LISTENER=" + strings.TrimSuffix(strings.TrimPrefix(listener.url, "http://"), "/mcp")
	for _, c := range []struct {
		name, setup string
		want        []string
	}{
		{"contained", `HOME=$PWD/home PACKAGE=package SANDBOX='--sandbox bwrap'`, nil},
		{"run from the home folder", `HOME=$PWD/home PACKAGE=home SANDBOX='--sandbox bwrap'`, nil},
		{"with the home folder inside the package", `HOME=$PWD/home PACKAGE=. SANDBOX='--sandbox bwrap'`, nil},
		{"the same server escapes without it", `HOME=$PWD/home PACKAGE=package SANDBOX=`, fails(runtime + "exited_early")},
	} {
		t.Run(c.name, func(t *testing.T) {
			env, _ := fakeEnv(t, "escapes")
			server, _ := shellServer(t, "export "+c.setup+"; "+script, append(env, address)...)
			expect(t, server, c.want, "", "")
		})
	}
	server, _ := shellServer(t, "plan --sandbox bwrap -- '"+testkit.GoServerPath(t)+"' gosdk-stdio | probe --allow-exec | score")
	expect(t, server, nil, "", "toolsCall=pass")
}

func TestBubblewrapThatCannotRunTheCommand(t *testing.T) {
	server, _ := shellServer(t, `printf '#!/opt/no-such-interpreter\n' > server; chmod +x server; plan --sandbox bwrap -- ./server | probe --allow-exec | score`)
	expect(t, server, fails(runtime+"startup.failed"), "cannot be run inside it", "")
}

// onPodman runs a script with a real engine, which also answers to the name
// docker. $image holds a real SDK server as /sdk, and the fake one as /fake.
// The script fails when a container is left.
func onPodman(t *testing.T, script string, env ...string) string {
	const setUp = `set -e; mkdir bin image package; ln -s "$(command -v podman)" bin/docker; PATH=$PWD/bin:$PATH
		cp "$SDK" image/sdk; cp "$SERVER" image/fake; mkdir -m 1777 -p image/var/tmp
		for library in $(ldd "$SERVER" | grep -o '/[^ ]*'); do cp --parents "$library" image; done
		chmod -R a+rX image package; chmod a+w package
		image=$(tar -C image -c . | podman import --quiet -); cd package; set +e
		`
	fake, _ := fakeEnv(t, "")
	result := testkit.Shell(t, `"$ROOT/scripts/with-podman" sh -c "$SCRIPT"`, slices.Concat(fake, env, []string{
		"ROOT=" + testkit.Root(), "SDK=" + testkit.GoServerPath(t), "SCRIPT=" + setUp + script + `
		test -z "$(podman ps --all --quiet)"`,
	})...)
	if result.Code != 0 {
		t.Fatalf("the engine failed, or a container was left: %v", result)
	}
	return result.Stdout
}

func TestContainerSandboxesOnPodman(t *testing.T) {
	listener, _ := startFake(t, nil)
	address := strings.TrimSuffix(strings.TrimPrefix(listener.url, "http://"), "/mcp")
	const fake = " -- /fake " + fakeCommand
	cases := []struct {
		command string
		want    []string
		says    string
	}{
		{"$image -- /sdk gosdk-stdio", nil, ""},
		{"$image --env LISTENER=" + address + " --env HOME_FILE=$SDK" + fake + " escapes", nil, ""},
		{"$image" + fake + " stubborn", warns("mcp.shutdown.left_running"), "SIGKILL"},
		{"$image" + fake + " exits", fails(runtime + "exited_early"), "code 3"},
		{"$image" + fake + " 'exits as an engine does'", fails(runtime + "exited_early"), "code 125"},
		{"$image -- /missing", fails(runtime + "startup.failed"), "cannot be run inside it"},
		{"localhost/absent@sha256:" + strings.Repeat("0", 64) + " -- /sdk", fails(runtime + "startup.failed"), "image is not on this machine"},
	}
	for _, engine := range []string{"podman", "docker"} {
		t.Run(engine, func(t *testing.T) {
			var script string
			for _, c := range cases {
				script += "plan --sandbox " + engine + " --sandbox-image " + c.command + " | probe --allow-exec --timeout 20s | score\n"
			}
			results := servers(t, onPodman(t, script))
			if len(results) != len(cases) {
				t.Fatalf("%d of %d servers were checked", len(results), len(cases))
			}
			for i, c := range cases {
				expect(t, results[i], c.want, c.says, "")
			}
		})
	}
}

func TestContainerIsRemovedWhenProbeIsKilled(t *testing.T) {
	onPodman(t, `plan --sandbox podman --sandbox-image $image -- /fake `+fakeCommand+` sleeper > ../plan.ndjson
		probe --allow-exec ../plan.ndjson & probe=$!
		until test -n "$(podman ps --quiet)"; do kill -0 $probe || exit 9; sleep 0.2; done; kill -KILL $probe
		for try in $(seq 100); do test -n "$(podman ps --all --quiet)" && sleep 0.2; done`)
}
