//go:build interop && linux

package e2e

import (
	"os/exec"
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

func TestDockerEngine(t *testing.T) {
	if exec.Command("docker", "info").Run() != nil {
		t.Skip("no Docker engine answers on this machine")
	}
	server, _ := shellServer(t, `set -e; cp "$SERVER" server; chmod -R a+rX .
		printf 'FROM scratch\nCOPY server /server\n' > Dockerfile
		image=$(docker build --quiet .); trap 'docker rmi --force "$image" >/dev/null' EXIT
		plan --sandbox docker --sandbox-image "$image" -- /server gosdk-stdio | probe --allow-exec | score
		test -z "$(docker ps --all --quiet --filter "ancestor=$image")" || exit 9`, "SERVER="+testkit.GoServerPath(t))
	expect(t, server, nil, "", "toolsCall=pass")
}
