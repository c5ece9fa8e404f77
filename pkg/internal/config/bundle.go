package config

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/planning"
)

// readBundle reads the one server of an MCPB manifest, as it starts on this system.
// How it starts on another is planned too if that would be denied.
func (f *File) readBundle() {
	name := cmp.Or(f.tree.Get("name").Str(), filepath.Base(f.root))
	base := f.tree.Get("server", "mcp_config")
	if base == nil {
		r := f.newEntryReader(name, cmp.Or(f.tree.Get("server"), f.tree, &document.Node{}), "")
		r.plan.Transport = stdio // the app that installs it makes up the command line
		f.Entries = append(f.Entries, r.finish())
		return
	}
	overrides := base.Get("platform_overrides")
	f.Entries = append(f.Entries, f.readEntry(name, overridden(base, overrides.Get(runtime.GOOS)), group{}))
	for _, platform := range []string{"darwin", "linux", "win32"} {
		entry := f.readEntry(name, overridden(base, overrides.Get(platform)), group{scope: platform})
		masked, _ := entry.plans(Settings{})
		differs := overrides.Get(platform) != overrides.Get(runtime.GOOS)
		if differs && planning.Denied(&masked) {
			f.Entries = append(f.Entries, entry)
		}
	}
}

// overridden relies on the last of two equal keys winning.
func overridden(base, override *document.Node) *document.Node {
	merged := *base
	merged.Children = slices.Concat(base.Children, override.Members())
	return &merged
}
