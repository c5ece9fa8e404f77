package advisories

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// lockFor finds the lock file, which npm does not name: beside the report, or else in the working directory.
func lockFor(report string) string {
	for _, folder := range []string{filepath.Dir(report), "."} {
		for _, name := range []string{"npm-shrinkwrap.json", "package-lock.json", "pnpm-lock.yaml"} {
			if path := filepath.Join(folder, name); paths.Exists(path) {
				return path
			}
		}
	}
	return ""
}

// installedBy gives a lock file's packages by their folders, or nil.
func installedBy(lock string) *document.Node {
	tree, _ := read(lock) // without it, no dependency is known to be for development
	return tree.Get("packages")
}

// npmSource lets the report stand for a lock file that cannot be found.
func npmSource(report string, found []record.Advisory) []*record.Source {
	found = slices.DeleteFunc(found, func(a record.Advisory) bool { return strings.HasPrefix(a.Title, withdrawnTitle) })
	if len(found) == 0 {
		return nil
	}
	if lock := lockFor(report); lock != "" {
		return []*record.Source{lockSource(lock, found)}
	}
	return []*record.Source{{Path: paths.Display(report), Advisories: found}}
}

// withdrawnTitle is how GitHub marks such an advisory. npm's report has no other sign of it.
const withdrawnTitle = "Withdrawn"

// all is false for an empty list.
func all(items []*document.Node, holds func(*document.Node) bool) bool {
	return len(items) > 0 && !slices.ContainsFunc(items, func(n *document.Node) bool { return !holds(n) })
}

// fromNPM reads the form of npm 7 and later. That also lists each package
// that only depends on a vulnerable one, which is the same fault again.
func fromNPM(packages, installed *document.Node) (found []record.Advisory) {
	for _, p := range packages.Members() {
		common := record.Advisory{
			Package: text.Bounded(p.Key, 200), Versions: short(p.Get("range")), Rating: ratingNamed(p.Get("severity").Str()), Line: p.Line,
			Direct: p.Get("isDirect").Str() == "true", HasFix: p.Get("fixAvailable").Is(document.Object) || p.Get("fixAvailable").Str() == "true",
			Development: all(p.Get("nodes").Items(), func(folder *document.Node) bool { return installed.Get(folder.Text, "dev").Str() == "true" }),
		}
		causes := p.Get("via").Items()
		if !slices.ContainsFunc(causes, func(via *document.Node) bool { return via.Is(document.Object) || packages.Get(via.Text) != nil }) {
			found = append(found, common)
		}
		for _, via := range causes {
			if via.Is(document.Object) {
				a := common
				a.ID, a.Title, a.Line = npmID(via.Get("url"), via.Get("source")), short(via.Get("title")), via.Line
				a.Versions, a.Rating = cmp.Or(short(via.Get("range")), a.Versions), cmp.Or(ratingNamed(via.Get("severity").Str()), a.Rating)
				found = append(found, a)
			}
		}
	}
	return found
}

// fromOldNPM reads the form of npm 6, which pnpm still writes.
func fromOldNPM(advisories *document.Node) (found []record.Advisory) {
	const noFix = "<0.0.0"
	for _, n := range advisories.Members() {
		if n.Get("deleted").Str() != "" && n.Get("deleted").Str() != "false" {
			continue
		}
		a := record.Advisory{
			ID: npmID(n.Get("url"), n.Get("id")), Package: short(n.Get("module_name")), Versions: short(n.Get("vulnerable_versions")),
			Title: short(n.Get("title")), Rating: ratingNamed(n.Get("severity").Str()), Line: n.Line,
			HasFix:      n.Get("patched_versions") != nil && n.Get("patched_versions").Str() != noFix,
			Development: all(n.Get("findings").Items(), func(finding *document.Node) bool { return finding.Get("dev").Str() == "true" }),
		}
		for _, finding := range n.Get("findings").Items() {
			chains := finding.Get("paths").Names()
			a.Direct = a.Direct || chains[a.Package] || chains[".>"+a.Package]
		}
		found = append(found, a)
	}
	return found
}

// npmID prefers the name at the end of the advisory's URL, since npm's own number changes when it is edited.
func npmID(url, number *document.Node) string {
	if url.Str() == "" {
		return short(number)
	}
	return path.Base(short(url))
}
