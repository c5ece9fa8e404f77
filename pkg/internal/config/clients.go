package config

// clients is searched in order, so a longer path comes before its own ending.
// In files, ** stands for any folders. In homeFiles, @ stands for each system's folder of application settings.
var clients = []client{
	{
		name: claudeCodeClient, files: []string{".mcp.json", ".claude.json", ".claude/agents/**/*.md", ".claude-plugin/marketplace.json"},
		manifests: []string{".claude-plugin/plugin.json"}, required: []string{"name"}, defaultServers: []string{".mcp.json"},
		homeFiles: []string{".claude.json", ".claude/agents/*.md"}, homePackages: ".claude/plugins/cache",
		containers: []string{"mcpServers"}, directMap: true,
		types: []string{"stdio", "http", "streamable-http", "sse", "ws"}, untyped: auto, needsType: true,
		variables: braced | claudeRoots | userConfig, ignores: disabledKey | enabledKey, strictJSON: true, noBOM: true,
	},
	{
		name: "claude-desktop", files: []string{"claude_desktop_config.json"}, homeFiles: []string{"@/Claude/claude_desktop_config.json"},
		containers: []string{"mcpServers"}, untyped: auto, stdioOnly: true, noBOM: true,
	},
	{
		name: cursorClient, files: []string{".cursor/mcp.json"}, homeFiles: []string{".cursor/mcp.json"},
		containers: []string{"mcpServers"}, untyped: auto, variables: envPrefixed | editorPaths,
	},
	{
		name: cursorPluginClient, manifests: []string{".cursor-plugin/plugin.json"}, required: []string{"name"}, defaultServers: []string{"mcp.json", ".mcp.json"},
		containers: []string{"mcpServers"}, directMap: true, untyped: auto, fallbackUnknown: true, variables: commonVariables | cursorRoot,
	},
	{
		name: copilotPluginClient, manifests: []string{".github/plugin/plugin.json", ".plugin/plugin.json"}, required: []string{"name"},
		defaultServers: []string{".mcp.json", ".github/mcp.json"},
		containers:     []string{"mcpServers"}, directMap: true, untyped: auto, fallbackUnknown: true, variables: commonVariables,
	},
	{
		name: "copilot-agent", files: []string{".github/agents/**/*.md", "*.agent.md"}, homeFiles: []string{".copilot/agents/*.md"},
		containers: []string{"mcp-servers"}, untyped: auto, fallbackUnknown: true, variables: braced | bare | mustache | envPrefixed | inputs | copilotName,
	},
	{
		name: "kiro", files: []string{".kiro/agents/*.json", ".kiro/agents/*.md", ".amazonq/*agents/*.json", ".amazonq/default.json"},
		homeFiles:  []string{".kiro/agents/*.json", ".kiro/settings/mcp.json"},
		containers: []string{"mcpServers"}, untyped: auto, fallbackUnknown: true, variables: commonVariables, obeys: disabledKey,
	},
	{
		name: devContainerClient, files: []string{".devcontainer/**/devcontainer.json", ".devcontainer.json"},
		containers: []string{"customizations>vscode>mcp>servers", "customizations>vscode>settings>mcp>servers", "customizations>vscode>settings>mcp.servers"},
		types:      []string{"stdio", "http", "sse"}, untyped: auto, fallsBack: true, variables: envPrefixed | inputs | editorPaths | devContainer,
		ignores: disabledKey | enabledKey,
	},
	{
		name: "vscode", files: []string{".vscode/mcp.json", ".vscode/settings.json", "User/mcp.json", "User/settings.json", "*.code-workspace"},
		homeFiles:  []string{"@/Code*/User/mcp.json", "@/Code*/User/settings.json", "@/Code*/User/profiles/*/mcp.json"},
		containers: []string{"servers", "mcp>servers", "mcp.servers", "settings>mcp>servers", "settings>mcp.servers"},
		types:      []string{"stdio", "http", "sse"}, untyped: auto, fallsBack: true, variables: envPrefixed | inputs | editorPaths,
		ignores: disabledKey | enabledKey,
	},
	{
		name: codexClient, files: []string{".codex/config.toml", ".codex/agents/*.toml", "codex/config.toml"}, homeFiles: []string{".codex/config.toml"},
		containers: []string{"mcp_servers"}, untyped: http, noSSE: true, codexHeaders: true, obeys: enabledKey, ignores: disabledKey,
	},
	{
		name: codexPluginClient, manifests: []string{codexManifest}, required: []string{"name", "version", "description"},
		defaultServers: []string{".mcp.json"}, homePackages: ".codex/plugins",
		containers: []string{"mcpServers"}, directMap: true,
		types: []string{"stdio", "http", "streamable_http", "streamable-http", "sse"}, untyped: http, noSSE: true, codexHeaders: true,
		obeys: enabledKey, ignores: disabledKey, packaged: true,
	},
	{
		name: agentPluginClient, required: []string{"name"}, defaultServers: []string{"mcp.json"}, containers: []string{"mcpServers"},
		types: []string{"stdio", "streamable-http", "sse"}, untyped: auto, needsType: true, variables: pluginRoots,
		ignores: disabledKey | enabledKey, packaged: true, onlyKeys: []string{"type", "command", "args", "env", "cwd", "url", "headers"},
	},
	{
		name: geminiClient, files: []string{".gemini/settings.json", ".qwen/settings.json"},
		homeFiles:  []string{".gemini/settings.json", ".qwen/settings.json"},
		containers: []string{"mcpServers"}, urlKeys: []string{"httpUrl", "url"}, untyped: auto, variables: braced | bare, ignores: disabledKey | enabledKey,
	},
	{
		name: "gemini-agent", files: []string{".gemini/agents/*.md"}, homeFiles: []string{".gemini/agents/*.md"},
		containers: []string{"mcp_servers", "mcpServers"}, urlKeys: []string{"http_url", "httpUrl", "url"}, untyped: auto,
		variables: braced | bare, ignores: disabledKey | enabledKey,
	},
	{
		name: "gemini-extension", manifests: []string{"gemini-extension.json", "qwen-extension.json"}, required: []string{"name", "version"},
		homePackages: ".gemini/extensions", containers: []string{"mcpServers"}, urlKeys: []string{"httpUrl", "url"}, untyped: auto,
		variables: braced | bare | extensionPaths | separator, ignores: disabledKey | enabledKey,
	},
	{
		name: bundleClient, required: []string{"name", "version", "description"}, untyped: auto, stdioOnly: true,
		variables: braced | bundleRoot | separator | userConfig, ignores: disabledKey | enabledKey, packaged: true,
	},
	{
		name: "windsurf", files: []string{".devin/mcp_config.json", "mcp_config.json"},
		homeFiles:  []string{".codeium/windsurf/mcp_config.json", ".config/devin/mcp_config.json"},
		containers: []string{"mcpServers"}, urlKeys: []string{"serverUrl", "url"}, untyped: auto, variables: envPrefixed | filePrefixed, obeys: disabledKey,
	},
	{
		name: clineClient, files: []string{"cline_mcp_settings.json"},
		homeFiles:  []string{"@/*/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json", ".cline/data/settings/cline_mcp_settings.json"},
		containers: []string{"mcpServers"}, types: []string{"stdio", "sse", "streamableHttp"}, untyped: sse, variables: envPrefixed,
		obeys: disabledKey, ignores: enabledKey,
	},
	{
		name: "roo", files: []string{".roo/mcp.json", "mcp_settings.json"},
		homeFiles:  []string{"@/*/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json"},
		containers: []string{"mcpServers"}, types: []string{"stdio", "sse", "streamable-http"}, untyped: auto, needsType: true,
		variables: envPrefixed | workspacePaths | separator, obeys: disabledKey, ignores: enabledKey, strictJSON: true,
	},
	{
		name: "zed", files: []string{".zed/settings.json", "zed/settings.json"}, homeFiles: []string{".config/zed/settings.json"},
		containers: []string{"context_servers"}, untyped: http, obeys: enabledKey, ignores: disabledKey,
	},
	{
		name:       openCodeClient,
		files:      []string{".opencode/opencode.json", ".opencode/opencode.jsonc", "opencode.json", "opencode.jsonc", "kilo.json", "kilo.jsonc"},
		homeFiles:  []string{".config/opencode/opencode.json", ".config/opencode/opencode.jsonc"},
		containers: []string{"mcp>servers", "mcp"}, types: []string{"local", "remote"}, untyped: auto, needsType: true, variables: openCode,
		obeys: enabledKey, ignores: disabledKey,
	},
	{
		name: continueClient, files: []string{
			".continue/config.yaml", ".continue/config.json", ".continue/mcpServers/**/*.y*ml", ".continue/mcpServers/**/*.json", ".continue/agents/*.y*ml",
		},
		homeFiles:  []string{".continue/config.yaml", ".continue/config.json", ".continue/mcpServers/*.y*ml", ".continue/mcpServers/*.json"},
		containers: []string{"mcpServers", "experimental>modelContextProtocolServers"}, untyped: auto, variables: mustache | braced, ignores: disabledKey | enabledKey,
	},
	{
		name: "goose", files: []string{".config/goose/config.yaml", "goose/config.yaml"}, homeFiles: []string{".config/goose/config.yaml"},
		containers: []string{"extensions"}, urlKeys: []string{"uri"}, untyped: http, needsType: true, variables: braced | bare, obeys: enabledKey,
	},
	{name: registryClient},
	{
		name: genericClient, files: []string{
			".github/mcp.json", ".factory/mcp.json", ".copilot/mcp-config.json", ".amp/settings.json", "amp/settings.json", ".opencode.json",
			"mcp.json", "mcp-config.json", "server.json", pluginManifest, bundleManifest,
		},
		homeFiles:  []string{".copilot/mcp-config.json", ".factory/mcp.json", ".config/amp/settings.json"},
		containers: []string{"mcpServers", "amp.mcpServers", "mcp_servers"}, directMap: true,
		urlKeys: []string{"httpUrl", "url", "serverUrl", "uri"}, untyped: auto, fallbackUnknown: true, variables: commonVariables,
	},
	{name: listClient, untyped: auto, fallbackUnknown: true, variables: braced, obeys: disabledKey | enabledKey},
}
