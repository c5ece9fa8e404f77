package audit

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

func hasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

func isCode(path string) bool {
	return hasExtension(path, ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
}

func isText(path string) bool {
	return hasExtension(path, ".md", ".mdx", ".mdc", ".txt", ".json", ".yaml", ".yml", ".toml")
}

// sizeInside accepts the kinds of file that are audited, and a link to one if it stays in the package.
func sizeInside(root, path string) (size int64, readable bool) {
	if !isCode(path) && !isText(path) {
		return 0, false
	}
	info, err := os.Lstat(path)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 && paths.Within(root, path) {
		info, err = os.Stat(path)
	}
	if err != nil || !info.Mode().IsRegular() {
		return 0, false
	}
	return info.Size(), true
}

// file is the text of one file of the package.
type file struct {
	path, text string
	// cutShort says that the file goes on past the limit.
	cutShort bool
}

// readFile takes a file that sizeInside has accepted.
func readFile(path string) (file, error) {
	opened, err := os.Open(path)
	if err != nil {
		return file{}, err
	}
	defer opened.Close()
	raw, err := io.ReadAll(io.LimitReader(opened, maxFileBytes+1))
	if err != nil {
		return file{}, err
	}
	data, err := text.Decode(raw[:min(len(raw), maxFileBytes)])
	return file{path, string(document.WithLineFeeds(data)), len(raw) > maxFileBytes}, err
}

// factsAt makes a fact for each line that holds one of these rising offsets.
func (f file) factsAt(kind record.PackageFactKind, detail string, offsets ...int) (facts []fact) {
	number, start, end := 1, 0, -1
	for _, offset := range offsets {
		if offset <= end {
			continue
		}
		number += strings.Count(f.text[start:offset], "\n")
		start = strings.LastIndexByte(f.text[:offset], '\n') + 1
		line, _, _ := strings.Cut(f.text[start:], "\n")
		end = start + len(line)
		facts = append(facts, fact{Kind: kind, File: f.path, Line: number, Detail: detail, Digest: shortDigest(line)})
	}
	return facts
}

// lineAt gives the line around an offset, or as much of it as is near.
func lineAt(text string, offset int) string {
	const near = 1000
	before, after := text[max(0, offset-near):offset], text[offset:min(len(text), offset+near)]
	after, _, _ = strings.Cut(after, "\n")
	return before[strings.LastIndexByte(before, '\n')+1:] + after
}

func shortDigest(line string) string {
	const length = 8
	digest := record.Digest([]byte(strings.TrimSpace(line)))
	return digest[len(digest)-length:]
}

func starts(matches [][]int) []int {
	offsets := make([]int, len(matches))
	for i, match := range matches {
		offsets[i] = match[0]
	}
	return offsets
}
