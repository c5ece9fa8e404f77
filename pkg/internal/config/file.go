// Package config reads the MCP servers out of client configs, plugin packages
// and URL lists. It reads files, and never runs or resolves anything.
package config

import (
	"bytes"
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/record"
)

// File is what one config holds.
type File struct {
	Source  record.Source
	Entries []Entry
	// Errors name what could not be parsed, by file, line and column.
	Errors []error
	// Refers are the files from which a package's manifest loads servers.
	Refers []Path
	// PackageRoot is the package's absolute path, when the file is its manifest.
	PackageRoot string
	// Skills are the absolute paths of the package's SKILL.md files.
	Skills []string
	// Partial marks a page of a registry's list that is not the last.
	Partial bool
	// Unrelated marks a file that has a config's name but nothing to do with MCP servers.
	Unrelated bool

	place
	path string
	tree *document.Node
	// general marks a file that is not only for MCP servers, so that having none is no fault.
	general bool
	// clientKnown says that the path or the operator named the client, and not the content.
	clientKnown bool
	// forced says that the operator named a client for a file that is not known to be its.
	forced bool
	// switches and trustsProject are what it says about the client's other files.
	switches      []switchList
	trustsProject bool
	// envFiles have no folders, which may hold variables.
	envFiles []string
	// names is the loader's pattern.
	names *regexp.Regexp
	// defaults holds the values of VS Code's inputs and of a package's user_config, by variable.
	defaults    map[string]string
	packageJSON func() *document.Node
}

// Path is a config file, and the client to read it as when that is not to be detected.
type Path struct {
	Name, Client string
}

// Load reads a regular file.
func Load(path Path) (*File, error) {
	data, err := document.ReadFile(path.Name)
	if err != nil {
		return nil, err
	}
	return Parse(path, data), nil
}

// Parse reads the content of a config. Its name is [record.UnnamedFile] when it came from a pipe.
func Parse(path Path, raw []byte) *File {
	f := newFile(path)
	if len(raw) <= document.MaxBytes {
		f.Source.Digest = record.Digest(raw)
	}
	data, err := document.Decode(raw)
	if err == nil {
		err = f.parse(data, len(data) != len(raw))
	}
	if f.client != nil {
		f.Source.Client = f.client.Name
	}
	if err != nil {
		f.syntaxError(err)
	}
	f.Unrelated = f.isUnrelated(raw)
	f.stopEntries()
	f.tree, f.loadedBy = nil, nil
	return f
}

func newFile(path Path) *File {
	f := new(File)
	f.path, _ = filepath.Abs(path.Name)
	f.place, f.Source.Path = locate(f.path), paths.Display(f.path)
	namedForServers := strings.Contains(filepath.Base(f.path), "mcp") && filepath.Ext(f.path) != ".md"
	f.general = f.client != nil && f.loadedBy == nil && !namedForServers
	if f.client != nil && f.client.Name == genericClient {
		f.client = nil // many clients use this name, so the content decides
	}
	if named := clients.ConfigNamed(path.Client); named != nil && named != f.client {
		f.client, f.isManifest, f.loadedBy, f.neverRead, f.forced = named, false, nil, false, true
	}
	f.clientKnown = f.client != nil
	if f.clientKnown && f.client.Name == codexPluginClient {
		f.root = packageRoot(f.path)
	}
	f.packageJSON = packageJSONIn(f.root)
	return f
}

// isUnrelated keeps a broken editor setting or a web app's manifest.json from failing a project.
func (f *File) isUnrelated(raw []byte) bool {
	switch name := filepath.Base(f.path); {
	case f.isManifest:
		return false
	case f.neverRead && f.general:
		return len(f.Entries) == 0
	case len(f.Errors) > 0: // without its marketplace, a plugin may go unaudited
		return f.general && !IsMarketplace(f.path) && !mentionsServers(raw) && (len(raw) <= document.MaxBytes || !f.clientKnown)
	case !f.clientKnown && (name == pluginManifest || name == bundleManifest):
		return true
	}
	return f.general && len(f.Entries) == 0 && f.Refers == nil && (len(f.Source.Problems) == 0 || !f.clientKnown && f.client.Name != registryClient)
}

// mentionsServers looks for the keys that hold servers, in text that cannot be parsed.
func mentionsServers(raw []byte) bool {
	const keys = `mcpServers mcp_servers mcp-servers mcp.servers "mcp" mcp_config context_servers modelContextProtocolServers extensions: "remotes" modelcontextprotocol.io`
	plain := bytes.ReplaceAll(raw, []byte{0}, nil) // it may be UTF-16
	return slices.ContainsFunc(bytes.Fields([]byte(keys)), func(key []byte) bool { return bytes.Contains(plain, key) })
}

func (f *File) parse(data []byte, hasBOM bool) (err *document.Error) {
	lenient, format := false, f.format(data)
	switch {
	case format == ListFormat:
		f.readList(data)
		return nil
	case format == tableFormat:
		f.readTable(data)
		return nil
	case format == markdownFormat:
		f.tree, err = parseAgent(data)
	case format == tomlFormat:
		f.tree, err = document.ParseTOML(data)
	case format == yamlFormat:
		f.tree, err = document.ParseYAML(data)
	default:
		f.tree, lenient, err = document.ParseJSON(data)
	}
	if err != nil {
		return err
	}
	f.detectClient(format)
	if !f.neverRead && format != markdownFormat {
		f.noteDialect(data, lenient, hasBOM)
	}
	f.readSwitchLists()
	f.readDocument()
	if f.neverRead && len(f.Entries) > 0 {
		f.noteNeverRead()
	}
	return nil
}

// detectClient goes by the content, where the path left the client open.
func (f *File) detectClient(format Format) {
	if c := manifestClient(f.path, f.tree); c != nil && (f.client == nil || f.client == c) {
		f.client, f.isManifest = c, true
	}
	// Plugins for several clients share one Agent Plugins file.
	if f.loadedBy != nil && isAgentPlugin(f.tree) && f.loadedBy[0].client.Name != codexPluginClient {
		f.client = nil
	}
	f.client = cmp.Or(f.client, clientByShape(f.tree, format))
}

// Claim says that the user named the file, so that its paths are taken to be meant for this machine.
func (f *File) Claim() {
	for i := range f.Entries {
		f.Entries[i].own = true
	}
}

// DependsOn reports whether a file is part of the package, or has the name of an entry's envFile.
func (f *File) DependsOn(path string) bool {
	return slices.Contains(f.envFiles, filepath.Base(path)) || f.PackageRoot != "" && paths.Within(f.PackageRoot, paths.Resolve(path))
}

// Name is what messages call the file.
func (f *File) Name() string {
	if f.Source.Path == record.UnnamedFile {
		return "stdin"
	}
	return f.Source.Path
}

// readJSON reads another file of the project, or gives nil.
func readJSON(path string) *document.Node {
	raw, _ := document.ReadFile(path)
	data, _ := document.Decode(raw)
	root, _, _ := document.ParseJSON(data)
	return root
}
