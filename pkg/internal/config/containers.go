package config

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/record"
)

// commonContainers are read in any client's file, with a warning where it would not.
var commonContainers = []string{"mcpServers", "mcp_servers", "servers", "context_servers"}

func (f *File) readDocument() {
	_, isManifest := cutEnding(f.path, manifestFile)
	switch {
	case f.client.name == genericClient && f.readArray():
	case f.document != nil && !f.document.is(objectNode):
		if !f.General || f.client.name != genericClient {
			f.problem(record.ProblemShape, f.document, "", "the top level is not an object")
		}
	case isManifest && f.client.name == codexPluginClient:
		f.readManifest()
	case f.client.name == registryClient:
		f.readRegistry()
	default:
		f.readInputs()
		if found := f.readServers(f.document); !f.readProjects() && !found && !f.General {
			f.problem(record.ProblemShape, nil, "", "there is no "+f.ownContainer()+" key")
		}
	}
	if f.client.name == codexPluginClient {
		f.shareEscape(isManifest)
	}
}

func (f *File) ownContainer() string {
	return strconv.Quote(strings.ReplaceAll(f.client.containers[0], ">", "."))
}

// readServers reads every container of servers, and reports whether there was one.
func (f *File) readServers(document *node) (found bool) {
	off := f.switchedOff()
	for _, key := range f.client.containers {
		container := document.get(strings.Split(key, ">")...)
		if key == "mcp>servers" && isEntry(container) || key == "mcp" && found {
			continue // OpenCode's first version allows a server that is called "servers"
		}
		if container != nil {
			f.readContainer(container, "", off)
			found = true
		}
	}
	for _, key := range commonContainers {
		container := document.get(key)
		if !slices.Contains(f.client.containers, key) && slices.ContainsFunc(container.members(), isEntry) {
			f.problem(record.ProblemForeignKey, container, key, f.client.name+" looks for servers under "+f.ownContainer())
			f.readContainer(container, key, off)
			found = true
		}
	}
	if !found && f.client.directMap && !f.General && slices.ContainsFunc(document.members(), isEntry) {
		return f.readDirectMap(document, off)
	}
	return found
}

// readDirectMap takes an unknown file for a map of servers only if it holds nothing else.
func (f *File) readDirectMap(document *node, off map[string]bool) bool {
	entries := slices.DeleteFunc(slices.Clone(document.children), func(n *node) bool { return strings.HasPrefix(n.key, "$") })
	if f.client.name == genericClient && slices.ContainsFunc(entries, (*node).isScalar) {
		return false
	}
	f.readContainer(&node{kind: objectNode, children: entries}, "", off)
	return true
}

func isEntry(n *node) bool {
	return slices.ContainsFunc([]string{"command", "url", "httpUrl", "serverUrl"}, func(key string) bool {
		return n.get(key).is(stringNode) || n.get(key).is(listNode)
	})
}

// switchedOff gives the servers that are turned off by name, away from their entries.
func (f *File) switchedOff() map[string]bool {
	if f.client.name == "gemini" || f.client.name == genericClient {
		return f.document.get("mcp", "excluded").names()
	}
	off := map[string]bool{}
	if f.client.name == claudeCodeClient && filepath.Base(f.path) == ".mcp.json" {
		for _, settings := range []string{".claude/settings.json", ".claude/settings.local.json"} {
			maps.Copy(off, f.sibling(settings).get("disabledMcpjsonServers").names())
		}
	}
	return off
}

// readProjects reads the servers that Claude Code keeps for each project in the user's file.
func (f *File) readProjects() (found bool) {
	if f.client.name != claudeCodeClient {
		return false
	}
	for _, project := range f.document.get("projects").members() {
		if container := project.get("mcpServers"); container != nil {
			f.readContainer(container, project.key, project.get("disabledMcpServers").names())
			found = true
		}
	}
	return found
}

func (f *File) readContainer(container *node, scope string, off map[string]bool) {
	isList := container.is(listNode) && f.client.name == "continue"
	if !container.is(objectNode) && !isList {
		f.problem(record.ProblemShape, container, container.key, "it must be an object that maps names to servers")
		return
	}
	positions := make(map[string]int, len(container.children))
	for i, n := range container.children {
		if len(f.Entries) > stream.MaxServers {
			return
		}
		name := n.key
		if isList {
			name = cmp.Or(n.get("name").str(), n.get("uses").str(), container.key+"."+strconv.Itoa(i))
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
	for _, input := range slices.Concat(f.document.get("inputs").items(), f.document.get("mcp", "inputs").items()) {
		if input.get("password").str() != "true" {
			f.inputs[input.get("id").str()] = input.get("default").str()
		}
	}
}

func (f *File) location(line int, scope string) *record.Location {
	return &record.Location{Path: f.Source.Path, Line: line, Client: f.client.name, Scope: scope, Personal: f.personal}
}
