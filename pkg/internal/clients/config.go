package clients

import "mcplumb/pkg/record"

// Config is one kind of file that lists servers: where it lives, and how its client reads it.
type Config struct {
	// Name is what --client takes.
	Name string
	// Files are the endings of its configs' paths; a project's root is what comes before. ** stands for any folders.
	Files []string
	// Manifests are the paths, from a package's root, of the file that describes the package.
	Manifests []string
	// Required are the members that a manifest must have.
	Required []string
	// DefaultServers are the files of a package that it loads when the manifest names none.
	DefaultServers []string
	// HomeFiles are its configs under the home folder, and HomePackages the folder of its installed packages.
	// @ stands for each system's folder of application settings.
	HomeFiles    []string
	HomePackages string
	// ProjectFiles are those that it loads in a project, the strongest first, and Reach is where it looks for them.
	// An entry there beats one of the same name in HomeFiles, unless it KeepsBoth.
	ProjectFiles []string
	Reach        Reach
	KeepsBoth    bool
	// NeverReads are where people put servers in vain, in a project or the home folder. With ~/ or @/, only the second.
	NeverReads []string
	// Containers are the keys that hold its servers, with > between levels.
	Containers []string
	// DirectMap allows servers at the top of the file.
	DirectMap bool

	URLKeys []string
	// Types are the spellings that it accepts. With none, the type is not checked.
	Types []string
	// Untyped is the transport of a URL without a type, unless NeedsType refuses that.
	Untyped   record.Transport
	NeedsType bool
	// FallsBack says that it tries HTTP+SSE after type "http" too, and
	// FallbackUnknown that it may not do so even for a URL without a type.
	FallsBack, FallbackUnknown bool
	NoSSE                      bool
	StdioOnly                  bool
	// CodexHeaders replaces "headers" with http_headers and its relatives.
	CodexHeaders bool
	Variables    Syntax
	// Obeys and Ignores are the off switches that it is known to have, and known not to have.
	Obeys, Ignores Switches
	// StrictJSON refuses comments and trailing commas, and NoBOM a byte order mark.
	StrictJSON, NoTrailingComma, NoBOM bool
	// OnlyKeys, when set, are all that an entry may hold.
	OnlyKeys []string
	// Packaged configs are part of a plugin, and may not reach outside it.
	Packaged bool

	Start Start
	// Loader is nil unless the client was run on such configs.
	Loader *Loader
	// Dialect is nil for a config that is only read.
	Dialect *Dialect
	// Client is nil for a format that belongs to no one client. [All] sets it.
	Client *Client
}

// Reach is the folders in which a client looks for a project's config, from the working folder up.
type Reach uint8

const (
	OneFolder Reach = iota
	UpToRepository
	UpToRoot
)

// Syntax is a set of ways to write a variable.
type Syntax uint

const (
	Braced         Syntax = 1 << iota // ${NAME} and ${NAME:-default}
	Bare                              // $NAME
	EnvPrefixed                       // ${env:NAME}
	FilePrefixed                      // ${file:path}
	Inputs                            // ${input:id}
	WorkspacePaths                    // ${workspaceFolder} and ${workspaceFolderBasename}
	UserHome                          // ${userHome}
	Separator                         // ${pathSeparator} and ${/}
	PluginRoots                       // ${PLUGIN_ROOT} and ${PLUGIN_DATA}
	ClaudeRoots                       // ${CLAUDE_PLUGIN_ROOT} and ${CLAUDE_PROJECT_DIR}
	CursorRoot                        // ${CURSOR_PLUGIN_ROOT}
	ExtensionPaths                    // ${extensionPath} and ${workspacePath}
	BundleRoot                        // ${__dirname}
	UserConfig                        // ${user_config.NAME}
	DevContainer                      // ${localEnv:NAME}, ${containerWorkspaceFolder} and their relatives
	OpenCode                          // {env:NAME} and {file:path}
	Mustache                          // ${{ secrets.NAME }} and ${{ inputs.NAME }}
	CopilotName                       // COPILOT_MCP_NAME, as a whole value
	Percent                           // %NAME%, which only cmd expands

	EditorPaths = WorkspacePaths | UserHome | Separator
	// CommonVariables are for a client that is unknown, or that reads other clients' files.
	CommonVariables = Braced | EnvPrefixed | Inputs | EditorPaths | PluginRoots | ClaudeRoots
)

// Switches is a set of the keys that turn a server off.
type Switches uint8

const (
	DisabledKey Switches = 1 << iota // "disabled": true
	EnabledKey                       // "enabled": false
)
