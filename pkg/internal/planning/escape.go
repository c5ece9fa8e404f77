package planning

import (
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/shell"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

// Trust rewrites the operator's own plan so that nothing in it escapes: an outside
// folder becomes its root, and a command that leads outside is named by its target.
func Trust(p *record.Plan) {
	c := resolve(p)
	if c.dirEscapes() {
		p.Root, p.FixedRoot, c.root = c.dir, true, c.dir
	}
	if c.commandEscapes() {
		p.Command = template.Part{Text: paths.Real(c.locate(c.argv[0]))}.String()
	}
}

// dirEscapes reports whether the working folder lies outside the root, or could, by a variable.
func (c *process) dirEscapes() bool { return c.dirIsOpen || !paths.Within(c.root, c.dir) }

// commandEscapes reports whether the command is given as a file of the root, yet lies outside.
func (c *process) commandEscapes() bool {
	command := c.argv[0]
	return strings.Contains(command, "/") && c.leavesRoot(command) && !isVirtualEnvironment(c.locate(command))
}

// isVirtualEnvironment spots .venv/bin/python, which is always a link to the system's.
func isVirtualEnvironment(path string) bool {
	return paths.Exists(filepath.Join(path, "../../pyvenv.cfg")) && !strings.Contains(path, "../") && shell.IsPython(paths.Real(path))
}

func (c *process) argumentEscapes() bool {
	return c.packaged && slices.ContainsFunc(c.argv[1:], func(arg string) bool {
		return slices.ContainsFunc(strings.FieldsFunc(arg, func(r rune) bool { return r == '=' || r == '\n' }), c.leavesRoot)
	})
}

// leavesRoot checks relative paths and those written under the root. Others, such as /usr/bin/node, are no escape.
func (c *process) leavesRoot(path string) bool {
	return (!filepath.IsAbs(path) || paths.Under(c.root, path)) && !paths.Within(c.root, c.locate(path))
}

func (c *process) locate(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return c.dir + "/" + path
}
