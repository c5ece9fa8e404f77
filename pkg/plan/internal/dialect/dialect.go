// Package dialect knows how each client wants a server written. Package config reads them.
package dialect

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/edit"
	"mcplumb/pkg/record"
)

// Dialect is one client's way to write a config. Empty members have the commonest meaning.
type Dialect struct {
	Client    string
	extension string
	container edit.Path
	// Preamble is what a new file needs beside its servers.
	Preamble []*document.Node
	// Listed servers are items of a list, and Named ones repeat their name inside.
	Listed, Named bool
	// Global clients have no config in a project, so they know no relative paths.
	Global bool

	// Types holds the transports that it has, each with its type, or "" when none is written.
	Types map[record.Transport]string
	// urlKey is for every transport, unless httpKey is set for Streamable HTTP.
	urlKey, httpKey string
	headers         edit.Path
	// CodexHeaders are literal, with keys of their own for variables.
	CodexHeaders bool

	commandKey, envKey string
	// CommandList is one list that holds the arguments too.
	CommandList bool
	HasCwd      bool
	// PassKey lists the variables that the server inherits by name.
	PassKey string
	// passesHeaders says that the variables in a URL or a header must be listed there too.
	passesHeaders bool

	// variable is a reference, with NAME for the name. Without one the client expands none.
	variable    string
	hasDefaults bool
	// Root stands for the project's folder, or the plugin's when Plugin is set. A dot does so only as cwd too.
	Root   string
	Plugin bool
	// Own are the other variables that it fills in, by name or by the prefix before a colon.
	Own []string

	// OffKey is the switch of an entry: "disabled" or "enabled".
	OffKey string
	// alwaysSwitched entries need that key when they are on, too.
	alwaysSwitched bool
}

const (
	stdio = record.TransportStdio
	http  = record.TransportHTTP
	sse   = record.TransportSSE
	auto  = record.TransportAuto

	braced      = "${NAME}"
	envPrefixed = "${env:NAME}"
	workspace   = "${workspaceFolder}"
)

type types = map[record.Transport]string

var (
	typed    = types{stdio: "stdio", http: "http", sse: "sse"}
	hyphened = types{stdio: "stdio", http: "streamable-http", sse: "sse"}
	optional = types{stdio: "", http: "http", sse: "sse", auto: ""}
	untyped  = types{stdio: "", http: "", sse: "", auto: ""}
	gemini   = types{stdio: "", http: "", sse: "sse", auto: ""}

	editorValues = []string{"userHome", "workspaceFolderBasename", "pathSeparator", "/"}
)

