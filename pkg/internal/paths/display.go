package paths

import (
	"os"
	"path/filepath"
)

// Display is a path as records give it: relative to the working directory where the file lies inside it, and else absolute.
func Display(path string) string {
	path, _ = filepath.Abs(path)
	here, _ := os.Getwd()
	for _, folder := range []string{here, Real(here)} {
		if relative, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}

// FromHome writes ~ for the home folder.
func FromHome(path string) string {
	if home, _ := os.UserHomeDir(); len(home) > 1 && Under(home, path) {
		return "~" + path[len(home):]
	}
	return path
}
