package config

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/shell"
	"mcplumb/pkg/internal/text"
)

// readOneServer reads a file that is itself an entry, and names the server after the file.
func (f *File) readOneServer() {
	if isEntry(f.tree) {
		entry := f.readEntry(strings.TrimSuffix(filepath.Base(f.Name()), filepath.Ext(f.path)), f.tree, group{})
		f.Entries = append(f.Entries, entry)
	}
}

// isOldContinueConfig reports whether the file has the form in which each entry is a nested transport.
func (f *File) isOldContinueConfig() bool {
	return f.client.Name == continueClient && f.tree.Get("experimental", "modelContextProtocolServers") != nil
}

// readServerCommand reads the command line that Gemini starts as a server called "mcp".
func (f *File) readServerCommand() {
	line := cmp.Or(f.tree.Get("mcp", "serverCommand"), f.tree.Get("mcpServerCommand"))
	words := shell.Split(line.Str())
	if len(words) == 0 {
		return
	}
	args := &document.Node{Kind: document.List, Key: "args"}
	for _, word := range words[1:] {
		args.Children = append(args.Children, &document.Node{Kind: document.String, Line: line.Line, Text: word})
	}
	command := &document.Node{Kind: document.String, Line: line.Line, Key: "command", Text: words[0]}
	entry := &document.Node{Kind: document.Object, Line: line.Line, Children: []*document.Node{command, args}}
	f.Entries = append(f.Entries, f.readEntry("mcp", entry, group{scope: line.Key}))
}

// readOpenCode reads mcp.servers of the second version, whose off switch differs, or mcp of the first.
func (f *File) readOpenCode(container *document.Node, g group, besideServers bool) {
	if len(g.path) > 1 {
		g.obeys = clients.DisabledKey
	} else if besideServers {
		entries := slices.DeleteFunc(slices.Clone(container.Children), func(n *document.Node) bool { return !isEntry(n) })
		container, g.scope = &document.Node{Kind: document.Object, Children: entries}, "mcp"
	}
	f.readContainer(container, g)
}

// readProjects reads the servers that Claude Code keeps for each project in the user's file.
func (f *File) readProjects() {
	for _, project := range f.tree.Get("projects").Members() {
		if container := project.Get("mcpServers"); container != nil {
			g := group{
				path: []string{"projects", project.Key, "mcpServers"}, scope: project.Key,
				off: project.Get("disabledMcpServers").Names(), offUnconfirmed: f.client.Name != claudeCodeClient,
			}
			if f.personal && len(container.Children) > 0 && !isThisProject(project.Key) {
				g.elsewhere = "it belongs to the project " + text.Bounded(paths.FromHome(project.Key), 200)
			}
			f.readContainer(container, g)
		}
	}
}

// IsMarketplace reports whether the file at an absolute path lists plugins.
func IsMarketplace(path string) bool { return strings.HasSuffix(path, "-plugin/marketplace.json") }

// readMarketplace reads the servers that a Claude marketplace adds to the plugins that it lists.
func (f *File) readMarketplace() {
	if filepath.Base(f.path) != "marketplace.json" {
		return
	}
	top := f.root
	for i, plugin := range f.tree.Get("plugins").Items() {
		if f.root = top; filepath.IsLocal(plugin.Get("source").Str()) {
			f.root = filepath.Join(top, plugin.Get("source").Str())
		}
		switch servers := plugin.Get("mcpServers"); {
		case servers.Is(document.Object):
			f.readContainer(servers, group{path: []string{"plugins", strconv.Itoa(i), "mcpServers"}, scope: plugin.Get("name").Str()})
		case filepath.IsLocal(servers.Str()) && !isBundleName(servers.Str()) && isFile(filepath.Join(f.root, servers.Str())):
			f.Refers = append(f.Refers, Path{Name: filepath.Join(f.root, servers.Str())})
		}
	}
	f.root = top
}
