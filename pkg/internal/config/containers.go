package config

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/record"
)

// commonContainers are read in any client's file, with a warning where it would not.
var commonContainers = []string{"mcpServers", "mcp_servers", "servers", "context_servers"}

// group is what the entries of one container share.
type group struct {
	// path holds the keys from the top of the document to the container.
	path  []string
	scope string
	// off holds the servers that are switched off by name, and offUnconfirmed
	// says that a client may load them all the same.
	off            map[string]bool
	offUnconfirmed bool
	// obeys replaces the client's own off switches when it is set.
	obeys clients.Switches
	// stopped and elsewhere are as in [Entry].
	stopped, elsewhere string
}

func (f *File) readDocument() {
	f.readDefaults()
	switch {
	case f.client.Name == registryClient:
		f.readRegistry()
	case f.client.Name == genericClient && f.isURLArray():
		f.readURLArray()
	case f.tree != nil && !f.tree.Is(document.Object) && (f.isManifest || holdsEntry(f.tree) || f.clientKnown && len(f.tree.Children)+len(f.tree.Text) > 0):
		f.problem(record.ProblemShape, f.tree, "", "the top level is not an object")
	case f.isManifest:
		f.readManifest()
	case f.client.Name != bundleClient:
		f.readConfig()
	}
	if f.client.Name == codexPluginClient {
		f.markEscapingPackage()
	}
}

// readConfig finds no fault in a file that declares nothing, but does in one whose servers are misplaced.
func (f *File) readConfig() {
	found := f.readServers()
	switch f.client.Name {
	case claudeCodeClient:
		f.readProjects()
		f.readMarketplace()
	case continueClient:
		f.readProjects()
		f.readOneServer()
	case geminiClient, "qwen":
		f.readServerCommand()
	case genericClient:
		if !found && locateByName(f.path).client == nil {
			f.readOneServer()
		}
	}
	if !found && len(f.Entries) == 0 && !f.general && holdsEntry(f.tree) {
		f.problem(record.ProblemShape, nil, "", "there is no "+f.ownContainer()+" key")
	}
}

func (f *File) ownContainer() string {
	return strconv.Quote(strings.ReplaceAll(f.client.Containers[0], ">", "."))
}

// readServers reads every container of servers, and reports whether there was one.
func (f *File) readServers() (found bool) {
	g := f.switchedOff()
	for _, key := range f.client.Containers {
		g.path = strings.Split(key, ">")
		container := f.tree.Get(g.path...)
		// OpenCode's first version allows a server that is called "servers".
		if container == nil || key == "mcp>servers" && isEntry(container) {
			continue
		}
		if f.client.Name == openCodeClient {
			f.readOpenCode(container, g, found)
		} else {
			f.readContainer(container, g)
		}
		found = true
	}
	for _, key := range commonContainers {
		container := f.tree.Get(key)
		if !slices.Contains(f.client.Containers, key) && slices.ContainsFunc(container.Members(), isEntry) {
			g.path, g.scope, g.stopped = []string{key}, key, f.client.Name+" looks for servers under "+f.ownContainer()
			if !f.neverRead {
				f.problem(record.ProblemForeignKey, container, key, g.stopped)
			} else {
				g.stopped = ""
			}
			f.readContainer(container, g)
			found = true
		}
	}
	if !found && (f.client.DirectMap || f.neverRead) && !f.general && slices.ContainsFunc(f.tree.Members(), isEntry) {
		g.path = nil
		return f.readDirectMap(g)
	}
	return found
}

// readDirectMap takes an unknown file for a map of servers only if it holds nothing else.
func (f *File) readDirectMap(g group) bool {
	entries := slices.DeleteFunc(slices.Clone(f.tree.Children), func(n *document.Node) bool { return strings.HasPrefix(n.Key, "$") })
	if f.client.Name == genericClient && slices.ContainsFunc(entries, (*document.Node).IsScalar) {
		return false
	}
	if l := f.loader(); l != nil && (f.personal || !l.BareProject && !f.mayBePlugin()) {
		g.stopped = f.client.Name + " looks for servers under " + f.ownContainer()
		f.problem(record.ProblemForeignKey, nil, "", g.stopped)
	}
	f.readContainer(&document.Node{Kind: document.Object, Children: entries}, g)
	return true
}

func (f *File) readContainer(container *document.Node, g group) {
	isList := container.Is(document.List) && f.client.Name == continueClient
	if !container.Is(document.Object) && !isList {
		f.problem(record.ProblemShape, container, container.Key, "it must be an object that maps names to servers")
		return
	}
	positions := make(map[string]int, len(container.Children))
	for i, n := range container.Children {
		if len(f.Entries) > stream.MaxServers {
			return
		}
		name, key := n.Key, n.Key
		if isList {
			key = strconv.Itoa(i)
			name = cmp.Or(n.Get("name").Str(), n.Get("uses").Str(), container.Key+"."+key)
		}
		entry := f.readEntry(name, n, g)
		if filepath.Ext(f.path) != ".md" {
			entry.Path = append(slices.Clip(g.path), key)
		}
		position, repeated := positions[name]
		if repeated {
			f.problem(record.ProblemDuplicate, n, name, "an earlier entry has the same name")
		}
		if repeated && !isList {
			f.Entries[position] = entry
			continue
		}
		positions[name] = len(f.Entries)
		f.Entries = append(f.Entries, entry)
	}
}

func (f *File) location(line int, scope string) *record.Location {
	return &record.Location{Path: f.Source.Path, Line: line, Client: f.client.Name, Scope: scope, Personal: f.personal}
}
