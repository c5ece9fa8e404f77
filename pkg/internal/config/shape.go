package config

import (
	"slices"
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/document"
)

// clientByShape is for a file whose path does not tell.
func clientByShape(root *document.Node, format Format) *clients.Config {
	servers := root.Get("mcpServers")
	anyEntry := func(container *document.Node, test func(*document.Node) bool) bool {
		return slices.ContainsFunc(container.Members(), test)
	}
	has := func(key string) func(*document.Node) bool {
		return func(entry *document.Node) bool { return entry.Get(key) != nil }
	}
	name := genericClient
	switch {
	case isAgentPlugin(root):
		name = agentPluginClient
	case isBundle(root):
		name = bundleClient
	case format == tomlFormat:
		name = codexClient
	case servers.Is(document.List) && (format == yamlFormat || root.Get("schema") != nil):
		name = continueClient
	case anyEntry(root.Get("projects"), has("mcpServers")):
		name = claudeCodeClient
	case anyEntry(servers, has("httpUrl")):
		name = geminiClient
	case anyEntry(servers, has("serverUrl")):
		name = "windsurf"
	case servers != nil:
	case isRegistry(root):
		name = registryClient
	case root.Get("context_servers") != nil:
		name = "zed"
	case anyEntry(root.Get("mcp"), isOpenCodeEntry), anyEntry(root.Get("mcp", "servers"), isOpenCodeEntry):
		name = openCodeClient
	case root.Get("servers") != nil, root.Get("mcp", "servers") != nil, root.Get("mcp.servers") != nil:
		name = "vscode"
	case anyEntry(root.Get("extensions"), has("type")):
		name = "goose"
	}
	return clients.ConfigNamed(name)
}

func isOpenCodeEntry(entry *document.Node) bool {
	kind := entry.Get("type").Str()
	return kind == "local" || kind == "remote"
}

func isAgentPlugin(root *document.Node) bool {
	return strings.Contains(root.Get("$schema").Str(), "agent-plugins.org")
}

func isBundle(root *document.Node) bool {
	hasVersion := root.Get("manifest_version") != nil || root.Get("dxt_version") != nil
	return root.Get("server", "mcp_config") != nil || hasVersion && root.Get("server", "entry_point") != nil
}

func isEntry(n *document.Node) bool {
	return slices.ContainsFunc([]string{"command", "url", "httpUrl", "serverUrl"}, func(key string) bool {
		return n.Get(key).Is(document.String) || n.Get(key).Is(document.List)
	})
}

// holdsEntry reports whether a server is written anywhere in a value.
func holdsEntry(n *document.Node) bool {
	return n != nil && (isEntry(n) || slices.ContainsFunc(n.Children, holdsEntry))
}
