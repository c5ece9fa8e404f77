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
	// manifests are the paths, from a package's root, of the file that describes the package.
	manifests []string
	// required are the members that a manifest must have.
	required []string
	// defaultServers are the files of a package that it loads when the manifest names none.
	defaultServers []string
	// homeFiles are its configs under the home folder, and homePackages the folder of its installed packages.
	homeFiles    []string
	homePackages string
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
	// fallsBack says that it tries HTTP+SSE after type "http" too, and
	// fallbackUnknown that it may not do so even for a URL without a type.
	fallsBack, fallbackUnknown bool
	noSSE                      bool
	stdioOnly                  bool
	// codexHeaders replaces "headers" with http_headers and its relatives.
	codexHeaders bool
	variables    syntax
	// obeys and ignores are the off switches that it is known to have, and known not to have.
	obeys, ignores switches
	// strictJSON refuses comments and trailing commas, and noBOM a byte order mark.
	strictJSON, noBOM bool
	// onlyKeys, when set, are all that an entry may hold.
	onlyKeys []string
	// packaged configs are part of a plugin, and may not reach outside it.
	packaged bool
}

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
