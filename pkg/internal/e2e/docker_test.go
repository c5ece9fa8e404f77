package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const pinnedImage = "example.test/server@sha256:0000000000000000000000000000000000000000000000000000000000000000"

// standIn records each docker command line, and runs the entrypoint natively.
const standIn = `#!/bin/sh
log=${0%/*}/log
echo "$*" >> "$log"
env | sed 's/^/client /' >> "$log"
case $1:$DOCKER_FAULT in
rm:removal) exit 1 ;;
rm:*) exit 0 ;;
run:engine) exit 125 ;;
esac
sed 's/^/container /' <&3 >> "$log"
while [ "$1" != --entrypoint ]; do shift; done
program=$2
shift 3
exec "$program" "$@"
`

type dockerCase struct {
	name, dockerFault, serverFault string
	want                           []string
}

func dockerCases() []dockerCase {
	return []dockerCase{
		{name: "healthy"},
		{name: "the server exits", serverFault: "exits", want: fails(runtime + "exited_early")},
		{name: "the server lingers", serverFault: "lingers", want: warns("mcp.shutdown.ignores_eof")},
		{name: "no engine", dockerFault: "engine", want: fails(runtime + "startup.failed")},
		{name: "removal fails", dockerFault: "removal", want: fails(runtime + "sandbox.cleanup_failed")},
	}
}

func TestDockerAgainstAStandIn(t *testing.T) {
	folder := func(t *testing.T) string {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "docker"), []byte(standIn), 0o700); err != nil {
			t.Fatal(err)
		}
		return dir
	}
	for _, c := range dockerCases() {
		dir := folder(t)
		server, _ := probeFake(t, c.serverFault, `export PATH=`+dir+`:$PATH DOCKER_FAULT=`+c.dockerFault+
			` PLAN_FLAGS='--sandbox docker --sandbox-image `+pinnedImage+` --env MODE=from-config'; `+planFake+" | probe --allow-exec | score")
		expect(t, server, c.want, "", "")
		log, err := os.ReadFile(filepath.Join(dir, "log"))
		if err != nil {
			t.Fatal(err)
		}
		checkDockerLog(t, c, string(log), server.Get("plan.root").Str)
	}
}

func checkDockerLog(t *testing.T, c dockerCase, log, root string) {
	runs := 0
	for line := range strings.Lines(log) {
		if !strings.HasPrefix(line, "run ") {
			continue
		}
		runs++
		for _, want := range []string{
			"--network none", "--read-only", "--cap-drop ALL", "--security-opt no-new-privileges", "--user 65532:65532", "--pids-limit 64",
			"--memory 256m", "--cpus 1", "--tmpfs /tmp:rw,noexec,nosuid,size=16m", "source=" + root + ",target=" + root + ",readonly", pinnedImage + " " + fakeCommand,
		} {
			if !strings.Contains(line, want) {
				t.Errorf("%s: %q lacks %q", c.name, line, want)
			}
		}
		if name := strings.Fields(line)[3]; !strings.Contains(log, "rm --force "+name+"\n") {
			t.Errorf("%s: the container %s was not removed", c.name, name)
		}
	}
	if runs == 0 || strings.Contains(log, token) || strings.Count(log, "from-config") != strings.Count(log, "container MODE=from-config") {
		t.Errorf("%s: a variable went astray, or nothing ran:\n%s", c.name, log)
	}
}

func TestMissingSandboxNeverRunsNatively(t *testing.T) {
	for _, sandbox := range []string{"bwrap", "docker --sandbox-image " + pinnedImage} {
		server, journal := probeFake(t, "none", `PLAN_FLAGS='--sandbox `+sandbox+`'; probe=$(command -v probe); `+planFake+` | PATH=/nowhere "$probe" --allow-exec | score`)
		if expect(t, server, fails(runtime+"startup.failed"), "sandbox", ""); journal != "" {
			t.Errorf("%s: the server ran", sandbox)
		}
	}
}
