package config

import (
	"slices"

	"mcplumb/pkg/record"
)

// client describes how one program reads its config.
type client struct {
	name string
	// files are the endings of its configs' paths; a project's root is what comes before.
	files []string
	// homeFiles are its configs under the home folder.
	homeFiles []string
	// containers are the keys that hold its servers, with > between levels.
	containers []string
	// directMap allows servers at the top of the file.
	directMap bool

	urlKeys []string
	// types are the spellings that it accepts. With none, the type is not checked.
	types []string
	// untyped is the transport of a URL without a type, unless needsType refuses that.
	untyped   record.Transport
	needsType bool
	// fallsBack says that it tries HTTP+SSE after type "http" too.
	fallsBack bool
	noSSE     bool
	stdioOnly bool
	// codexHeaders replaces "headers" with http_headers and its relatives.
	codexHeaders bool
	variables    syntax
	// ignores lists the off switches, of "disabled" and "enabled", that it is known not to have.
	ignores []string
	// strictJSON refuses comments and trailing commas, and noBOM a byte order mark.
	strictJSON, noBOM bool
	// onlyKeys, when set, are all that an entry may hold.
	onlyKeys []string
	// packaged configs are part of a plugin, and may not reach outside it.
	packaged bool
}

// The clients that the code has to name.
const (
	genericClient     = "generic"
	listClient        = "list"
	claudeCodeClient  = "claude-code"
	codexClient       = "codex"
	codexPluginClient = "codex-plugin"
	agentPluginClient = "agent-plugin"
	registryClient    = "registry"
	openCodeClient    = "opencode"
	manifestFile      = ".codex-plugin/plugin.json"
)

const (
	http  = record.TransportHTTP
	sse   = record.TransportSSE
	auto  = record.TransportAuto
	stdio = record.TransportStdio
)

