package config

import (
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/document"
)

const (
	codexManifest = ".codex-plugin/plugin.json"
	// Many programs use these two names, so the content tells whether the file is a package's.
	pluginManifest = "plugin.json"
	bundleManifest = "manifest.json"
)

// manifest is the file that describes a package to one client.
type manifest struct {
	client *clients.Config
	root   string
	tree   *document.Node
}

// IsPackage reports whether a folder is the root of a plugin, an extension or a bundle.
func IsPackage(folder string) bool { return manifestsIn(folder) != nil }

// manifestsIn puts Codex first, whose reading of a shared file is the strictest.
func manifestsIn(folder string) (found []manifest) {
	for _, c := range clients.Configs() {
		for _, name := range c.Manifests {
			if path := filepath.Join(folder, name); isFile(path) && name == codexManifest {
				found = slices.Insert(found, 0, manifest{c, folder, readJSON(path)})
			} else if isFile(path) {
				found = append(found, manifest{c, folder, readJSON(path)})
			}
		}
	}
	for _, name := range []string{pluginManifest, bundleManifest} {
		path := filepath.Join(folder, name)
		tree := readJSON(path)
		if c := manifestClient(path, tree); c != nil {
			found = append(found, manifest{c, folder, tree})
		}
	}
	return found
}

// manifestClient recognises a manifest by its content, or gives nil.
func manifestClient(path string, tree *document.Node) *clients.Config {
	// In a hidden folder, it describes the package above to some other client.
	atRoot := filepath.Base(path) == pluginManifest && !strings.HasPrefix(filepath.Base(filepath.Dir(path)), ".") && !locateInProject(path).isManifest
	switch {
	case isBundle(tree):
		return clients.ConfigNamed(bundleClient)
	case atRoot && isAgentPlugin(tree):
		return clients.ConfigNamed(agentPluginClient)
	case atRoot && tree.Get("mcpServers") != nil:
		return clients.ConfigNamed(copilotPluginClient)
	}
	return nil
}

// manifestsLoading finds the manifests of the nearest package that loads servers from a file.
func manifestsLoading(path string) []manifest {
	const maxDepth = 4
	folder := path
	for range maxDepth {
		folder = filepath.Dir(folder)
		loading := slices.DeleteFunc(manifestsIn(folder), func(m manifest) bool {
			return !slices.ContainsFunc(m.serverFiles(), func(name string) bool { return filepath.Join(folder, name) == path })
		})
		if len(loading) > 0 {
			return loading
		}
	}
	return nil
}

// declared gives the items of a member that may be one value or a list.
func (m manifest) declared(key string) []*document.Node {
	if n := m.tree.Get(key); n != nil && !n.Is(document.List) {
		return []*document.Node{n}
	}
	return m.tree.Get(key).Items()
}

// drops reports whether the client reads a path of the manifest as if it were absent.
func (m manifest) drops(n *document.Node) bool {
	if m.client.Name != codexPluginClient || n.Is(document.Object) {
		return false
	}
	rest, relative := strings.CutPrefix(n.Text, "./")
	return !relative || rest == "" || rest[0] == '/' || slices.Contains(strings.Split(rest, "/"), "..")
}

// refusesList reports whether mcpServers is a list that the client cannot read.
// Some take a list of paths and of maps, and none a list of entries.
func (m manifest) refusesList() bool {
	list := m.tree.Get("mcpServers")
	takesList := slices.Contains([]string{claudeCodeClient, cursorPluginClient, copilotPluginClient}, m.client.Name)
	return list.Is(document.List) && (!takesList || slices.ContainsFunc(list.Items(), isEntry))
}

// servers gives the paths and inline objects that the client takes from the manifest.
func (m manifest) servers() []*document.Node {
	if m.refusesList() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(m.declared("mcpServers")), m.drops)
}

// serverFiles gives the files that the client loads servers from, as paths from the root.
func (m manifest) serverFiles() (names []string) {
	servers := m.servers()
	for _, n := range servers {
		if n.Is(document.String) && !isBundleName(n.Text) {
			names = append(names, withoutRootVariable(n.Text))
		}
	}
	// Claude Code adds what the manifest names to the default. The others replace it.
	if len(servers) == 0 || m.client.Name == claudeCodeClient {
		names = append(names, m.client.DefaultServers...)
	}
	return names
}

func withoutRootVariable(path string) string {
	if variable, rest, ok := strings.Cut(path, "PLUGIN_ROOT}"); ok && strings.HasPrefix(variable, "${") {
		path = "." + rest
	}
	return strings.ReplaceAll(path, `\`, "/")
}

func isBundleName(name string) bool {
	return strings.HasSuffix(name, ".mcpb") || strings.HasSuffix(name, ".dxt") || strings.Contains(name, "://")
}
