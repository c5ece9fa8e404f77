package config

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/record"
)

// readManifest checks a Codex plugin package. Nothing outside the package is read.
func (f *File) readManifest() {
	f.General = false
	for _, field := range []struct {
		key     string
		missing record.ProblemKind
	}{{"name", record.ProblemManifestName}, {"version", record.ProblemManifestVersion}, {"description", record.ProblemManifestDescription}} {
		if n := f.tree.Get(field.key); !n.Is(document.String) || strings.TrimSpace(n.Text) == "" {
			f.problem(field.missing, n, field.key, "it is missing or empty")
		}
	}
	f.readManifestServers()
	f.readManifestSkills()
	for _, n := range []*document.Node{f.tree.Get("apps"), f.tree.Get("hooks"), f.tree.Get("interface", "logo"), f.tree.Get("interface", "composerIcon")} {
		if n.Is(document.String) {
			f.resolvePath(n, n.Key)
		}
	}
	f.checkLinks()
}

// markEscapingPackage marks every command of a package that has a path or link leading out of it, since any of them could use that.
func (f *File) markEscapingPackage(isManifest bool) {
	manifest := f
	if !isManifest {
		var err error
		if manifest, err = Load(Path{filepath.Join(f.root, manifestFile), codexPluginClient}); err != nil {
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

func (f *File) readManifestServers() {
	servers := f.tree.Get("mcpServers")
	if servers == nil && isFile(filepath.Join(f.root, ".mcp.json")) {
		servers = &document.Node{Kind: document.String, Text: ".mcp.json"}
	}
	switch {
	case servers == nil:
	case servers.Get("mcpServers") != nil:
		f.readServers(servers)
	case !servers.Is(document.String):
		f.readContainer(servers, "", nil)
	default:
		if path, inside := f.resolvePath(servers, "mcpServers"); inside && isFile(path) {
			f.Refers = &Path{path, codexPluginClient}
		} else if inside {
			f.problem(record.ProblemServersPath, servers, "mcpServers", "it names no file")
		}
	}
}

// resolvePath resolves a path of the manifest, and reports one that leaves the package.
func (f *File) resolvePath(n *document.Node, member string) (path string, inside bool) {
	path = strings.ReplaceAll(n.Text, `\`, "/")
	if !filepath.IsAbs(path) {
		path = f.root + "/" + path
	}
	clean := filepath.Clean(path)
	inside = paths.Within(f.root, path) && paths.Within(f.root, clean)
	if relative, _ := filepath.Rel(f.root, clean); !inside && filepath.IsLocal(relative) {
		f.noteLink(relative)
	} else if !inside {
		f.problem(record.ProblemTraversal, n, member, "it leads out of the package")
	}
	return clean, inside
}

func (f *File) noteLink(path string) {
	f.problem(record.ProblemTraversal, nil, path, "a symbolic link leads out of the package")
}

func (f *File) readManifestSkills() {
	declared := f.tree.Get("skills")
	listed := declared.Items()
	if declared == nil {
		if folder := filepath.Join(f.root, "skills"); paths.Within(f.root, folder) {
			_ = f.checkSkills(folder) // the default folder need not exist
		}
	} else if !declared.Is(document.List) {
		listed = []*document.Node{declared}
	}
	for _, n := range listed {
		if folder, inside := f.resolvePath(n, "skills"); inside && (n.Text == "" || f.checkSkills(folder) != nil) {
			f.problem(record.ProblemSkillsPath, n, "skills", "it names no folder")
		}
	}
}

// checkSkills takes one skill's folder, or a folder of them.
func (f *File) checkSkills(folder string) error {
	if isFile(filepath.Join(folder, "SKILL.md")) {
		f.checkSkill(folder)
		return nil
	}
	children, err := os.ReadDir(folder + "/")
	for _, child := range children {
		path := filepath.Join(folder, child.Name())
		if info, err := os.Stat(path); err == nil && info.IsDir() && !strings.HasPrefix(child.Name(), ".") {
			f.checkSkill(path)
		}
	}
	return err
}

func (f *File) checkSkill(folder string) {
	path := filepath.Join(folder, "SKILL.md")
	if !paths.Within(f.root, path) {
		return // checkLinks reports it
	}
	member, _ := filepath.Rel(f.root, path)
	raw, err := document.ReadFile(path)
	if err != nil {
		f.problem(record.ProblemSkillFile, nil, member, "it does not exist, or cannot be read")
		return
	}
	fields := frontMatter(raw)
	if !fields["name"] {
		f.problem(record.ProblemSkillName, nil, member, "its front matter has no name")
	}
	if !fields["description"] {
		f.problem(record.ProblemSkillDescription, nil, member, "its front matter has no description")
	}
}

// frontMatter tells which fields at the top of a Markdown file have a value.
func frontMatter(raw []byte) map[string]bool {
	data, _ := document.Decode(raw)
	rest, opened := bytes.CutPrefix(bytes.TrimSpace(data), []byte("---"))
	block, _, closed := bytes.Cut(rest, []byte("\n---"))
	if !opened || !closed {
		return nil
	}
	fields := map[string]bool{}
	root, err := document.ParseYAML(block)
	for _, n := range root.Members() {
		fields[n.Key] = strings.TrimSpace(n.Text) != ""
	}
	if err != nil {
		// Descriptions often hold a bare colon, which YAML refuses.
		for line := range strings.Lines(string(block)) {
			key, value, _ := strings.Cut(line, ":")
			fields[key] = strings.TrimSpace(value) != ""
		}
	}
	return fields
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
