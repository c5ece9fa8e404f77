package config

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

const (
	skillFile = "SKILL.md"
	// maxSkillDepth is how far below a skills folder Codex looks.
	maxSkillDepth = 6
)

// readSkills finds a package's skills. Only Codex needs anything of their front matter.
func (f *File) readSkills(m manifest) {
	var folders []string
	for _, n := range m.declared("skills") {
		if !n.Is(document.String) && f.client.Name != codexPluginClient || strings.Contains(n.Text, "*") {
			continue
		}
		folder, loads := f.manifestPath(m, n, "skills")
		if info, err := os.Stat(folder); loads && (err != nil || !info.IsDir() && f.client.Name == codexPluginClient) {
			f.problem(record.ProblemSkillsPath, n, "skills", "it names no folder")
		}
		if loads {
			folders = append(folders, folder)
		}
	}
	if folders == nil || f.client.Name == claudeCodeClient {
		folders = append(folders, filepath.Join(f.root, "skills"))
	}
	visited := map[string]bool{}
	for _, folder := range folders {
		f.findSkills(folder, 0, visited)
	}
	if f.client.Name != codexPluginClient {
		return
	}
	for _, path := range f.Skills {
		f.checkSkill(path)
	}
	for _, folder := range folders {
		f.noteEmptySkills(folder)
	}
}

// findSkills follows links within the package, and enters each folder once.
func (f *File) findSkills(folder string, depth int, visited map[string]bool) {
	real := paths.Real(folder)
	if visited[real] || !paths.Within(f.root, real) {
		return
	}
	visited[real] = true
	if path := filepath.Join(folder, skillFile); isFile(path) && paths.Within(f.root, path) {
		f.Skills = append(f.Skills, path)
	}
	if depth < maxSkillDepth {
		for _, child := range subfolders(folder) {
			f.findSkills(child, depth+1, visited)
		}
	}
}

func subfolders(folder string) (found []string) {
	children, _ := os.ReadDir(folder + "/") // what cannot be listed holds no skill
	for _, child := range children {
		if child.Type().IsRegular() || strings.HasPrefix(child.Name(), ".") || isInstalledCode(child.Name()) {
			continue
		}
		path := filepath.Join(folder, child.Name())
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			found = append(found, path)
		}
	}
	return found
}

func (f *File) checkSkill(path string) {
	member, _ := filepath.Rel(f.root, path)
	raw, err := document.ReadFile(path)
	if err != nil {
		f.problem(record.ProblemSkillFile, nil, member, "it cannot be read")
		return
	}
	fields, lacks := FrontMatter(raw), "its front matter has no "
	if fields == nil {
		lacks = "it does not start with front matter, so it has no "
	}
	if strings.TrimSpace(fields.Get("name").Str()) == "" {
		f.problem(record.ProblemSkillName, nil, member, lacks+"name")
	}
	if strings.TrimSpace(fields.Get("description").Str()) == "" {
		f.problem(record.ProblemSkillDescription, nil, member, lacks+"description")
	}
}

// noteEmptySkills reports the folders that stand where a skill would, and neither hold one nor serve one.
func (f *File) noteEmptySkills(folder string) {
	if isFile(filepath.Join(folder, skillFile)) || !paths.Within(f.root, folder) {
		return
	}
	for _, child := range subfolders(folder) {
		holdsSkill := slices.ContainsFunc(f.Skills, func(path string) bool { return paths.Under(child, path) })
		if !holdsSkill && paths.Real(child) == filepath.Join(paths.Real(folder), filepath.Base(child)) && !f.servesSkills(filepath.Base(child)) {
			member, _ := filepath.Rel(f.root, filepath.Join(child, skillFile))
			f.problem(record.ProblemSkillFile, nil, member, "it does not exist, so the folder is ignored")
		}
	}
}

// servesSkills reports whether a folder beside the skills holds what they share.
func (f *File) servesSkills(name string) bool {
	const usual = "shared common lib libs utils helpers references reference resources assets scripts templates examples docs notes data tests evals"
	return strings.HasPrefix(name, "_") || text.OneOf(strings.ToLower(name), usual) ||
		slices.ContainsFunc(f.Skills, func(path string) bool {
			raw, _ := document.ReadFile(path)
			return bytes.Contains(raw, []byte("/"+name+"/"))
		})
}
