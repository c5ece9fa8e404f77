package stdio

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"mcplumb/pkg/record"
)

// engineTimeout bounds each question to a container engine.
const engineTimeout = 15 * time.Second

// container is the one that docker or podman runs a server in.
type container struct {
	Engine, Name string
	Env          []string
}

func (c Command) inContainer() (launch, StartFailure) {
	engine, err := exec.LookPath(string(c.Sandbox.Kind))
	image := c.Sandbox.Image
	variables := assignments(sandboxed(c.Env))
	switch {
	case err != nil:
		return launch{}, noSandbox(record.SandboxNotInstalled)
	case !strings.Contains(image, "sha256:") || strings.HasPrefix(image, "-"):
		return launch{}, noSandbox(record.SandboxOther)
	case c.Root == "" || c.Root == "/":
		return launch{}, noSandbox(record.SandboxBadPackage)
	case strings.ContainsAny(strings.Join(variables, ""), "\r\n"): // an env file cannot hold them
		return launch{}, StartFailure{Failure: record.FailureNotStarted}
	}
	box := &container{Engine: engine, Name: "mcplumb-" + strings.ToLower(rand.Text()), Env: engineEnvironment()}
	args := []string{
		"run", "--interactive", "--name", box.Name,
		"--network", "none", "--ipc", "none", "--read-only", "--cap-drop", "ALL", "--security-opt", "no-new-privileges",
		"--user", sandboxUser + ":" + sandboxUser, "--pids-limit", "64", "--memory", "256m", "--cpus", "1",
		"--tmpfs", "/tmp:rw,noexec,nosuid,size=16m", "--log-driver", "none", "--init", "--stop-timeout", "0",
		// Podman, which may also be installed under the name docker, would make these folders writable.
		"--tmpfs", "/var/tmp:ro", "--tmpfs", "/run:ro",
		"--mount", "type=bind," + csvField("source="+c.Root) + "," + csvField("target="+c.Root) + ",readonly",
		"--workdir", cmp.Or(c.Dir, c.Root), "--env-file", "/dev/fd/3",
	}
	if !c.MayPull {
		args = append(args, "--pull", "never")
	}
	if c.Sandbox.Kind == record.SandboxPodman {
		args = append(args, "--read-only-tmpfs=false", "--image-volume", "ignore")
	}
	args = slices.Concat(args, []string{"--entrypoint", c.Name, image}, c.Args)
	return launch{Path: engine, Args: args, Env: box.Env, Private: strings.Join(variables, "\n") + "\n", Container: box}, StartFailure{}
}

// engineEnvironment is the engine client's own. Nothing in it comes from a config.
func engineEnvironment() []string {
	prefixes := []string{"DOCKER_", "CONTAINER_", "CONTAINERS_", "XDG_", "REGISTRY_AUTH_FILE=", "DBUS_SESSION_BUS_ADDRESS="}
	env := environment(nil)
	for _, assignment := range os.Environ() {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(assignment, prefix) }) {
			name, value, _ := strings.Cut(assignment, "=")
			env[name] = value
		}
	}
	return assignments(env)
}

// csvField keeps a comma in a path from adding options to a mount.
func csvField(field string) string {
	if !strings.ContainsAny(field, ",\"\n") {
		return field
	}
	return `"` + strings.ReplaceAll(field, `"`, `""`) + `"`
}

func (c *container) ask(ctx context.Context, args ...string) (output []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, engineTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.Engine, args...)
	cmd.Env, cmd.WaitDelay = c.Env, time.Second
	return cmd.CombinedOutput()
}

func (c *container) remove(ctx context.Context) bool {
	output, err := c.ask(ctx, "rm", "--force", c.Name)
	return err == nil || bytes.Contains(bytes.ToLower(output), []byte("no such container"))
}

// engineExitCode is that of docker or podman itself, as opposed to the container's.
const engineExitCode = 125

// startFailure explains a container that wrote no output, from the engine's
// own record of it and from the start of standard error.
func (c *container) startFailure(ctx context.Context, stderr string, exitCode int) StartFailure {
	// The engine's init process starts even when the command cannot.
	if strings.HasPrefix(stderr, "ERROR (catatonit:") || strings.HasPrefix(stderr, "[FATAL tini ") {
		return noSandbox(record.SandboxNoCommand)
	}
	started, err := c.ask(ctx, "container", "inspect", "--format", "started={{.State.StartedAt}}", c.Name)
	switch {
	case err == nil && bytes.Contains(started, []byte("started=0001-")): // the zero time
		return noSandbox(record.SandboxOther)
	case err == nil && bytes.Contains(started, []byte("started=")), stderr == "" && exitCode != engineExitCode, ctx.Err() != nil:
		return StartFailure{}
	case strings.Contains(stderr, "image not known") || strings.Contains(stderr, "No such image"):
		return noSandbox(record.SandboxNoImage)
	}
	return noSandbox(record.SandboxNoContainer)
}
