package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/paths"
)

// place is what a config's absolute path tells about it.
type place struct {
	// client is nil for a path that no client uses.
	client *client
	// root is the folder of the project or package.
	root     string
	personal bool
}

func locate(path string) place {
	found := place{root: filepath.Dir(path)}
	if c := homeClient(path); c != nil {
		found.client, found.personal = c, true
		return found
	}
	for i := range clients {
		for _, pattern := range clients[i].files {
			if root, ok := cutEnding(path, pattern); ok {
				found.client = &clients[i]
				if pattern[0] == '.' {
					found.root = root
				}
				if pattern == ".mcp.json" && isFile(filepath.Join(root, manifestFile)) {
					found.client = clientNamed(codexPluginClient)
				}
				return found
			}
		}
	}
	return found
}

// cutEnding matches the last parts of a path, and returns the folder before them.
func cutEnding(path, pattern string) (folder string, ok bool) {
	for _, part := range slices.Backward(strings.Split(pattern, "/")) {
		if matched, _ := filepath.Match(part, filepath.Base(path)); !matched {
			return "", false
		}
		path = filepath.Dir(path)
	}
	return path, true
}

func homeClient(path string) *client {
	for i := range clients {
		for _, pattern := range homePatterns(&clients[i]) {
			if matched, _ := filepath.Match(pattern, path); matched {
				return &clients[i]
			}
		}
	}
	return nil
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)

// homePatterns gives the globs of a client's own configs, in the places of Linux and macOS.
func homePatterns(c *client) []string {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	var patterns []string
	add := func(folder, pattern string) {
		if filepath.IsAbs(folder) {
			patterns = append(patterns, filepath.Join(globEscaper.Replace(folder), pattern))
		}
	}
	for _, file := range c.homeFiles {
		if rest, ok := strings.CutPrefix(file, "@/"); ok {
			add(home, "Library/Application Support/"+rest)
			file = ".config/" + rest
		}
		add(home, file)
		if rest, ok := strings.CutPrefix(file, ".config/"); ok {
			add(os.Getenv("XDG_CONFIG_HOME"), rest)
		} else if rest, ok := strings.CutPrefix(file, ".codex/"); ok {
			add(os.Getenv("CODEX_HOME"), rest)
		}
	}
	return patterns
}

// packageRoot finds the plugin that a file belongs to.
func packageRoot(path string) string {
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if isFile(filepath.Join(folder, manifestFile)) {
			return folder
		}
	}
	return filepath.Dir(path)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// displayPath is relative to the working directory where the file lies inside it.
func displayPath(path string) string {
	here, _ := os.Getwd()
	for _, folder := range []string{here, paths.Real(here)} {
		if relative, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}

// clientByShape is for a file whose path does not tell.
func clientByShape(root *document.Node, format Format) *client {
	servers := root.Get("mcpServers")
	anyEntry := func(container *document.Node, test func(*document.Node) bool) bool {
		return slices.ContainsFunc(container.Members(), test)
	}
	has := func(key string) func(*document.Node) bool {
		return func(entry *document.Node) bool { return entry.Get(key) != nil }
	}
	name := genericClient
	switch {
	case strings.Contains(root.Get("$schema").Str(), "agent-plugins.org"):
		name = agentPluginClient
	case format == tomlFormat:
		name = codexClient
	case servers.Is(document.List) && (format == yamlFormat || root.Get("schema") != nil):
		name = "continue"
	case anyEntry(root.Get("projects"), has("mcpServers")):
		name = claudeCodeClient
	case anyEntry(servers, has("httpUrl")):
		name = "gemini"
	case anyEntry(servers, has("serverUrl")):
		name = "windsurf"
	case servers != nil:
	case isRegistry(root):
		name = registryClient
	case root.Get("context_servers") != nil:
		name = "zed"
	case anyEntry(root.Get("mcp"), isOpenCodeEntry), anyEntry(root.Get("mcp", "servers"), isOpenCodeEntry):
		name = openCodeClient
	case root.Get("servers") != nil, root.Get("mcp", "servers") != nil, root.Get("mcp.servers") != nil:
		name = "vscode"
	case anyEntry(root.Get("extensions"), has("type")):
		name = "goose"
	}
	return clientNamed(name)
}

func isOpenCodeEntry(entry *document.Node) bool {
	kind := entry.Get("type").Str()
	return kind == "local" || kind == "remote"
}
