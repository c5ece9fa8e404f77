package config

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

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
		case entry.IsDir() && path != folder+"/" && (isInstalledCode(entry.Name()) || holdsTestData(path)):
			return fs.SkipDir
		case entry.IsDir() || !isConfigName(path):
		case locateInProject(path).isManifest:
			manifests = append(manifests, path)
		case !entry.Type().IsRegular() && !isFile(path) && !strings.Contains(entry.Name(), "mcp"): // a broken link that may be anything
		case entry.Type().IsRegular() || !leavesPackage(path):
			configs = append(configs, path)
		}
		return nil
	})
	return append(manifests, configs...), errors.Join(append(errs, err, walkErr)...)
}

// holdsTestData knows the folders whose configs are often broken on purpose.
func holdsTestData(folder string) bool {
	name, parent := filepath.Base(folder), strings.Trim(filepath.Base(filepath.Dir(folder)), "_")
	return name == "testdata" || name == "fixtures" && (parent == "test" || parent == "tests")
}

func isConfigName(path string) bool {
	extensions := []string{".json", ".jsonc", ".toml", ".yaml", ".yml", ".md", ".code-workspace"}
	if extension := filepath.Ext(path); extension == ".md" && !strings.Contains(path, "agent") || !slices.Contains(extensions, extension) {
		return false
	}
	return locateByName(path).client != nil
}

// leavesPackage spots a link that the package's manifest reports instead.
func leavesPackage(path string) bool {
	root := packageRoot(path)
	return isFile(filepath.Join(root, codexManifest)) && !paths.Within(root, path)
}

// isInstalledCode knows the folders that tools fill, and that are no part of a project.
func isInstalledCode(name string) bool {
	return slices.Contains([]string{".git", "node_modules", "vendor", ".venv", "venv", "site-packages"}, name)
}

func homeMatches(files ...string) (found []string) {
	used, _ := homePatterns(files...)
	for _, pattern := range used {
		matches, _ := filepath.Glob(pattern) // the patterns are well formed
		found = append(found, matches...)
	}
	return found
}
