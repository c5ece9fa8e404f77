package plan

import (
	"cmp"
	"slices"

	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/record"
)

// installed is what --installed found, and has not yet planned.
type installed struct {
	config.Setup
	err error
	// origin is set while the plugins are read.
	origin record.Origin
}

func (p *planner) findInstalled() {
	if p.opts.Installed {
		p.installed.Setup, p.installed.err = config.Installed(p.opts.Client)
	}
}

// load prefers the reading of --installed, which knows what the client's other files say.
func (p *planner) load(path config.Path, real string) (*config.File, error) {
	i := slices.IndexFunc(p.installed.Files, func(file *config.File) bool { return paths.Resolve(file.Source.Path) == real })
	if i < 0 {
		return config.Load(path)
	}
	file := p.installed.Files[i]
	p.installed.Files = slices.Delete(p.installed.Files, i, i+1)
	return file, nil
}

// addInstalled plans the files that no argument named. Consent to start one's own
// servers is none to start those of whichever project one stands in.
func (p *planner) addInstalled() {
	for _, file := range p.installed.Files {
		if file.Source.Origin == record.OriginProject {
			file.Unchecked()
		}
		if p.seen[paths.Resolve(file.Source.Path)] = true; p.stop == nil {
			p.addFile(file, false)
		}
	}
	if len(p.seen)+len(p.installed.Packages) == 0 {
		p.say("no config was found for %s, in your home folder or in this one", cmp.Or(p.opts.Client, "any client"))
	}
	p.installed.Files, p.installed.origin = nil, record.OriginPlugin
	p.readFound(p.installed.Packages, "", p.installed.err)
}
