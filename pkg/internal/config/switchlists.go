package config

import (
	"path/filepath"
	"slices"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/paths"
)

// switchList turns servers off by name, in every file that its client loads.
type switchList struct {
	// key is the setting that holds the names, in the file at path.
	key, path string
	names     map[string]bool
	// allows turns off all other servers, and onlyProject spares the user's own.
	allows, onlyProject bool
}

type switchListSet []switchList

// readSwitchLists keeps the lists of a config, which also apply to the client's other files.
func (f *File) readSwitchLists() {
	add := func(n *document.Node, list switchList) {
		if list.path, list.names = f.Source.Path, n.Names(); len(list.names) > 0 {
			list.key = n.Key
			f.switches = append(f.switches, list)
		}
	}
	switch f.client.Name {
	case geminiClient:
		add(f.tree.Get("mcp", "excluded"), switchList{})
		add(f.tree.Get("mcp", "allowed"), switchList{allows: true})
	case claudeCodeClient, codexClient:
		for _, project := range f.tree.Get("projects").Members() {
			if f.personal && isThisProject(project.Key) {
				add(project.Get("disabledMcpServers"), switchList{})
				add(project.Get("disabledMcpjsonServers"), switchList{onlyProject: true})
				f.trustsProject = f.trustsProject || project.Get("trust_level").Str() == "trusted"
			}
		}
	}
}

// switchLists adds the lists that a client keeps outside its configs.
func switchLists(c *clients.Config, files []*File) (lists switchListSet) {
	for _, f := range files {
		lists = append(lists, f.switches...)
	}
	switch c.Name {
	case claudeCodeClient:
		const key = "disabledMcpjsonServers"
		for _, path := range append(homeMatches(".claude/settings.json"), ".claude/settings.json", ".claude/settings.local.json") {
			lists = append(lists, switchList{key: key, path: path, names: readJSON(path).Get(key).Names(), onlyProject: true})
		}
	case geminiClient:
		for _, path := range homeMatches(".gemini/mcp-server-enablement.json") {
			off := switchList{key: "gemini mcp disable", path: path, names: map[string]bool{}}
			for _, server := range readJSON(path).Members() {
				off.names[server.Key] = server.Get("enabled").Str() == "false"
			}
			lists = append(lists, off)
		}
	}
	return lists
}

func (lists switchListSet) apply(e *Entry, f *File) {
	i := slices.IndexFunc(lists, func(list switchList) bool {
		return list.names[e.Name] != list.allows && (!list.onlyProject || filepath.Base(f.path) == ".mcp.json")
	})
	if i >= 0 && e.elsewhere == "" {
		e.plan.Enabled, e.offWhere = new(false), ", by "+lists[i].key+" in "+paths.FromHome(lists[i].path)
	}
}
