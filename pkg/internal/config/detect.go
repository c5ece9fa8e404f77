package config

import (
	"os"
	"path/filepath"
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
		found.root = found.loadedBy[0].root
		// An Agent Plugins file says so itself, in its $schema.
		if loader := found.loadedBy[0].client; loader.Name != agentPluginClient {
			found.client = loader
		}
	}
	return found
}

func locateByName(path string) place {
	if c := homeClient(path); c != nil {
		return place{client: c, root: filepath.Dir(path), personal: true}
	}
	return locateInProject(path)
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
		for _, pattern := range homePatterns(c.HomeFiles...) {
			if matched, _ := filepath.Match(pattern, path); matched {
				return c
			}
		}
	}
	return nil
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)

// homePatterns turns names under the home folder into globs, in the places of Linux and macOS.
func homePatterns(files ...string) []string {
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
	for _, file := range files {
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
