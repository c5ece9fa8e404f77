// Package paths tells where a path really leads, and which names are one file.
package paths

import (
	"os"
	"path/filepath"
	"strings"
)

// Real follows the symbolic links of an absolute path as the kernel would.
// The path need not exist, and neither need a link's target.
func Real(path string) string {
	const maxLinks, maxLength = 40, 4096
	if len(path) > maxLength {
		return filepath.Clean(path)
	}
	resolved, rest := "/", path
	for links := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(resolved, name)
		target, err := os.Readlink(next)
		if err != nil || links == maxLinks {
			resolved = next
			continue
		}
		if filepath.IsAbs(target) {
			resolved = "/"
		}
		links, rest = links+1, target+"/"+rest
	}
	return resolved
}

// Resolve is Real for a name that may start at the working directory.
func Resolve(name string) string {
	if !filepath.IsAbs(name) {
		// filepath.Abs would resolve ".." by spelling, which is wrong after a link.
		here, _ := os.Getwd()
		name = here + "/" + name
	}
	return Real(name)
}

// Exists follows links.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Upward lists a folder and those above it, the nearest first.
func Upward(folder string) []string {
	if parent := filepath.Dir(folder); parent != folder {
		return append([]string{folder}, Upward(parent)...)
	}
	return []string{folder}
}

// Within reports whether an absolute path stays inside root, symbolic links included.
func Within(root, path string) bool {
	return path == root || Under(Real(root), Real(path))
}

// Under is Within by spelling alone, without looking at any file.
func Under(root, path string) bool {
	return path == root || strings.HasPrefix(path, strings.TrimSuffix(root, "/")+"/")
}

// SplitAtRoot cuts root out of value wherever it starts a path, so not out of /x/app-data for /x/app.
func SplitAtRoot(value, root string) []string {
	const boundaries = " \t\n\"'=:;,"
	var pieces []string
	for from := 0; root != ""; {
		i := strings.Index(value[from:], root)
		if i < 0 {
			break
		}
		before, after := value[:from+i], value[from+i+len(root):]
		starts := before == "" || strings.ContainsAny(before[len(before)-1:], boundaries) || strings.HasSuffix(before, "file://")
		from += i + len(root)
		if starts && (after == "" || strings.ContainsAny(after[:1], "/"+boundaries)) {
			pieces, value, from = append(pieces, before), after, 0
		}
	}
	return append(pieces, value)
}
