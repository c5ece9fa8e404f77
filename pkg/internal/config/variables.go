package config

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/template"
)

// maxVariable bounds the search for a closing brace, which keeps the work linear.
const maxVariable = 2048

// translate rewrites a client's value in template syntax. A variable in another
// client's syntax stays text, as it would in this client, and is reported as foreign.
func (f *File) translate(value string, own clients.Syntax) (translated string, foreign bool) {
	if own&clients.CopilotName != 0 && strings.HasPrefix(value, "COPILOT_MCP_") && template.ValidName(value) {
		return template.Part{Name: value}.String(), false
	}
	var out, literal strings.Builder
	for value != "" && out.Len()+literal.Len() <= maxEntryBytes {
		part, needs, length := f.variable(value[:min(len(value), maxVariable)], own)
		understood := length > 0 && own&needs != 0
		foreign = foreign || length > 0 && !understood && f.meantAsVariable(needs, part.Name, literal.String())
		switch {
		case length > 0 && needs == clients.PluginRoots && f.client.Packaged && part.Name == "":
			literal.WriteString(part.Text) // expanded in any package, so that an escape is seen
		case !understood:
			length = 1
			literal.WriteByte(value[0])
		case part.Name == "":
			literal.WriteString(part.Text)
		default:
			out.WriteString(template.Part{Text: literal.String()}.String() + part.String())
			literal.Reset()
		}
		value = value[length:]
	}
	return out.String() + template.Part{Text: literal.String()}.String(), foreign
}

// meantAsVariable tells $HOME and %APPDATA% from a price, a password or an escape in a URL.
func (f *File) meantAsVariable(written clients.Syntax, name, before string) bool {
	if written != clients.Bare && written != clients.Percent {
		return true
	}
	startsWord := before == "" || strings.ContainsAny(before[len(before)-1:], ` =:/,;"'`)
	unknownClient := f.client.Variables&clients.CommonVariables == clients.CommonVariables
	return startsWord && !unknownClient && len(name) > 2 && name == strings.ToUpper(name)
}

// variable reads the variable that s starts with: what it stands for, its syntax and its length.
func (f *File) variable(s string, own clients.Syntax) (template.Part, clients.Syntax, int) {
	switch {
	case strings.HasPrefix(s, "${{"):
		inner, _, closed := strings.Cut(s[3:], "}}")
		switch context, name, _ := strings.Cut(strings.TrimSpace(inner), "."); {
		case !closed || name == "":
		case context == "secrets", context == "vars", context == "var":
			return template.Part{Name: variableName(name)}, clients.Mustache, len(inner) + 5
		case context == "inputs":
			return template.Part{Name: prefixedName("INPUT", name)}, clients.Mustache, len(inner) + 5
		}
	case strings.HasPrefix(s, "${"):
		if inner, _, closed := strings.Cut(s[2:], "}"); closed {
			if part, needs := f.bracedVariable(inner, own); needs != 0 {
				return part, needs, len(inner) + 3
			}
		}
	case strings.HasPrefix(s, "{env:"), strings.HasPrefix(s, "{file:"):
		if inner, _, closed := strings.Cut(s[1:], "}"); closed {
			part, _ := f.bracedVariable(inner, own)
			return part, clients.OpenCode, len(inner) + 2
		}
	case s[0] == '%':
		if name, _, closed := strings.Cut(s[1:], "%"); closed && template.ValidName(name) {
			return template.Part{Name: name}, clients.Percent, len(name) + 2
		}
	case s[0] == '$':
		if name := s[1 : len(s)-len(strings.TrimLeftFunc(s[1:], template.IsNameCharacter))]; template.ValidName(name) {
			return template.Part{Name: name}, clients.Bare, len(name) + 1
		}
	}
	return template.Part{}, 0, 0
}

