package plan

import (
	"path/filepath"

	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/plan/internal/audit"
	"mcplumb/pkg/plan/internal/fix"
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
	if file.PackageRoot == "" {
		return servers
	}
	manifest, _ := filepath.Abs(file.Source.Path)
	// A folder with a manifest for each of several clients is read once.
	target := audit.Target{Root: file.PackageRoot, Manifest: manifest, Shown: file.Source.Path, ManifestOnly: p.audited[file.PackageRoot], Published: p.opts.unpacked}
	if !named {
		target.Separate = config.IsPackage // the search finds those too
	}
	p.audited[file.PackageRoot] = true
	file.Source.Package = audit.Run(target)
	return servers
}
