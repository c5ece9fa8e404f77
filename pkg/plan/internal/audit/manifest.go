package audit

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// briefDescription is as many characters as a listing shows.
const briefDescription = 240

func checkManifest(target Target) (facts []fact) {
	manifest := readJSON(target.Root, target.Manifest)
	description := manifest.Get("description")
	if length := utf8.RuneCountInString(strings.TrimSpace(description.Str())); length > briefDescription {
		facts = append(facts, fact{
			Kind: record.PackageLongDescription, File: target.Manifest, Line: description.Line, Member: "description",
			Detail: fmt.Sprintf("it has %d characters, and %d are enough", length, briefDescription),
		})
	}
	own := versionIn(target.Manifest, manifest.Get("version"))
	seen := map[string]bool{own.Number: true}
	// A private package.json of another name is a workshop around the package, and its number is never released.
	npm := readJSON(target.Root, filepath.Join(target.Root, "package.json"))
	private := npm.Get("private").Str() == "true" && npm.Get("name") != nil && !strings.HasSuffix(npm.Get("name").Str(), manifest.Get("name").Str())
	for _, other := range Versions(target.Root) {
		if own.Number != "" && !seen[other.Number] && !(private && filepath.Ext(other.file) == ".json") {
			seen[other.Number] = true
			facts = append(facts, fact{
				Kind: record.PackageVersionMismatch, File: other.file, Line: other.line, Member: "version",
				Detail: fmt.Sprintf("it is %s, but %s has %s", other.Number, filepath.Base(target.Manifest), own.Number),
			})
		}
	}
	return facts
}

// Version is a package's version, as one of its files gives it.
type Version struct {
	// Number has no leading v, and no build suffix.
	Number string
	file   string
	line   int
}

const versionNumber = `v?(\d{1,9}\.\d{1,9}\.\d{1,9}(?:-[0-9A-Za-z.-]{1,40})?)`

var (
	declaredVersion = text.Pattern(`^` + versionNumber + `(?:\+.*)?$`)
	releaseHeading  = text.Pattern(`(?im)^#{1,3} +(?:version +)?\[?` + versionNumber + `.*`)
)

// Versions gives what package.json, its lock file and the changelog say, in that order.
func Versions(root string) (versions []Version) {
	for _, name := range []string{"package.json", "package-lock.json", "npm-shrinkwrap.json", "CHANGELOG.md"} {
		path := filepath.Join(root, name)
		var found Version
		if filepath.Ext(name) == ".json" {
			found = versionIn(path, readJSON(root, path).Get("version"))
		} else if _, readable := sizeInside(root, path); readable {
			found = latestRelease(path)
		}
		// 0.0.0 is what a package.json says when it is not released by itself.
		if found.Number != "" && !strings.HasPrefix(found.Number, "0.0.0") {
			versions = append(versions, found)
		}
	}
	return versions
}

func versionIn(path string, n *document.Node) Version {
	if found := declaredVersion().FindStringSubmatch(strings.TrimSpace(n.Str())); found != nil {
		return Version{found[1], path, n.Line}
	}
	return Version{}
}

// latestRelease takes the first heading, unless the changelog runs from old to new.
func latestRelease(changelog string) Version {
	f, _ := readFile(changelog) // the audit of its text reports an error
	var releases []Version
	number, counted := 1, 0
	for _, at := range releaseHeading().FindAllStringSubmatchIndex(f.text, -1) {
		number, counted = number+strings.Count(f.text[counted:at[0]], "\n"), at[0]
		if !strings.Contains(strings.ToLower(f.text[at[0]:at[1]]), "unreleased") {
			releases = append(releases, Version{f.text[at[2]:at[3]], changelog, number})
		}
	}
	if len(releases) == 0 {
		return Version{}
	}
	first, last := releases[0], releases[len(releases)-1]
	if slices.Compare(first.parts(), last.parts()) < 0 {
		return last
	}
	return first
}

func (v Version) parts() []int {
	var major, minor, patch int
	_, _ = fmt.Sscanf(v.Number, "%d.%d.%d", &major, &minor, &patch) // versionNumber matched it
	return []int{major, minor, patch}
}