// All lists the clients that can be written for.
var All = []Dialect{
	{Client: "claude-code", Types: typed, variable: braced, hasDefaults: true, Own: []string{"CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_PROJECT_DIR"}},
	{Client: "claude-desktop", Types: types{stdio: ""}, Global: true},
	{Client: "cursor", Types: optional, variable: envPrefixed, Root: workspace, Own: editorValues},
	{Client: "cursor-plugin", Types: optional, variable: braced, Plugin: true, Root: "${CURSOR_PLUGIN_ROOT}"},
	{Client: "vscode", container: edit.Path{"servers"}, Types: typed, HasCwd: true, variable: envPrefixed, Root: workspace, Own: append([]string{"input"}, editorValues...)},
	{Client: "devcontainer", container: edit.Path{"customizations", "vscode", "mcp", "servers"}, Types: typed, HasCwd: true, variable: envPrefixed},
	{
		Client: "codex", extension: ".toml", container: edit.Path{"mcp_servers"}, Types: types{stdio: "", http: ""},
		CodexHeaders: true, HasCwd: true, PassKey: "env_vars", OffKey: "enabled",
	},
	{Client: "codex-plugin", Types: types{stdio: "", http: "http"}, CodexHeaders: true, HasCwd: true, PassKey: "env_vars", Plugin: true, Root: ".", OffKey: "enabled"},
	{
		Client: "agent-plugin", Preamble: []*document.Node{member("$schema", "https://agent-plugins.org/schemas/1.0.0/mcp.schema.json")},
		Types: types{stdio: "stdio", http: "streamable-http"}, HasCwd: true, Plugin: true, Root: "${PLUGIN_ROOT}",
	},
	{Client: "gemini", Types: gemini, httpKey: "httpUrl", HasCwd: true, variable: braced, hasDefaults: true},
	{Client: "gemini-extension", Types: gemini, httpKey: "httpUrl", HasCwd: true, variable: braced, hasDefaults: true, Plugin: true, Root: "${extensionPath}"},
	{Client: "windsurf", Types: untyped, urlKey: "serverUrl", variable: envPrefixed, Own: []string{"file"}, Global: true, OffKey: "disabled"},
	{Client: "cline", Types: types{stdio: "stdio", http: "streamableHttp", sse: "sse"}, HasCwd: true, variable: envPrefixed, Global: true, OffKey: "disabled"},
	{Client: "roo", Types: hyphened, HasCwd: true, variable: envPrefixed, Root: workspace, OffKey: "disabled"},
	{Client: "kiro", Types: untyped, variable: braced, OffKey: "disabled"},
	{Client: "zed", container: edit.Path{"context_servers"}, Types: types{stdio: "", http: ""}, OffKey: "enabled"},
	{
		Client: "opencode", container: edit.Path{"mcp"}, Types: types{stdio: "local", http: "remote", sse: "remote", auto: "remote"},
		CommandList: true, envKey: "environment", variable: "{env:NAME}", Own: []string{"file"}, OffKey: "enabled",
	},
	{
		Client: "continue", extension: ".yaml", Listed: true, Named: true,
		Preamble: []*document.Node{member("name", "MCP servers"), member("version", "0.0.1"), member("schema", "v1")},
		Types:    hyphened, headers: edit.Path{"requestOptions", "headers"}, HasCwd: true, variable: "${{ secrets.NAME }}",
	},
	{
		Client: "goose", extension: ".yaml", container: edit.Path{"extensions"}, Named: true, Global: true,
		Types: types{stdio: "stdio", http: "streamable_http"}, urlKey: "uri", commandKey: "cmd", envKey: "envs",
		PassKey: "env_keys", passesHeaders: true, variable: braced, OffKey: "enabled", alwaysSwitched: true,
	},
	{Client: "generic", Types: optional, HasCwd: true, variable: braced, hasDefaults: true},
}

func member(key, value string) *document.Node { return edit.Member(key, edit.String(value)) }

// Of finds a client's dialect, or gives nil.
func Of(client string) *Dialect {
	if i := slices.IndexFunc(All, func(d Dialect) bool { return d.Client == client }); i >= 0 {
		return &All[i]
	}
	return nil
}

// Extension is that of the client's config.
func (d *Dialect) Extension() string { return cmp.Or(d.extension, ".json") }

// Container leads to the servers in the config at this path.
func (d *Dialect) Container(file string) edit.Path {
	switch name := filepath.Base(file); {
	case d.Client == "vscode" && name == "settings.json":
		return edit.Path{"mcp", "servers"}
	case d.Client == "vscode" && strings.HasSuffix(name, ".code-workspace"):
		return edit.Path{"settings", "mcp", "servers"}
	case d.container != nil:
		return d.container
	}
	return edit.Path{"mcpServers"}
}

// Transport chooses one for a server whose config left that to its client.
func (d *Dialect) Transport(p *record.Plan) record.Transport {
	if _, triesBoth := d.Types[auto]; p.Transport != auto || triesBoth {
		return p.Transport
	}
	if u, err := url.Parse(p.URL); err == nil && path.Base(u.Path) == "sse" {
		return sse
	}
	return http
}

// URLKey is the key of the URL.
func (d *Dialect) URLKey(transport record.Transport) string {
	if transport == http && d.httpKey != "" {
		return d.httpKey
	}
	return cmp.Or(d.urlKey, "url")
}

// CommandKey is the key of the command.
func (d *Dialect) CommandKey() string { return cmp.Or(d.commandKey, "command") }

// EnvKey is the key of the environment.
func (d *Dialect) EnvKey() string { return cmp.Or(d.envKey, "env") }

// Switch gives the value of OffKey.
func (d *Dialect) Switch(on bool) *document.Node {
	return edit.Literal(strconv.FormatBool(on == (d.OffKey == "enabled")))
}
