package plan

import (
	"maps"
	"path/filepath"
	"slices"

	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/plan/internal/audit"
	"mcplumb/pkg/plan/internal/fix"
	"mcplumb/pkg/plan/internal/submission"
	"mcplumb/pkg/record"
)

// inspect gives the file's servers. It marks the problems that plan fix
// repairs, and audits the package of which the file is a manifest.
func (p *planner) inspect(file *config.File, named bool) []*record.Server {
	servers := make([]*record.Server, len(file.Entries))
	for i := range servers {
		servers[i] = file.Entries[i].Server(p.settings)
	}
	if !p.opts.unpacked {
		fix.Mark(file, servers)
	}
	file.Source.Submission = submission.Read(file, named)
	if file.PackageRoot == "" {
		return servers
	}
	manifest, _ := filepath.Abs(file.Source.Path)
	// A folder with a manifest for each of several clients is read once.
	target := audit.Target{
		Root: file.PackageRoot, Manifest: manifest, Shown: file.Source.Path,
		ManifestOnly: p.audited[file.PackageRoot], Published: p.opts.unpacked, Reported: p.reported,
	}
	if !named {
		target.Separate = config.IsPackage // the search finds those too
	}
	p.audited[file.PackageRoot] = true
	file.Source.Package = audit.Run(target)
	return servers
}

// auditMarketplace reports whether the file is a marketplace with plugins or commands of its own.
func (p *planner) auditMarketplace(file *config.File) bool {
	path, _ := filepath.Abs(file.Source.Path)
	if !config.IsMarketplace(path) {
		return false
	}
	file.Source.Package = audit.Marketplace(audit.Target{
		Root: filepath.Dir(filepath.Dir(path)), Manifest: path, Shown: file.Source.Path,
		Published: p.opts.unpacked, Separate: config.IsPackage, Reported: p.reported,
	})
	p.seen[paths.Real(path)] = p.seen[paths.Real(path)] || file.Source.Package != nil
	return file.Source.Package != nil
}

// auditProjects audits the skills and hooks in a folder, and in each folder on the way to one of its configs.
func (p *planner) auditProjects(folder string, configs []string) {
	top, _ := filepath.Abs(folder)
	roots := map[string]bool{top: true}
	for _, path := range configs {
		for path = filepath.Dir(path); !roots[path] && paths.Under(top, path); path = filepath.Dir(path) {
			roots[path] = true
		}
	}
	for _, root := range slices.Sorted(maps.Keys(roots)) {
		if p.audited[root] {
			continue
		}
		source := record.Source{Path: paths.Display(root)}
		// A project has no manifest, and paths are shown as if it had one at its root.
		target := audit.Target{
			Root: root, Manifest: filepath.Join(root, "-"), Shown: filepath.Join(source.Path, "-"), Separate: config.IsPackage, Reported: p.reported,
		}
		if source.Package = audit.Project(target); source.Package != nil {
			p.admitSource(source)
		}
	}
}
