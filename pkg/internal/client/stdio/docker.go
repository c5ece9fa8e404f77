package stdio

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"strings"
	"time"

	"mcplumb/pkg/record"
)

// dockerFailed is the exit code of docker itself, as opposed to the container's.
const dockerFailed = 125

// SandboxFailed reports whether a process that ended early never got as far as the server.
func (c Command) SandboxFailed(p record.Process) bool {
	return c.Sandbox != nil && c.Sandbox.Kind == record.SandboxDocker && p.ExitCode != nil && *p.ExitCode == dockerFailed
}

func (c Command) inDocker() (launch, record.Failure) {
	docker, err := exec.LookPath("docker")
	if image := c.Sandbox.Image; err != nil || !strings.Contains(image, "sha256:") || strings.HasPrefix(image, "-") || c.Root == "" || c.Root == "/" {
		return launch{}, record.FailureNoSandbox
	}
	variables := assignments(sandboxed(c.Env))
	if strings.ContainsAny(strings.Join(variables, ""), "\r\n") { // an env file cannot hold them
		return launch{}, record.FailureNotStarted
	}
	name := "mcplumb-" + strings.ToLower(rand.Text())
	args := []string{
		"run", "--interactive", "--name", name,
		"--network", "none", "--read-only", "--cap-drop", "ALL", "--security-opt", "no-new-privileges",
		"--user", sandboxUser + ":" + sandboxUser, "--pids-limit", "64", "--memory", "256m", "--cpus", "1",
		"--tmpfs", "/tmp:rw,noexec,nosuid,size=16m", "--log-driver", "none", "--init",
		"--mount", "type=bind," + csvField("source="+c.Root) + "," + csvField("target="+c.Root) + ",readonly",
		"--workdir", cmp.Or(c.Dir, c.Root), "--env-file", "/dev/fd/3", "--entrypoint", c.Name, c.Sandbox.Image,
	}
	return launch{
		path: docker, args: append(args, c.Args...), env: dockerEnvironment(), private: strings.Join(variables, "\n") + "\n",
		remove: func() bool { return removeContainer(docker, name) },
	}, ""
}

// dockerEnvironment is the client's own. Nothing in it comes from a config.
func dockerEnvironment() []string {
	env := environment(nil)
	for _, assignment := range os.Environ() {
		if name, value, _ := strings.Cut(assignment, "="); strings.HasPrefix(name, "DOCKER_") || name == "XDG_RUNTIME_DIR" {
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

func removeContainer(docker, name string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	remove := exec.CommandContext(ctx, docker, "rm", "--force", name)
	remove.Env, remove.WaitDelay = dockerEnvironment(), time.Second
	output, err := remove.CombinedOutput()
	return err == nil || bytes.Contains(output, []byte("No such container"))
}
