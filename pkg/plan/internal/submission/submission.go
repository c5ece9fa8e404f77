// Package submission measures what directories look at in a plugin or a server.json.
// It records sizes and places, and leaves each directory's limits to score.
package submission

import (
	"path/filepath"
	"slices"
	"unicode/utf8"

	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// maxFaults bounds the facts of one kind.
const maxFaults = 25

// Read gives nil for a config that is neither a manifest nor a server.json. Named says that the user asked for it.
func Read(f *config.File, named bool) *record.Submission {
	const mostEntries = 200 // more make a page of the registry's list
	switch {
	case f.Source.Path == record.UnnamedFile:
		return nil
	case f.PackageRoot != "":
		return readPlugin(f)
	case f.Source.Client == "registry" && len(f.Entries) <= mostEntries, named && len(f.Entries) == 0 && filepath.Base(f.Source.Path) == "server.json":
		return readServerJSON(f.Source.Path)
	}
	return nil
}

// reader gathers the facts of one submission. Its paths are absolute.
type reader struct {
	record.Submission
	source, root string
}

// file is a parsed file of the package. Its tree is nil where it is missing or broken.
type file struct {
	*document.Node
	path string
}

// read takes only a file that stays inside the package.
func (r *reader) read(path string) []byte {
	if !paths.Within(r.root, path) {
		return nil
	}
	raw, _ := document.ReadFile(path) // most of these files are optional
	return raw
}

// parse notes a file that is there and cannot be understood, so that nothing in it passes for met.
func (r *reader) parse(path string) file {
	f, raw := file{path: path}, r.read(path)
	if raw == nil {
		return f
	}
	data, err := document.Decode(raw)
	switch extension := filepath.Ext(path); {
	case err != nil:
	case extension == ".toml":
		f.Node, err = document.ParseTOML(data)
	case extension == ".yaml":
		f.Node, err = document.ParseYAML(data)
	default:
		f.Node, _, err = document.ParseJSON(data)
	}
	if err != nil {
		f.Node = nil
		r.note(record.SubmissionUnreadable, r.spot(path, &document.Node{Line: err.Line}, filepath.Base(path)), "cannot be parsed")
	}
	return f
}

func (r *reader) spot(path string, n *document.Node, member string) record.Spot {
	spot := record.Spot{Member: text.Bounded(member, 100)}
	if path != r.source {
		spot.File, _ = filepath.Rel(filepath.Dir(r.source), path) // both are absolute
	}
	if n != nil {
		spot.Line = n.Line
	}
	return spot
}

func (r *reader) note(kind record.SubmissionFactKind, spot record.Spot, detail string) {
	count := 0
	for _, fact := range r.Facts {
		if fact.Kind == kind {
			count++
		}
	}
	if count < maxFaults {
		r.Facts = append(r.Facts, record.SubmissionFact{Kind: kind, Spot: spot, Detail: detail})
	}
}

// measure keeps the largest size of each kind.
func (r *reader) measure(kind record.SubmissionFactKind, spot record.Spot, size int) {
	fact := record.SubmissionFact{Kind: kind, Spot: spot, Size: size}
	if i := slices.IndexFunc(r.Facts, func(f record.SubmissionFact) bool { return f.Kind == kind }); i < 0 && size > 0 {
		r.Facts = append(r.Facts, fact)
	} else if i >= 0 && size > r.Facts[i].Size {
		r.Facts[i] = fact
	}
}

func (r *reader) measureText(kind record.SubmissionFactKind, f file, path ...string) {
	n := f.Get(path...)
	r.measure(kind, r.spot(f.path, n, path[len(path)-1]), utf8.RuneCountInString(n.Str()))
}

// eachString visits the strings below a value.
func eachString(n *document.Node, visit func(*document.Node)) {
	if n.Is(document.String) {
		visit(n)
	} else if n != nil {
		for _, child := range n.Children {
			eachString(child, visit)
		}
	}
}
