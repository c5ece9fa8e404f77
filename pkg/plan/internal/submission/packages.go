package submission

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

var (
	// imageHost finds a registry in an image's name. A name without one is on Docker Hub.
	imageHost     = text.Pattern(`^([^/]*[.:][^/]*|localhost)/`)
	publicImages  = text.Pattern(`^(?:(?:index\.|registry-1\.)?docker\.io|ghcr\.io|quay\.io|mcr\.microsoft\.com|.+\.pkg\.dev|.+\.azurecr\.io)$`)
	releaseAsset  = text.Pattern(`^https://(?:www\.)?(?:github\.com/[^/]+/[^/]+/releases/download/[^/]+/[^/]+|gitlab\.com/.+/-/(?:releases/[^/]+/downloads/.+|package_files/\d+/download))$`)
	pythonDivider = text.Pattern(`[-_.]+`)
)

// publicIndex is the one address that the registry accepts for a type of package, and empty for a type that takes none.
func publicIndex(registryType string) string {
	return map[string]string{
		"npm": "https://registry.npmjs.org", "pypi": "https://pypi.org", "nuget": "https://api.nuget.org/v3/index.json", "cargo": "https://crates.io",
	}[registryType]
}

func (r *reader) checkPackages(server *document.Node) {
	const mostPackages = 100
	packages := server.Get("packages").Items()
	for i, pkg := range packages {
		at := place{r, "packages." + strconv.Itoa(i), pkg}
		checkOrigin(pkg, at)
		var own *ownFiles
		if i < mostPackages {
			own = r.findPackage(server, pkg)
		}
		if own == nil {
			const detail = "has no package.json, pyproject.toml or Cargo.toml of its name beside server.json"
			at.report(record.SubmissionOwnerUnseen, detail)
			at.report(record.SubmissionVersionUnseen, detail)
			continue
		}
		r.checkOwnerMark(own, server.Get("name").Str(), at)
		actual := own.version.Str()
		differs := "is not that in " + filepath.Base(own.manifest.path)
		switch listed, overall := pkg.Get("version"), server.Get("version"); {
		case actual == "":
			at.report(record.SubmissionVersionUnseen, "gets its version when it is built")
		case listed.Str() != actual:
			at.at("version", listed).report(record.SubmissionVersion, differs)
		// A suffix publishes new metadata for the same package.
		case len(packages) == 1 && plainVersion(overall.Str()) != plainVersion(actual) && !strings.HasPrefix(overall.Str(), actual+"-") && !strings.HasPrefix(overall.Str(), actual+"+"):
			r.note(record.SubmissionVersion, r.spot(r.source, overall, "version"), differs)
		}
	}
}

// plainVersion spells 1.0.0-rc.1 as PyPI does: 1.0.0rc1.
func plainVersion(version string) string {
	return strings.NewReplacer("-rc.", "rc", "-alpha.", "a", "-beta.", "b").Replace(version)
}

// checkOrigin also checks the members that each type of package must have or lack.
func checkOrigin(pkg *document.Node, at place) {
	kind, name, base := pkg.Get("registryType").Str(), pkg.Get("identifier"), pkg.Get("registryBaseUrl")
	needs, refuses := "version", []string{"fileSha256"}
	switch index := publicIndex(kind); {
	case kind == "oci":
		needs, refuses = "identifier", append(refuses, "registryBaseUrl", "version")
		if host := imageHost().FindStringSubmatch(name.Str()); host != nil && !publicImages().MatchString(host[1]) {
			at.at("identifier", name).report(record.SubmissionOrigin, "names a registry that is not accepted")
		}
	case kind == "mcpb":
		needs, refuses = "fileSha256", []string{"registryBaseUrl"}
		if !releaseAsset().MatchString(name.Str()) || !strings.Contains(strings.ToLower(name.Str()), "mcp") {
			at.at("identifier", name).report(record.SubmissionOrigin, "must be a release asset on GitHub or GitLab, with mcp in its URL")
		}
	case kind == "": // the schema's fault says so
		at.report(record.SubmissionUnreadable, "has no registryType")
		return
	case index == "":
		at.at("registryType", pkg.Get("registryType")).report(record.SubmissionOrigin, "is not npm, pypi, nuget, cargo, oci or mcpb")
		return
	case cmp.Or(base.Str(), index) != index:
		at.at("registryBaseUrl", base).report(record.SubmissionOrigin, "must be "+index)
	}
	if pkg.Get(needs) == nil && needs != "identifier" {
		at.at(needs, nil).fault("is missing")
	}
	for _, member := range refuses {
		if n := pkg.Get(member); n.Str() != "" {
			at.at(member, n).fault("must be left out for " + kind)
		}
	}
}

// ownFiles is what a package says of itself.
type ownFiles struct {
	manifest file
	version  *document.Node
	// readme is the name of the file that is published with it. It is empty for npm, and where that is not known.
	readme string
}

// findPackage looks beside server.json, and in the repository's subfolder.
func (r *reader) findPackage(server, pkg *document.Node) *ownFiles {
	name := pkg.Get("identifier").Str()
	python := func(name string) string { return pythonDivider().ReplaceAllString(strings.ToLower(name), "-") }
	for _, folder := range slices.Compact([]string{r.root, filepath.Join(r.root, server.Get("repository", "subfolder").Str())}) {
		switch pkg.Get("registryType").Str() {
		case "npm":
			if f := r.parse(filepath.Join(folder, "package.json")); f.Node != nil && f.Get("name").Str() == name {
				return &ownFiles{manifest: f, version: f.Get("version")}
			}
		case "pypi":
			f := r.parse(filepath.Join(folder, "pyproject.toml"))
			if project := cmp.Or(f.Get("project"), f.Get("tool", "poetry")); project != nil && python(project.Get("name").Str()) == python(name) {
				return &ownFiles{f, project.Get("version"), cmp.Or(project.Get("readme", "file"), project.Get("readme")).Str()}
			}
		case "cargo":
			if f := r.parse(filepath.Join(folder, "Cargo.toml")); f.Node != nil && f.Get("package", "name").Str() == name {
				return &ownFiles{f, f.Get("package", "version"), cmp.Or(f.Get("package", "readme").Str(), "README.md")}
			}
		}
	}
	return nil
}

func (r *reader) checkOwnerMark(own *ownFiles, serverName string, at place) {
	if f := own.manifest; filepath.Base(f.path) == "package.json" {
		if mark := f.Get("mcpName"); mark == nil {
			r.note(record.SubmissionOwnerMark, r.spot(f.path, f.Node, "mcpName"), "is missing from package.json")
		} else if mark.Str() != serverName {
			r.note(record.SubmissionOwnerMark, r.spot(f.path, mark, "mcpName"), "in package.json is not the server's name")
		}
		return
	}
	path := filepath.Join(filepath.Dir(own.manifest.path), cmp.Or(own.readme, "README.md"))
	readme, _ := document.Decode(r.read(path))
	// The registry does not take a name that goes on, even by a full stop.
	mark, err := regexp.Compile(`mcp-name: ` + regexp.QuoteMeta(serverName) + `(?:$|[^\w./-]|--!?>)`)
	switch {
	case len(readme) == 0 || err != nil:
		at.report(record.SubmissionOwnerUnseen, "has no README that could be read")
	case !mark.Match(readme):
		r.note(record.SubmissionOwnerMark, r.spot(path, nil, ""), "the README lacks mcp-name: with the server's name")
	case own.readme == "":
		at.report(record.SubmissionOwnerUnseen, "has the name in a README that pyproject.toml does not name, and may not publish")
	}
}
