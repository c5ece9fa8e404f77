package config

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/record"
)

var missingMember = map[string]record.ProblemKind{
	"name": record.ProblemManifestName, "version": record.ProblemManifestVersion, "description": record.ProblemManifestDescription,
}

// readManifest checks a package, and reads the servers that stand in its manifest.
func (f *File) readManifest() {
	m := manifest{f.client, f.root, f.tree}
	for _, key := range f.client.Required {
		if n := f.tree.Get(key); !n.Is(document.String) || strings.TrimSpace(n.Text) == "" {
			f.problem(missingMember[key], n, key, "it is missing or empty")
		}
	}
	if f.Source.Path != record.UnnamedFile {
		f.PackageRoot = f.root
	}
	if f.client.Name == bundleClient {
		f.readBundle()
		return
	}
	f.readManifestServers(m)
	f.readSkills(m)
	if f.client.Name != codexPluginClient {
		return
	}
	for _, n := range []*document.Node{f.tree.Get("apps"), f.tree.Get("hooks"), f.tree.Get("interface", "logo"), f.tree.Get("interface", "composerIcon")} {
		if n.Is(document.String) {
			f.resolvePath(n, n.Key)
		}
	}
	f.checkLinks()
}

func (f *File) readManifestServers(m manifest) {
	declared := m.declared("mcpServers")
	if m.refusesList() {
		f.problem(record.ProblemShape, f.tree.Get("mcpServers"), "mcpServers", "it must be an object that maps names to servers")
		declared = nil
	}
	for i, n := range declared {
		g := group{path: []string{"mcpServers"}}
		if n.Key == "" { // an item of a list
			g.path, g.scope = append(g.path, strconv.Itoa(i)), "mcpServers."+strconv.Itoa(i)
		}
		switch wrapped := n.Get("mcpServers"); {
		case wrapped != nil && !isEntry(wrapped):
			g.path = append(g.path, wrapped.Key)
			f.readContainer(wrapped, g)
		case !n.Is(document.String):
			f.readContainer(n, g)
		case isBundleName(n.Text) && !m.drops(n):
			r := f.newEntryReader(f.tree.Get("name").Str(), n, g.scope)
			r.plan = record.Plan{Transport: record.TransportNone, SkipReason: "the server is in a bundle; give that file to plan"}
			f.Entries = append(f.Entries, r.finish())
		default:
			if path, loads := f.manifestPath(m, n, "mcpServers"); loads && !isFile(path) {
				f.problem(record.ProblemServersPath, n, "mcpServers", "it names no file")
			}
		}
	}
	for _, name := range m.serverFiles() {
		if path := filepath.Join(f.root, name); filepath.IsLocal(name) && isFile(path) && f.mayFollow(path) {
			f.Refers = append(f.Refers, Path{Name: path})
		}
	}
}

// mayFollow keeps to the package where its client forbids links that leave it.
func (f *File) mayFollow(path string) bool {
	return f.client.Name != codexPluginClient || paths.Within(f.root, path)
}

// manifestPath resolves a path of the manifest, and reports one that the client does not load.
func (f *File) manifestPath(m manifest, n *document.Node, member string) (path string, loads bool) {
	path, inside := f.resolvePath(n, member)
	if inside && m.drops(n) {
		f.problem(record.ProblemIgnored, n, member, "Codex drops a path that does not have the form ./NAME, and uses its default instead")
	}
	return path, inside && !m.drops(n)
}

// resolvePath resolves a path of the manifest, and reports one that leaves the package.
func (f *File) resolvePath(n *document.Node, member string) (path string, inside bool) {
	if path = withoutRootVariable(n.Text); !filepath.IsAbs(path) {
		path = f.root + "/" + path
	}
	clean := filepath.Clean(path)
	if !paths.Under(f.root, clean) {
		detail := "it leads out of the package"
		if paths.Under(f.root, filepath.Join(filepath.Dir(f.path), n.Text)) && !filepath.IsAbs(n.Text) {
			detail += "; a path starts at the package's root, and not at the manifest's folder"
		}
		f.problem(record.ProblemTraversal, n, member, detail)
		return clean, false
	}
	if inside = f.mayFollow(path) && f.mayFollow(clean); !inside {
		relative, _ := filepath.Rel(f.root, clean)
		f.noteLink(relative)
	}
	return clean, inside
}

func (f *File) noteLink(path string) {
	f.problem(record.ProblemTraversal, nil, path, "a symbolic link leads out of the package")
}

// checkLinks reports the symbolic links that leave the package.
func (f *File) checkLinks() {
	root := paths.Real(f.root)
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil: // what cannot be listed holds no link to report
		case entry.IsDir() && path != root && isInstalledCode(entry.Name()):
			return fs.SkipDir
		case entry.Type()&fs.ModeSymlink != 0 && !paths.Within(root, path):
			f.noteLink(path[len(root)+1:])
		}
		return nil
	})
}

// markEscapingPackage marks every command of a package that has a path or link leading out of it, since any of them could use that.
func (f *File) markEscapingPackage() {
	manifest := f
	if !f.isManifest {
		var err error
		if manifest, err = Load(Path{Name: filepath.Join(f.root, codexManifest)}); err != nil {
			return
		}
	}
	i := slices.IndexFunc(manifest.Source.Problems, func(p record.Problem) bool { return p.Kind == record.ProblemTraversal })
	for j := range f.Entries {
		if plan := &f.Entries[j].plan; i >= 0 && plan.Transport == stdio {
			plan.Problems = append(plan.Problems, newProblem(record.ProblemTraversal, nil, manifest.Source.Problems[i].Member, "it leads out of the package"))
		}
	}
}