func (f *File) bracedVariable(inner string, own clients.Syntax) (template.Part, clients.Syntax) {
	name, fallback, hasDefault := strings.Cut(inner, ":-")
	if path, needs := f.pathVariable(name); needs != 0 && (own&needs != 0 || own&clients.Braced == 0) {
		return template.Part{Text: path}, needs
	}
	prefix, rest, _ := strings.Cut(name, ":")
	switch {
	case name == "PLUGIN_DATA":
		return template.Part{Name: name}, clients.PluginRoots | clients.Braced
	case template.ValidName(name):
		return template.Part{Name: name, Text: fallback, HasDefault: hasDefault}, clients.Braced
	case prefix == "env":
		return template.Part{Name: variableName(rest), Text: fallback, HasDefault: hasDefault}, clients.EnvPrefixed
	case prefix == "file":
		return template.Part{Name: prefixedName("FILE", filepath.Base(rest))}, clients.FilePrefixed
	case prefix == "input":
		return f.withDefault(prefixedName("INPUT", rest)), clients.Inputs
	case prefix == "localEnv", prefix == "containerEnv":
		name, fallback, hasDefault := strings.Cut(rest, ":")
		return template.Part{Name: variableName(name), Text: fallback, HasDefault: hasDefault}, clients.DevContainer
	case strings.HasPrefix(name, "user_config."):
		return f.withDefault(strings.ToUpper(variableName(name))), clients.UserConfig
	}
	return template.Part{}, 0
}

func (f *File) withDefault(name string) template.Part {
	return template.Part{Name: name, Text: f.defaults[name], HasDefault: f.defaults[name] != ""}
}

// readDefaults collects the defaults of the values that a client asks its user for.
func (f *File) readDefaults() {
	f.defaults = map[string]string{}
	add := func(name string, setting *document.Node) {
		value, isSecret := setting.Get("default").Str(), setting.Get("password").Str() == "true" || setting.Get("sensitive").Str() == "true"
		if !isSecret && !strings.Contains(value, "}") { // the template syntax cannot hold a closing brace
			f.defaults[name] = value
		}
	}
	for _, holder := range []*document.Node{f.tree, f.tree.Get("mcp"), f.tree.Get("settings", "mcp"), f.tree.Get("customizations", "vscode", "mcp")} {
		for _, input := range holder.Get("inputs").Items() {
			add(prefixedName("INPUT", input.Get("id").Str()), input)
		}
	}
	described := f.tree
	if f.loadedBy != nil {
		described = f.loadedBy[0].tree
	}
	for _, setting := range cmp.Or(described.Get("user_config"), described.Get("userConfig")).Members() {
		add(prefixedName("USER_CONFIG", setting.Key), setting)
	}
}

func (f *File) pathVariable(name string) (string, clients.Syntax) {
	switch name {
	case "workspaceFolder", "workspaceRoot":
		return f.workspace(), clients.WorkspacePaths
	case "workspaceFolderBasename":
		return filepath.Base(f.workspace()), clients.WorkspacePaths
	case "userHome":
		home, _ := os.UserHomeDir()
		return home, clients.UserHome
	case "pathSeparator", "/":
		return "/", clients.Separator
	case "PLUGIN_ROOT":
		return f.root, clients.PluginRoots
	case "CLAUDE_PLUGIN_ROOT", "CLAUDE_PROJECT_DIR":
		return f.root, clients.ClaudeRoots
	case "CURSOR_PLUGIN_ROOT":
		return f.root, clients.CursorRoot
	case "extensionPath", "workspacePath":
		return f.root, clients.ExtensionPaths
	case "__dirname":
		return f.root, clients.BundleRoot
	case "localWorkspaceFolder", "containerWorkspaceFolder":
		return f.root, clients.DevContainer
	}
	return "", 0
}

// workspace is the working directory for a personal config, which belongs to no project.
func (f *File) workspace() string {
	if here, err := os.Getwd(); f.personal && err == nil {
		return here
	}
	return f.root
}

// variableName makes any text a valid name.
func variableName(name string) string {
	name = strings.Map(func(r rune) rune {
		if template.IsNameCharacter(r) {
			return r
		}
		return '_'
	}, name)
	if !template.ValidName(name) {
		return "_" + name
	}
	return name
}

func prefixedName(prefix, name string) string {
	return strings.ToUpper(variableName(prefix + "_" + name))
}
