// Package audit reads the files of a package, and records what a reviewer
// should look at. It runs nothing, and keeps none of their text.
package audit

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

const (
	maxFileBytes    = 4 << 20
	maxPackageBytes = 256 << 20
	maxFiles        = 50_000
	// maxFacts bounds each kind by itself, so that many warnings cannot crowd out a failure.
	maxFacts = 25
	// maxURLFacts is lower, because nearly every package has links.
	maxURLFacts = 3
)

// Target is a package to audit.
type Target struct {
	// Root and Manifest are absolute. Shown is the manifest's path in records.
	Root, Manifest, Shown string
	// ManifestOnly leaves out the other files, which were audited under another manifest.
	ManifestOnly bool
	// Published says that it came as an archive. Its dist folder is then what runs.
	Published bool
	// Separate reports whether a folder inside is a package with an audit of its own. It may be nil.
	Separate func(folder string) bool
	// Reported holds the facts of earlier audits, whose files this one may read again. It may be nil.
	Reported map[record.PackageFact]bool
}

// fact is a [record.PackageFact] whose File is still absolute.
type fact = record.PackageFact

// Run audits a package.
func Run(target Target) *record.Package {
	if target.ManifestOnly {
		return target.report(0, checkManifest(target))
	}
	files, facts := target.checkFiles()
	return target.report(files, append(checkManifest(target), facts...))
}

func (t Target) checkFiles() (count int, facts []fact) {
	// The slash makes the walk enter a root that is itself a link.
	files := list(t, t.Root+"/")
	return len(files.toRead), slices.Concat(files.unread, files.checkSettings(slices.Concat(packageSettings, projectSettings)), files.checkAll())
}

// report gives each fact once, within the bounds, and with its file as records show it.
func (t Target) report(files int, facts []fact) *record.Package {
	result := &record.Package{Files: files}
	if t.Reported == nil {
		t.Reported = map[fact]bool{}
	}
	facts = slices.DeleteFunc(facts, func(f fact) bool {
		again := t.Reported[f]
		t.Reported[f] = true
		return again
	})
	for _, f := range bounded(facts) {
		relative, _ := filepath.Rel(filepath.Dir(t.Manifest), f.File) // both are absolute
		f.File, f.Member = filepath.Join(filepath.Dir(t.Shown), relative), text.Bounded(f.Member, 100)
		result.Facts = append(result.Facts, f)
	}
	return result
}

func bounded(facts []fact) (kept []fact) {
	count, last := map[record.PackageFactKind]int{}, map[record.PackageFactKind]int{}
	for _, f := range facts {
		count[f.Kind]++
		if count[f.Kind] > maxFacts || f.Kind == record.PackageExternalURL && count[f.Kind] > maxURLFacts {
			kept[last[f.Kind]].More++
			continue
		}
		last[f.Kind], kept = len(kept), append(kept, f)
	}
	return kept
}

// listing is the files of one package.
type listing struct {
	Target
	*runner
	toRead []string
	// byName holds every path that the walk met, under its last element.
	byName map[string][]string
	unread []fact
}

// list walks the files and folders that it is given.
func list(target Target, starts ...string) *listing {
	l := &listing{Target: target, runner: &runner{root: target.Root}, byName: map[string][]string{}}
	var total int64
	visit := func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			l.unread = append(l.unread, unread(path, cannotRead(err)))
			return nil
		}
		l.byName[entry.Name()] = append(l.byName[entry.Name()], path)
		if entry.IsDir() && path != target.Root+"/" && target.leavesOut(path) {
			return fs.SkipDir
		}
		size, readable := sizeInside(target.Root, path)
		switch size = min(size, maxFileBytes); {
		case !readable:
		case total+size > maxPackageBytes || len(l.toRead) == maxFiles:
			l.unread = append(l.unread, unread(filepath.Dir(path), fmt.Sprintf("the audit stopped in this folder, at its limit of %d files or %d MiB", maxFiles, maxPackageBytes>>20)))
			return fs.SkipAll
		default:
			l.toRead, total = append(l.toRead, path), total+size
		}
		return nil
	}
	for _, start := range starts {
		_ = filepath.WalkDir(start, visit) // its errors are facts
	}
	// Clients put skills before the model, so their facts are the last to be cut.
	slices.SortStableFunc(l.toRead, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return l
}

func rank(path string) int {
	if filepath.Base(path) == skillFile {
		return 0
	}
	if hasExtension(path, ".md", ".mdx", ".mdc") || filepath.Base(path) == "package.json" {
		return 1
	}
	return 2
}

func (t Target) leavesOut(folder string) bool {
	switch filepath.Base(folder) {
	case ".git", "node_modules":
		return true
	case "dist":
		return !t.Published && !mayHoldSkills(t.Root, folder)
	case "vendor", "venv", ".venv", "site-packages", "coverage", "test", "tests", "__tests__", "testdata":
		return !mayHoldSkills(t.Root, folder)
	}
	return t.Separate != nil && t.Separate(folder)
}

// mayHoldSkills is true below a skills folder, which clients search deeply, except inside a skill.
func mayHoldSkills(root, folder string) bool {
	if isSkill(folder) {
		return true
	}
	for above := filepath.Dir(folder); len(above) > len(root) && !isSkill(above); above = filepath.Dir(above) {
		if filepath.Base(above) == "skills" {
			return true
		}
	}
	return false
}

func isSkill(folder string) bool { return paths.Exists(filepath.Join(folder, skillFile)) }

func unread(path, why string) fact {
	return fact{Kind: record.PackageUnread, File: filepath.Clean(path), Detail: why}
}

func cannotRead(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return "it cannot be read: " + err.Error()
}

func (l *listing) checkAll() []fact {
	found := make([][]fact, len(l.toRead))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range l.toRead {
		group.Go(func() error {
			found[i] = l.checkFile(path)
			return nil
		})
	}
	_ = group.Wait() // a file that cannot be read is a fact
	return slices.Concat(found...)
}

func (l *listing) checkFile(path string) []fact {
	f, err := readFile(path)
	if err != nil {
		return []fact{unread(path, cannotRead(err))}
	}
	facts := append(l.checkText(f), l.checkPrompt(f)...)
	if f.cutShort {
		facts = append(facts, unread(path, fmt.Sprintf("it is larger than the limit of %d MiB, so only its start was read", maxFileBytes>>20)))
	}
	return facts
}

func (l *listing) checkText(f file) []fact {
	switch path := f.path; {
	case isCode(path):
		return f.checkCode()
	case filepath.Base(path) == skillFile:
		return slices.Concat(f.checkWording(), f.checkLinks(), f.checkSkillDescription(), l.checkAssets(f))
	case filepath.Base(path) == "package.json":
		return append(f.checkWording(), l.checkNPM(f)...)
	case strings.HasSuffix(path, ".json"): // its URLs are settings, and not reading matter
		return f.checkWording()
	}
	return append(f.checkWording(), f.checkLinks()...)
}

// readJSON gives nil for a file of the package that is missing or broken.
func readJSON(root, path string) *document.Node {
	if _, readable := sizeInside(root, path); !readable {
		return nil
	}
	f, err := readFile(path)
	if err != nil {
		return nil
	}
	top, _, _ := document.ParseJSON([]byte(f.text))
	return top
}
