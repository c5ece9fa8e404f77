package planning

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

// CwdEscapes reports whether the working folder lies outside the root, or could, by a variable.
func CwdEscapes(p *record.Plan) bool {
	if firstVariable(p.Cwd) != "" {
		return true
	}
	return p.Cwd != "" && !paths.Within(root(p), workingFolder(p))
}

func root(p *record.Plan) string { return absolute(cmp.Or(p.Root, ".")) }

func workingFolder(p *record.Plan) string {
	if p.Cwd == "" {
		return root(p)
	}
	return absolute(withDefaults(p.Cwd))
}

// absolute leaves ".." in place, because its meaning depends on the links before it.
func absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	here, _ := os.Getwd()
	return here + "/" + path
}

// CommandEscapes reports whether the command is given as a file of the root, yet lies outside.
func CommandEscapes(p *record.Plan) bool {
	command := withDefaults(p.Command)
	if !strings.Contains(command, "/") {
		return false
	}
	path, escapes := leavesRoot(p, command)
	return escapes && !isVirtualEnvironment(path)
}

// CommandTarget is the file, in template syntax, that an escaping command leads to.
func CommandTarget(p *record.Plan) string {
	path, _ := leavesRoot(p, withDefaults(p.Command))
	return template.Part{Text: paths.Real(path)}.String()
}

// isVirtualEnvironment spots .venv/bin/python, which is always a link to the system's.
func isVirtualEnvironment(path string) bool {
	_, err := os.Stat(filepath.Join(path, "../../pyvenv.cfg"))
	return err == nil && !strings.Contains(path, "../") && named(paths.Real(path), "python", "pypy")
}

func argumentEscapes(p *record.Plan) bool {
	return p.Packaged && slices.ContainsFunc(p.Args, func(arg string) bool {
		for word := range strings.FieldsFuncSeq(withDefaults(arg), func(r rune) bool { return r == '=' || r == '\n' }) {
			if _, escapes := leavesRoot(p, word); escapes {
				return true
			}
		}
		return false
	})
}

// leavesRoot checks relative paths and those written under the root. Others, such as /usr/bin/node, are no escape.
func leavesRoot(p *record.Plan, path string) (full string, escapes bool) {
	if filepath.IsAbs(path) && !paths.Under(root(p), path) {
		return path, false
	}
	if !filepath.IsAbs(path) {
		path = workingFolder(p) + "/" + path
	}
	return path, !paths.Within(root(p), path)
}
