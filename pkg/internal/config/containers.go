package config

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/record"
)

// commonContainers are read in any client's file, with a warning where it would not.
var commonContainers = []string{"mcpServers", "mcp_servers", "servers", "context_servers"}

func (f *File) readDocument() {
	_, isManifest := cutEnding(f.path, manifestFile)
	switch {
	case f.client.name == genericClient && f.isURLArray():
		f.readURLArray()
	case f.tree != nil && !f.tree.Is(document.Object):
		if !f.General || f.client.name != genericClient {
			f.problem(record.ProblemShape, f.tree, "", "the top level is not an object")
		}
	case isManifest && f.client.name == codexPluginClient:
		f.readManifest()
	case f.client.name == registryClient:
		f.readRegistry()
	default:
		f.readInputs()
		hasServers, hasProjects := f.readServers(f.tree), f.readProjects()
		if !hasServers && !hasProjects && !f.General {
			f.problem(record.ProblemShape, nil, "", "there is no "+f.ownContainer()+" key")
		}
	}
	if f.client.name == codexPluginClient {
		f.markEscapingPackage(isManifest)
	}
}

func (f *File) ownContainer() string {
	return strconv.Quote(strings.ReplaceAll(f.client.containers[0], ">", "."))
}

// readServers reads every container of servers, and reports whether there was one.
func (f *File) readServers(tree *document.Node) (found bool) {
	off := f.switchedOff()
	for _, key := range f.client.containers {
		container := tree.Get(strings.Split(key, ">")...)
		if key == "mcp>servers" && isEntry(container) || key == "mcp" && found {
			continue // OpenCode's first version allows a server that is called "servers"
		}
		if container != nil {
			f.readContainer(container, "", off)
			found = true
		}
	}
	for _, key := range commonContainers {
		container := tree.Get(key)
		if !slices.Contains(f.client.containers, key) && slices.ContainsFunc(container.Members(), isEntry) {
			f.problem(record.ProblemForeignKey, container, key, f.client.name+" looks for servers under "+f.ownContainer())
			f.readContainer(container, key, off)
			found = true
		}
	}
	if !found && f.client.directMap && !f.General && slices.ContainsFunc(tree.Members(), isEntry) {
		return f.readDirectMap(tree, off)
	}
	return found
}

// readDirectMap takes an unknown file for a map of servers only if it holds nothing else.
func (f *File) readDirectMap(tree *document.Node, off map[string]bool) bool {
	entries := slices.DeleteFunc(slices.Clone(tree.Children), func(n *document.Node) bool { return strings.HasPrefix(n.Key, "$") })
	if f.client.name == genericClient && slices.ContainsFunc(entries, (*document.Node).IsScalar) {
		return false
	}
	f.readContainer(&document.Node{Kind: document.Object, Children: entries}, "", off)
	return true
}

func isEntry(n *document.Node) bool {
	return slices.ContainsFunc([]string{"command", "url", "httpUrl", "serverUrl"}, func(key string) bool {
		return n.Get(key).Is(document.String) || n.Get(key).Is(document.List)
	})
}

// switchedOff gives the servers that are turned off by name, away from their entries.
func (f *File) switchedOff() map[string]bool {
	if f.client.name == "gemini" || f.client.name == genericClient {
		return f.tree.Get("mcp", "excluded").Names()
	}
	off := map[string]bool{}
	if f.client.name == claudeCodeClient && filepath.Base(f.path) == ".mcp.json" {
		for _, settings := range []string{".claude/settings.json", ".claude/settings.local.json"} {
			maps.Copy(off, f.sibling(settings).Get("disabledMcpjsonServers").Names())
		}
	}
	return off
}

// readProjects reads the servers that Claude Code keeps for each project in the user's file.
func (f *File) readProjects() (found bool) {
	if f.client.name != claudeCodeClient {
		return false
	}
	for _, project := range f.tree.Get("projects").Members() {
		if container := project.Get("mcpServers"); container != nil {
			f.readContainer(container, project.Key, project.Get("disabledMcpServers").Names())
			found = true
		}
	}
	return found
}

func (f *File) readContainer(container *document.Node, scope string, off map[string]bool) {
	isList := container.Is(document.List) && f.client.name == "continue"
	if !container.Is(document.Object) && !isList {
		f.problem(record.ProblemShape, container, container.Key, "it must be an object that maps names to servers")
		return
	}
	positions := make(map[string]int, len(container.Children))
	for i, n := range container.Children {
		if len(f.Entries) > stream.MaxServers {
			return
		}
		name := n.Key
		if isList {
			name = cmp.Or(n.Get("name").Str(), n.Get("uses").Str(), container.Key+"."+strconv.Itoa(i))
		}
		entry := f.readEntry(name, n, scope)
		if off[name] {
			entry.plan.Enabled = new(false)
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

func (f *File) readInputs() {
	f.inputs = map[string]string{}
	for _, input := range slices.Concat(f.tree.Get("inputs").Items(), f.tree.Get("mcp", "inputs").Items()) {
		// The template syntax cannot hold a default with a closing brace.
		if input.Get("password").Str() != "true" && !strings.Contains(input.Get("default").Str(), "}") {
			f.inputs[input.Get("id").Str()] = input.Get("default").Str()
		}
	}
}

func (f *File) location(line int, scope string) *record.Location {
	return &record.Location{Path: f.Source.Path, Line: line, Client: f.client.name, Scope: scope, Personal: f.personal}
}
