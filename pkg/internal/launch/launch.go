// Package launch reads the command lines that start servers: which package or
// image they run, and what they hand to it. It runs nothing.
package launch

import (
	"strings"

	"mcplumb/pkg/internal/text"
)

// Program is a command's name without its folder and Windows extension, in lower case.
func Program(word string) string {
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}

// IsRuntime reports whether a command is a package runner, an interpreter or a container engine.
func IsRuntime(word string) bool {
	const runtimes = "npx npm pnpx pnpm yarn bunx bun deno node tsx uvx uv pipx python py dnx dotnet java go docker podman"
	return text.OneOf(strings.TrimRight(Program(word), "0123456789."), runtimes)
}

// BehindCmd gives the words after "cmd /c", when they start a runtime and use
// none of cmd's syntax. Windows needs that form, since npx is a batch file there.
func BehindCmd(words []string) []string {
	if len(words) == 0 || Program(words[0]) != "cmd" {
		return nil
	}
	rest := words[1:]
	for len(rest) > 0 && text.OneOf(strings.ToLower(rest[0]), "/d /s /q") {
		rest = rest[1:]
	}
	if len(rest) < 2 || !strings.EqualFold(rest[0], "/c") || strings.ContainsAny(strings.Join(rest, ""), "&|<>^\r\n") {
		return nil
	}
	if rest = rest[1:]; len(rest) == 1 {
		rest = strings.Fields(rest[0])
	}
	if len(rest) == 0 || !IsRuntime(rest[0]) {
		return nil
	}
	return rest
}

// option is one option of a command line. Its name keeps its dashes.
type option struct{ name, value string }

// readOptions reads up to the first operand, and returns the words from there on.
func readOptions(words []string, takesValue func(name string) bool) (options []option, operands []string) {
	for len(words) > 0 && strings.HasPrefix(words[0], "-") {
		name, value, joined := strings.Cut(words[0], "=")
		if words = words[1:]; name == "--" {
			break
		}
		if !joined && takesValue(name) && len(words) > 0 {
			value, words = words[0], words[1:]
		}
		options = append(options, option{name, value})
	}
	return options, words
}

func among(names string) func(string) bool {
	return func(name string) bool { return text.OneOf(name, names) }
}

// valueOf gives the value of the first option with one of these names.
func valueOf(options []option, names string) (value string, given bool) {
	for _, o := range options {
		if text.OneOf(o.name, names) {
			return o.value, true
		}
	}
	return "", false
}
