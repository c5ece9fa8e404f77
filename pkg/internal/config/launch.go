package config

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/launch"
	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// noteLaunch adds what a command line shows about how the server starts. It is
// given the masked plan, and none of what it finds is a risk reason.
func (e *Entry) noteLaunch(p *record.Plan) {
	note := func(kind record.ProblemKind, member, detail string) {
		p.Problems = appendProblem(p.Problems, newProblem(kind, nil, member, text.Bounded(detail, 300)))
	}
	launched := p
	if e.bridge != nil {
		launched = &record.Plan{Command: e.bridge[0], Args: e.bridge[1:]}
	} else if p.Transport != stdio {
		return
	}
	if e.holdsArguments(launched.Command, p.Root) {
		note(record.ProblemArgumentsInCommand, "command", "it holds a whole command line, and is looked up as one program's name")
	}
	for _, words := range planning.Commands(launched) {
		if spec := launch.Unpinned(words); spec != "" && !e.isDependency(spec) {
			note(record.ProblemUnpinned, spec, "no exact version is given")
		}
		if option := launch.TerminalOption(words); option != "" {
			member := "args"
			if i := slices.Index(p.Args, option); i >= 0 {
				member = argumentName(i)
			}
			note(record.ProblemNeedsTerminal, member, launch.Program(words[0])+" is told to allocate a terminal")
		}
		for _, grant := range launch.BroadAccess(words) {
			note(record.ProblemBroadAccess, "args", "the server is given "+grant)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		if grant := launch.BroadSetting(name, p.Env[name]); grant != "" {
			note(record.ProblemBroadAccess, "env."+name, "the server is given "+grant)
		}
	}
}

// holdsArguments tells "node server.js" from a path with a space in it.
func (e *Entry) holdsArguments(command, root string) bool {
	words := strings.Fields(command)
	// Cursor splits a command itself.
	if len(words) < 2 || isFile(command) || isFile(filepath.Join(root, command)) || e.Source != nil && (e.Source.Client == cursorClient || e.Source.Client == cursorPluginClient) {
		return false
	}
	startsArgument := func(word string) bool { return strings.ContainsAny(word[:1], "-/.@$~") && word != "-" }
	endsProgram := func(word string) bool {
		return slices.Contains([]string{".exe", ".cmd", ".bat", ".sh", ".js", ".py"}, filepath.Ext(word)) ||
			filepath.Base(filepath.Dir(word)) == "bin" || isFile(word) && filepath.IsAbs(word) || isFile(filepath.Join(root, word))
	}
	return !strings.ContainsAny(words[0], `/\`) || launch.IsRuntime(words[0]) ||
		slices.ContainsFunc(words[1:], startsArgument) || slices.ContainsFunc(words[:len(words)-1], endsProgram)
}

// isDependency reports whether the project installs a package itself, so that npx runs that copy.
func (e *Entry) isDependency(name string) bool {
	return e.packageJSON().Get("dependencies", name) != nil || e.packageJSON().Get("devDependencies", name) != nil
}

// packageJSONIn reads a project's package.json when it is first needed.
func packageJSONIn(root string) func() *document.Node {
	return sync.OnceValue(func() *document.Node { return readJSON(filepath.Join(root, "package.json")) })
}
