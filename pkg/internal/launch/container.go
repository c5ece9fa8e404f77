package launch

import (
	"slices"
	"strings"

	"mcplumb/pkg/internal/text"
)

// container is a command line that runs something in a container.
type container struct {
	options []option
	// operands start with the image, when fromImage is set, or else with a container or a service.
	operands  []string
	fromImage bool
}

func readContainer(words []string) (c container, ok bool) {
	if !text.OneOf(Program(words[0]), "docker podman nerdctl finch docker-compose") {
		return c, false
	}
	verb := slices.IndexFunc(words, among("run exec"))
	if verb < 0 || slices.Contains(words[:verb], "mcp") { // the MCP gateway has options of its own
		return c, false
	}
	c.options, c.operands = readOptions(words[verb+1:], engineOptionTakesValue)
	composed := slices.ContainsFunc(words[:verb], func(word string) bool { return strings.HasSuffix(word, "compose") })
	c.fromImage = words[verb] == "run" && !composed && len(c.operands) > 0
	return c, true
}

func engineOptionTakesValue(name string) bool {
	const switches = "--rm --interactive --tty --detach --init --privileged --read-only --quiet --publish-all --no-healthcheck " +
		"--oom-kill-disable --sig-proxy --replace --rmi --no-deps --no-TTY --no-tty --service-ports --build --remove-orphans --use-api-socket"
	if strings.HasPrefix(name, "--") {
		return !text.OneOf(name, switches)
	}
	// In a cluster such as -ite, only the last letter can take the next word.
	return len(strings.TrimLeft(name[1:], "itdqPT")) == 1
}

// EngineArguments counts the leading arguments that go to a container engine, and not to the server.
func EngineArguments(command string, args []string) int {
	words := append([]string{command}, args...)
	for start := range min(len(words), 4) { // behind sudo, wsl or cmd /c
		if c, ok := readContainer(words[start:]); ok {
			return len(args) - len(c.operands)
		}
	}
	return 0
}

// TerminalOption gives the option with which a command asks for a terminal, or "". No client has one to give.
func TerminalOption(words []string) string {
	if Program(words[0]) == "ssh" {
		options, _ := readOptions(words[1:], among("-i -p -o -l -F -J -L -R"))
		if _, forced := valueOf(options, "-tt"); forced {
			return "-tt"
		}
	}
	c, _ := readContainer(words)
	for _, o := range c.options {
		cluster := strings.TrimSuffix(o.name, strings.TrimLeft(o.name[1:], "itdqPT"))
		if o.value != "false" && (o.name == "--tty" || strings.Contains(cluster, "t")) {
			return o.name
		}
	}
	return ""
}
