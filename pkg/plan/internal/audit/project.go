package audit

import (
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/record"
)

// projectPrompts are the files and folders of a project that clients put before the model.
var projectPrompts = strings.Fields(`AGENTS.md CLAUDE.md GEMINI.md .claude/CLAUDE.md .github/copilot-instructions.md
	.*/skills/* .*/commands .*/agents .*/rules .*/prompts .github/instructions .kiro/steering`)

// projectKinds are the dangers. How well a project's own skills are written is no concern of those who open it.
var projectKinds = []record.PackageFactKind{
	record.PackageInjection, record.PackageAttackExample, record.PackageCommand, record.PackageRunsDownload, record.PackageRunsEncoded, record.PackageUnread,
}

// Project audits the skills, prompts and hooks that clients load from a project. It gives nil when there is nothing to say.
func Project(target Target) *record.Package {
	var starts []string
	seen := map[string]bool{}
	for _, pattern := range projectPrompts {
		// Projects link one client's folder to another's. A slash makes the walk enter such a link.
		for _, path := range glob(target.Root, pattern) {
			if real := paths.Real(path); !seen[real] {
				if seen[real] = true; paths.Exists(path + "/") {
					path += "/"
				}
				starts = append(starts, path)
			}
		}
	}
	files := list(target, starts...)
	files.toRead = slices.DeleteFunc(files.toRead, isCode)
	facts := slices.Concat(files.unread, files.checkSettings(projectSettings), files.checkAll())
	result := target.report(len(files.toRead), slices.DeleteFunc(facts, func(f fact) bool { return !slices.Contains(projectKinds, f.Kind) }))
	if result.Facts == nil {
		return nil
	}
	result.Project = true
	return result
}

// Marketplace audits what a marketplace adds to its plugins, and the plugins that have no manifest of their own.
// It gives nil when there is neither.
func Marketplace(target Target) *record.Package {
	var facts []fact
	tree, count, seen := readJSON(target.Root, target.Manifest), 0, map[string]bool{}
	for _, entry := range tree.Get("plugins").Items() {
		plugin := target
		if source := entry.Get("source"); source.Is(document.String) {
			if plugin.Root = filepath.Join(target.Root, source.Text); !paths.Exists(plugin.Root) {
				plugin.Root = filepath.Join(target.Root, tree.Get("metadata", "pluginRoot").Str(), source.Text)
			}
			if !paths.Within(target.Root, plugin.Root) {
				continue
			}
			if !seen[plugin.Root] && paths.Exists(plugin.Root) && !target.Separate(plugin.Root) {
				files, found := plugin.checkFiles()
				count, facts, seen[plugin.Root] = count+files, append(facts, found...), true
			}
		}
		facts = append(facts, (&runner{root: plugin.Root}).checkTree(target.Manifest, entry, "", nil)...)
	}
	if result := target.report(count, facts); count > 0 || result.Facts != nil {
		return result
	}
	return nil
}
