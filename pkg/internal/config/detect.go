package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/clients"
)

// place is what a config's absolute path tells about it.
type place struct {
	// client is nil for a path that no client uses.
	client *clients.Config
	// root is the folder of the project or package.
	root     string
	personal bool
	// neverRead marks a place where the client does not look, though people expect it to.
	neverRead bool
	// isManifest says that the file describes a package.
	isManifest bool
	// loadedBy are the manifests that load the file's servers.
	loadedBy []manifest
}

func locate(path string) place {
	found := locateByName(path)
	if found.personal || found.isManifest {
		return found
	}
	if found.loadedBy = manifestsLoading(path); found.loadedBy != nil {
		found.root, found.neverRead = found.loadedBy[0].root, false
		// An Agent Plugins file says so itself, in its $schema.
		if loader := found.loadedBy[0].client; loader.Name != agentPluginClient {
			found.client = loader
		}
	}
	return found
}

func locateByName(path string) place {
	if c := homeClient(path); c != nil {
		return place{client: c, personal: true}.ownRoot(path)
	}
	for _, c := range clients.Configs() {
		for _, pattern := range c.NeverReads {
			if root, ok := cutEnding(path, pattern); ok && pattern[0] == '.' {
				home, _ := os.UserHomeDir()
				return place{client: c, root: root, neverRead: true, personal: root == home}.ownRoot(path)
			} else if pattern[0] != '.' && filepath.Base(pattern) == filepath.Base(path) && inHome(path, strings.TrimPrefix(pattern, "~/")) {
				return place{client: c, neverRead: true, personal: true}.ownRoot(path)
			}
		}
	}
	return locateInProject(path)
}

// ownRoot gives a personal config, which belongs to no project, the folder in which its client starts servers.
// Where that is not known, it is the file's own.
func (p place) ownRoot(path string) place {
	if here, err := os.Getwd(); p.personal && err == nil && p.client.Start.Folder == clients.WorkingFolder {
		p.root = here
	} else if p.personal {
		p.root = filepath.Dir(path)
	}
	return p
}

func locateInProject(path string) place {
	for _, c := range clients.Configs() {
		for _, pattern := range c.Manifests {
			if root, ok := cutEnding(path, pattern); ok {
				return place{client: c, root: root, isManifest: true}
			}
		}
		for _, pattern := range c.Files {
			if root, ok := cutEnding(path, pattern); ok && pattern[0] == '.' {
				return place{client: c, root: root}
			} else if ok {
				return place{client: c, root: filepath.Dir(path)}
			}
		}
	}
	return place{root: filepath.Dir(path)}
}

// cutEnding matches the last parts of a path, and returns the folder before them.
func cutEnding(path, pattern string) (folder string, ok bool) {
	for pattern != "." {
		if filepath.Base(pattern) == "**" {
			return cutAbove(path, filepath.Dir(pattern))
		}
		if matched, _ := filepath.Match(filepath.Base(pattern), filepath.Base(path)); !matched {
			return "", false
		}
		path, pattern = filepath.Dir(path), filepath.Dir(pattern)
	}
	return path, true
}

// cutAbove is cutEnding for a folder or the nearest of its parents.
func cutAbove(path, pattern string) (folder string, ok bool) {
	for ; !ok && path != filepath.Dir(path); path = filepath.Dir(path) {
		folder, ok = cutEnding(path, pattern)
	}
	return folder, ok
}

func homeClient(path string) *clients.Config {
	for _, c := range clients.Configs() {
		if inHome(path, c.HomeFiles...) {
			return c
		}
	}
	return nil
}

func inHome(path string, files ...string) bool {
	used, replaced := homePatterns(files...)
	return slices.ContainsFunc(append(used, replaced...), func(pattern string) bool {
		matched, _ := filepath.Match(pattern, path)
		return matched
	})
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)

// homeVariables each move the files with a prefix to another folder, where they have another prefix.
var homeVariables = []struct{ name, prefix, moved string }{
	{"XDG_CONFIG_HOME", ".config/", ""}, {"CODEX_HOME", ".codex/", ""}, {"COPILOT_HOME", ".copilot/", ""},
	{"CLAUDE_CONFIG_DIR", ".claude/", ""}, {"CLAUDE_CONFIG_DIR", ".claude.json", ".claude.json"}, {"GEMINI_CLI_HOME", ".gemini/", ".gemini/"},
}

// homePatterns turns names under the home folder into globs, in the places of Linux and macOS.
// Those that a variable has replaced are given apart.
func homePatterns(files ...string) (used, replaced []string) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, nil
	}
	glob := func(folder, pattern string) string { return filepath.Join(globEscaper.Replace(folder), pattern) }
	for _, file := range files {
		if rest, ok := strings.CutPrefix(file, "@/"); ok {
			used, file = append(used, glob(home, "Library/Application Support/"+rest)), ".config/"+rest
		}
		list := &used
		for _, v := range homeVariables {
			if rest, ok := strings.CutPrefix(file, v.prefix); ok && filepath.IsAbs(os.Getenv(v.name)) {
				used = append(used, glob(os.Getenv(v.name), v.moved+rest))
				if v.prefix != ".config/" { // not every client heeds that one
					list = &replaced
				}
			}
		}
		*list = append(*list, glob(home, file))
	}
	return used, replaced
}

// packageRoot finds the Codex plugin that a file belongs to.
func packageRoot(path string) string {
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if isFile(filepath.Join(folder, codexManifest)) {
			return folder
		}
	}
	return filepath.Dir(path)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
