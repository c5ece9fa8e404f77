package fix

import (
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/edit"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/internal/text"
)

var (
	// reference is a variable in any client's syntax.
	reference = text.Pattern(`\$\{\{[^{}]*\}\}|\$\{[^{}]*\}|\{(?:env|file):[^{}]*\}|\$[A-Z_][A-Z0-9_]*\b|%[A-Z_][A-Z0-9_]+%`)
	// environmentReference is one that stands for a variable of the environment, perhaps with a default.
	environmentReference = text.Pattern(`^(?:\$\{\{ *secrets\.|\$\{(?:process\.)?env\.|\$?\{env:|\$\{|\$|%)([A-Za-z_]\w*)(:-[^}]*)? *(?:\}*|%)$`)
	// camelCase is how clients name their own values, and how nobody names an environment variable.
	camelCase = text.Pattern(`^[a-z]+[A-Z][a-z]`)

	projectRoots = []string{"workspaceFolder", "workspaceRoot", "workspacePath", "workspaceDir", "projectRoot", "projectDir", "CLAUDE_PROJECT_DIR"}
	pluginRoots  = []string{"PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT", "CODEX_PLUGIN_ROOT", "CURSOR_PLUGIN_ROOT", "extensionPath", "__dirname"}
	// clientValues are filled in by one client, and are in no environment.
	clientValues = slices.Concat(projectRoots, pluginRoots, []string{"workspaceFolderBasename", "userHome", "pathSeparator", "PLUGIN_DATA", "CLAUDE_PLUGIN_DATA"})
)

// environmentVariable reads one reference, and gives no name for any other kind of variable.
func environmentVariable(written string) template.Part {
	found := environmentReference().FindStringSubmatch(written)
	if found == nil || slices.Contains(clientValues, found[1]) || !strings.Contains(written, "env:") && camelCase().MatchString(found[1]) {
		return template.Part{}
	}
	fallback, hasDefault := strings.CutPrefix(found[2], ":-")
	return template.Part{Name: found[1], Text: fallback, HasDefault: hasDefault}
}

// asTemplate reads a value whose variables are in any syntax, if all are of the environment.
func asTemplate(value string) (translated string, understood bool) {
	understood = true
	translated = reference().ReplaceAllStringFunc(value, func(written string) string {
		part := environmentVariable(written)
		understood = understood && part.Name != ""
		return part.String()
	})
	return translated, understood
}

// setting finds the string that a plan's member came from, or gives nil.
func (e *entry) setting(member string) edit.Path {
	var candidates []edit.Path
	switch kind, name, _ := strings.Cut(member, "."); kind {
	case "url":
		candidates = []edit.Path{{"httpUrl"}, {"serverUrl"}, {"url"}, {"uri"}}
	case "headers":
		candidates = []edit.Path{{"http_headers", name}, {"headers", name}, {"requestOptions", "headers", name}}
	case "env":
		candidates = []edit.Path{{"environment", name}, {"envs", name}, {"env", name}}
	case "args":
		candidates = []edit.Path{e.argument(member)}
	case "command":
		candidates = []edit.Path{{e.commandKey()}, {"command", "0"}}
	case "cwd":
		candidates = []edit.Path{{"cwd"}}
	}
	for _, path := range candidates {
		if path.In(e.Node).Is(document.String) {
			return path
		}
		if nested := slices.Concat(edit.Path{"transport"}, path); path != nil && nested.In(e.Node).Is(document.String) {
			return nested
		}
	}
	return nil
}

func (e *entry) repairVariable(member string) *repair {
	at := e.setting(member)
	if e.dialect == nil || at == nil {
		return nil
	}
	what, written := "write the variable in "+member+" as "+e.dialect.Client+" expands it", at.In(e.Node).Text
	if respelt, ok := e.respell(written); ok && respelt != written {
		r := e.set(what, at, respelt)
		if e.dialect.Root == "." && !e.has("cwd") {
			r.then(edit.Set(e.path.To("cwd"), edit.String(".")))
		}
		return r
	}
	// Codex expands nothing, but has keys that name a variable.
	value, understood := asTemplate(written)
	name := at[len(at)-1]
	switch {
	case !understood:
	case at[0] == "env" && e.dialect.PassKey != "" && value == "${"+name+"}":
		r := newRepair(what)
		if !e.Get(e.dialect.PassKey).Names()[name] {
			r.then(edit.Append(e.path.To(e.dialect.PassKey), edit.String(name)))
		}
		return r.then(e.removeSetting(at))
	case at[0] == "http_headers":
		if header, err := e.dialect.Header(name, value); err == nil && header.Path.In(e.Node) == nil {
			return newRepair(what, edit.Set(e.path.To(header.Path...), header.Value), e.removeSetting(at))
		}
	}
	return nil
}

// removeSetting takes its object along when it was the only member.
func (e *entry) removeSetting(at edit.Path) edit.Change {
	if len(e.Get(at[0]).Members()) == 1 {
		at = at[:1]
	}
	return edit.Remove(e.path.To(at...))
}

// startsInRoot reports whether a path can be written relative to the plugin's folder.
func (e *entry) startsInRoot() bool {
	cwd := e.Get("cwd").Str()
	return e.plan.Command != "" && (filepath.Clean(cwd) == "." || slices.Contains(pluginRoots, strings.Trim(cwd, "${}/")))
}

// respell writes every variable of a value in the client's syntax, if it has one for each.
func (e *entry) respell(value string) (respelt string, ok bool) {
	ok = true
	roots := projectRoots
	if e.dialect.Plugin {
		roots = pluginRoots
	}
	respelt = reference().ReplaceAllStringFunc(value, func(written string) string {
		part, name := environmentVariable(written), strings.Trim(written, "${}")
		switch {
		case e.dialect.Root != "" && slices.Contains(roots, name):
			ok = ok && (e.dialect.Root != "." || e.startsInRoot())
			return e.dialect.Root
		case slices.Contains(e.dialect.Own, strings.SplitN(name, ":", 2)[0]):
			return written
		case name == "userHome":
			part.Name = "HOME"
		case part.Name != "" && written[len(written)-1] != '}' && !startsWord(value, written):
			return written // $NAME inside a word may be part of a password
		}
		own, err := e.dialect.Value(part.String())
		ok = ok && err == nil && part.Name != ""
		return own
	})
	return respelt, ok
}

func startsWord(value, part string) bool {
	before, _, _ := strings.Cut(value, part)
	return before == "" || strings.ContainsAny(before[len(before)-1:], " =/")
}
