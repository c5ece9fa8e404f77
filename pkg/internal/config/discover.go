package config

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"mcplumb/pkg/internal/paths"
)

// Discover finds the configs in a project, at any depth, plugin manifests
// first. The error tells of folders that could not be listed.
func Discover(folder string) ([]string, error) {
	var manifests, configs []string
	var errs []error
	folder, err := filepath.Abs(folder)
	// The slash makes the walk enter a folder that is itself a link.
	walkErr := filepath.WalkDir(folder+"/", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			errs = append(errs, err)
		case entry.IsDir() && path != folder+"/" && (isInstalledCode(entry.Name()) || entry.Name() == "testdata"):
			return fs.SkipDir
		case entry.IsDir() || !isConfigName(path):
		case filepath.Base(path) == filepath.Base(manifestFile):
			manifests = append(manifests, path)
		case entry.Type().IsRegular() || !leavesPackage(path):
			configs = append(configs, path)
		}
		return nil
	})
	return append(manifests, configs...), errors.Join(append(errs, err, walkErr)...)
}

func isConfigName(path string) bool {
	return slices.Contains([]string{".json", ".jsonc", ".toml", ".yaml", ".yml"}, filepath.Ext(path)) && locate(path).client != nil
}

// leavesPackage spots a link that the package's manifest reports instead.
func leavesPackage(path string) bool {
	root := packageRoot(path)
	return isFile(filepath.Join(root, manifestFile)) && !paths.Within(root, path)
}

// isInstalledCode knows the folders that tools fill, and that are no part of a project.
func isInstalledCode(name string) bool {
	return slices.Contains([]string{".git", "node_modules", "vendor", ".venv", "venv", "site-packages"}, name)
}

// Installed finds the user's own configs, and the Codex plugins that they installed.
func Installed() ([]string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	var found []string
	for i := range clients {
		for _, pattern := range homePatterns(&clients[i]) {
			matches, _ := filepath.Glob(pattern) // the patterns are well formed
			found = append(found, slices.DeleteFunc(matches, func(path string) bool { return !isFile(path) })...)
		}
	}
	plugins := filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "plugins")
	if _, err := os.Stat(plugins); err != nil {
		return found, nil
	}
	packaged, err := Discover(plugins)
	return append(found, slices.DeleteFunc(packaged, func(path string) bool { return filepath.Base(path) != filepath.Base(manifestFile) })...), err
}
