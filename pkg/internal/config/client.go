package config

import (
	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/record"
)

// The clients that the code has to name.
const (
	genericClient       = "generic"
	listClient          = "list"
	claudeCodeClient    = "claude-code"
	codexClient         = "codex"
	codexPluginClient   = "codex-plugin"
	agentPluginClient   = "agent-plugin"
	registryClient      = "registry"
	openCodeClient      = "opencode"
	cursorClient        = "cursor"
	cursorPluginClient  = "cursor-plugin"
	copilotPluginClient = "copilot-plugin"
	geminiClient        = "gemini"
	clineClient         = "cline"
	continueClient      = "continue"
	bundleClient        = "mcpb"
	devContainerClient  = "devcontainer"
)

const (
	http  = record.TransportHTTP
	sse   = record.TransportSSE
	auto  = record.TransportAuto
	stdio = record.TransportStdio
)

// Clients lists the names that can be given as a file's client.
func Clients() (names []string) {
	for _, c := range clients.Configs() {
		names = append(names, c.Name)
	}
	return names
}
