package launch

import (
	"path"
	"slices"
	"strings"

	"mcplumb/pkg/internal/text"
)

// Script gives the index of the argument that names the server's code, or -1.
// It leaves out what the server itself reads, which may expand ~ or create a missing file.
func Script(command string, args []string) int {
	program := strings.TrimRight(Program(command), "0123456789.")
	if !text.OneOf(program, "node tsx ts-node bun deno npx python py uv java dotnet ruby php sh bash zsh") {
		return -1
	}
	for i, arg := range args {
		switch {
		case text.OneOf(arg, "-c -e -m -lc -cp --eval"):
			return -1
		case text.OneOf(arg, "--directory --project --cwd --prefix") && i+1 < len(args):
			return i + 1
		case strings.HasPrefix(arg, "-"), i > 0 && text.OneOf(args[i-1], "--with --python --import --require -r --loader --env-file --config"):
		case text.OneOf(path.Ext(arg), ".js .mjs .cjs .ts .mts .py .jar .dll .rb .php .sh") && (program != "npx" || i > 0 && slices.Contains(args[:i], "tsx")):
			return i
		case path.IsAbs(arg) || strings.HasPrefix(arg, "~/") || strings.HasPrefix(arg, "./"):
			return i
		case !text.OneOf(arg, "run tsx python python3 fastmcp mcp"):
			return -1
		}
	}
	return -1
}
