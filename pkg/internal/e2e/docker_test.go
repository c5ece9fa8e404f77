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
container:engine) exit 1 ;;
run:message) grep -q '^rm ' "$log" && echo 'ERROR (catatonit:2): failed to exec pid1' >&2; exit 1 ;;
container:*) echo started=2026-01-01; exit ;;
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
		{name: "no command, and its first message is lost", dockerFault: "message", want: fails(runtime + "startup.failed")},
		{name: "removal fails", dockerFault: "removal", want: fails(runtime + "sandbox.cleanup_failed")},
	}
}

// installStandIn returns a folder for PATH, in which a script takes the place of a program.
func installStandIn(t *testing.T, program, script string) (dir string) {
	dir = t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, program), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestDockerAgainstAStandIn(t *testing.T) {
	for _, c := range dockerCases() {
		dir := installStandIn(t, "docker", standIn)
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
			"--memory 256m", "--cpus 1", "--pull never", "--tmpfs /tmp:rw,noexec,nosuid,size=16m", "source=" + root + ",target=" + root + ",readonly", pinnedImage + " " + fakeCommand,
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
	for _, sandbox := range []string{"bwrap", "docker --sandbox-image " + pinnedImage, "podman --sandbox-image " + pinnedImage} {
		server, journal := probeFake(t, "none", `PLAN_FLAGS='--sandbox `+sandbox+`'; probe=$(command -v probe); `+planFake+` | PATH=/nowhere "$probe" --allow-exec | score`)
		if expect(t, server, fails(runtime+"startup.failed"), "is not on PATH", ""); journal != "" {
			t.Errorf("%s: the server ran", sandbox)
		}
	}
}

func TestOnlyNetworkConsentLetsAnImageBePulled(t *testing.T) {
	dir := installStandIn(t, "docker", standIn)
	probeFake(t, "none", `export PATH=`+dir+`:$PATH PLAN_FLAGS='--sandbox docker --sandbox-image `+pinnedImage+`'; `+planFake+" | probe --allow-exec --allow-network | score")
	if log, _ := os.ReadFile(filepath.Join(dir, "log")); !strings.Contains(string(log), "--network none") || strings.Contains(string(log), "--pull") {
		t.Errorf("docker was run as:\n%s", log)
	}
}

func TestBubblewrapThatCannotWorkIsNamed(t *testing.T) {
	for message, says := range map[string]string{
		"Unknown option --size":                                 "too old",
		"setting up uid map: Permission denied":                 "AppArmor",
		"loopback: Failed RTM_NEWADDR: Operation not permitted": "AppArmor",
		"No permissions to create new namespace":                "user namespaces",
	} {
		dir := installStandIn(t, "bwrap", "#!/bin/sh\necho 'bwrap: "+message+"' >&2; exit 1\n")
		server, _ := probeFake(t, "none", `export PATH=`+dir+`:$PATH PLAN_FLAGS='--sandbox bwrap'; `+planFake+" | probe --allow-exec | score")
		expect(t, server, fails(runtime+"startup.failed"), says, "")
	}
}