// clients is searched in order, so a longer path comes before its own ending.
// In homeFiles, @ stands for each system's folder of application settings.
var clients = []client{
	{
		name: claudeCodeClient, files: []string{".mcp.json", ".claude.json"}, homeFiles: []string{".claude.json"},
		containers: []string{"mcpServers"}, directMap: true,
		types: []string{"stdio", "http", "streamable-http", "sse", "ws"}, untyped: auto, needsType: true,
		variables: braced | claudeRoots, ignores: []string{"disabled", "enabled"}, strictJSON: true, noBOM: true,
	},
	{
		name: "claude-desktop", files: []string{"claude_desktop_config.json"}, homeFiles: []string{"@/Claude/claude_desktop_config.json"},
		containers: []string{"mcpServers"}, untyped: auto, stdioOnly: true, noBOM: true,
	},
	{
		name: "cursor", files: []string{".cursor/mcp.json"}, homeFiles: []string{".cursor/mcp.json"},
		containers: []string{"mcpServers"}, untyped: auto, variables: envPrefixed | editorPaths,
	},
	{
		name: "vscode", files: []string{".vscode/mcp.json", ".vscode/settings.json", "User/mcp.json", "User/settings.json"},
		homeFiles:  []string{"@/Code*/User/mcp.json", "@/Code*/User/settings.json", "@/Code*/User/profiles/*/mcp.json"},
		containers: []string{"servers", "mcp>servers", "mcp.servers"},
		types:      []string{"stdio", "http", "sse"}, untyped: auto, fallsBack: true, variables: envPrefixed | inputs | editorPaths,
		ignores: []string{"disabled", "enabled"},
	},
	{
		name: codexClient, files: []string{".codex/config.toml"}, homeFiles: []string{".codex/config.toml"},
		containers: []string{"mcp_servers"}, untyped: http, noSSE: true, codexHeaders: true, ignores: []string{"disabled"},
	},
	{
		name: codexPluginClient, files: []string{manifestFile}, containers: []string{"mcpServers"}, directMap: true,
		types: []string{"stdio", "http", "streamable_http", "streamable-http", "sse"}, untyped: http, noSSE: true, codexHeaders: true,
		ignores: []string{"disabled"}, packaged: true,
	},
	{
		name: agentPluginClient, containers: []string{"mcpServers"},
		types: []string{"stdio", "streamable-http", "sse"}, untyped: auto, needsType: true, variables: pluginRoots,
		ignores: []string{"disabled", "enabled"}, packaged: true, onlyKeys: []string{"type", "command", "args", "env", "cwd", "url", "headers"},
	},
	{
		name: "gemini", files: []string{".gemini/settings.json", ".qwen/settings.json"}, homeFiles: []string{".gemini/settings.json", ".qwen/settings.json"},
		containers: []string{"mcpServers"}, urlKeys: []string{"httpUrl", "url"}, untyped: auto, variables: braced | bare,
	},
	{
		name: "windsurf", files: []string{".devin/mcp_config.json", "mcp_config.json"},
		homeFiles:  []string{".codeium/windsurf/mcp_config.json", ".config/devin/mcp_config.json"},
		containers: []string{"mcpServers"}, urlKeys: []string{"serverUrl", "url"}, untyped: auto, variables: envPrefixed | filePrefixed,
	},
	{
		name: "cline", files: []string{"cline_mcp_settings.json"},
		homeFiles:  []string{"@/*/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json", ".cline/data/settings/cline_mcp_settings.json"},
		containers: []string{"mcpServers"}, types: []string{"stdio", "sse", "streamableHttp", "http"}, untyped: sse, variables: envPrefixed,
		ignores: []string{"enabled"},
	},
	{
		name: "roo", files: []string{".roo/mcp.json", "mcp_settings.json"},
		homeFiles:  []string{"@/*/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json"},
		containers: []string{"mcpServers"}, types: []string{"stdio", "sse", "streamable-http"}, untyped: auto, needsType: true,
		variables: envPrefixed | editorPaths, ignores: []string{"enabled"},
	},
	{
		name: "zed", files: []string{".zed/settings.json", "zed/settings.json"}, homeFiles: []string{".config/zed/settings.json"},
		containers: []string{"context_servers"}, untyped: http, ignores: []string{"disabled"},
	},
	{
		name:       openCodeClient,
		files:      []string{".opencode/opencode.json", ".opencode/opencode.jsonc", "opencode.json", "opencode.jsonc", "kilo.json", "kilo.jsonc"},
		homeFiles:  []string{".config/opencode/opencode.json", ".config/opencode/opencode.jsonc"},
		containers: []string{"mcp>servers", "mcp"}, types: []string{"local", "remote"}, untyped: auto, needsType: true, variables: openCode,
	},
	{
		name: "continue", files: []string{".continue/config.yaml", ".continue/mcpServers/*.yaml", ".continue/mcpServers/*.yml", ".continue/mcpServers/*.json"},
		homeFiles:  []string{".continue/config.yaml", ".continue/mcpServers/*.y*ml", ".continue/mcpServers/*.json"},
		containers: []string{"mcpServers"}, untyped: auto, variables: mustache | braced,
	},
	{
		name: "goose", files: []string{".config/goose/config.yaml", "goose/config.yaml"}, homeFiles: []string{".config/goose/config.yaml"},
		containers: []string{"extensions"}, urlKeys: []string{"uri"}, untyped: http, needsType: true, variables: braced | bare,
	},
	{name: registryClient},
	{
		name: genericClient, files: []string{".github/mcp.json", ".factory/mcp.json", ".copilot/mcp-config.json", "amp/settings.json", "mcp.json", "server.json"},
		homeFiles:  []string{".copilot/mcp-config.json", ".factory/mcp.json", ".config/amp/settings.json"},
		containers: []string{"mcpServers", "amp.mcpServers", "mcp_servers"}, directMap: true,
		urlKeys: []string{"httpUrl", "url", "serverUrl", "uri"}, untyped: auto,
		variables: braced | envPrefixed | inputs | editorPaths | pluginRoots | claudeRoots,
	},
	{name: listClient, untyped: auto, variables: braced},
}

// Clients lists the names that can be given as a file's client.
func Clients() []string {
	names := make([]string, len(clients))
	for i := range clients {
		names[i] = clients[i].name
	}
	return names
}

func clientNamed(name string) *client {
	if i := slices.IndexFunc(clients, func(c client) bool { return c.name == name }); i >= 0 {
		return &clients[i]
	}
	return nil
}
