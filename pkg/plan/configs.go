package plan

import (
	"cmp"
	"fmt"
	"slices"

	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/record"
)

// tally counts the files that a search found.
type tally struct {
	configs int
	// empty names the configs that hold no server, apart from the manifests of packages.
	empty []string
}

func (p *planner) readFolder(folder string) {
	found, err := config.Discover(folder)
	seenBefore := slices.ContainsFunc(found, func(path string) bool { return p.seen[paths.Real(path)] })
	if p.readFound(found, p.opts.Client, err) == 0 && !seenBefore {
		p.say("%s: no MCP config was found", folder)
	}
	p.auditProjects(folder, found)
}

// readFound gives one message for all the files without a server, and returns how many configs there were.
func (p *planner) readFound(found []string, client string, err error) int {
	if err != nil {
		p.in.Complain(err)
	}
	p.found = tally{}
	for _, path := range found {
		p.readConfig(config.Path{Name: path, Client: client}, false)
	}
	if empty := p.found.empty; len(empty) == 1 {
		p.say("%s: the file holds no server", empty[0])
	} else if len(empty) > 1 {
		p.say("%d configs hold no server, such as %s", len(empty), empty[0])
	}
	return p.found.configs
}

func (p *planner) readConfig(path config.Path, named bool) {
	real := paths.Resolve(path.Name)
	if p.seen[real] || p.stop != nil {
		return
	}
	if file, err := p.load(path, real); err != nil {
		p.seen[real] = true
		p.in.Complain(err)
	} else {
		p.seen[real] = named || !file.Unrelated // it may yet be asked for by name
		p.addFile(file, named)
	}
}

// addFile passes over a file that has nothing to do with MCP, unless it was asked for by name.
func (p *planner) addFile(file *config.File, named bool) {
	listed := p.auditMarketplace(file)
	if file.Unrelated && !named && !listed {
		return
	}
	p.found.configs++
	for _, err := range file.Errors {
		p.in.Complain(err)
	}
	if len(p.digests)+len(file.Entries) > stream.MaxServers {
		p.stop = fmt.Errorf("%s: %w", file.Name(), errTooMany)
		return
	}
	if named {
		file.Claim()
	}
	file.Source.Origin = cmp.Or(file.Source.Origin, p.installed.origin)
	for i := range file.Entries {
		if source := file.Entries[i].Source; source != nil {
			source.Origin = file.Source.Origin
		}
	}
	servers := p.inspect(file, named)
	isEmpty := len(file.Entries) == 0 && len(file.Errors) == 0 && file.Refers == nil && file.Source.Package == nil
	if isEmpty && named {
		p.say("%s: the file holds no server", file.Name())
	} else if isEmpty {
		p.found.empty = append(p.found.empty, file.Name())
	}
	if file.Partial {
		p.say("%s: the page has a next cursor, so the plan is marked partial", file.Name())
		p.in.MarkFiltered()
	}
	p.admitSource(file.Source)
	for i := 0; i < len(servers) && p.stop == nil; i++ {
		p.addServer(servers[i])
	}
	for _, path := range file.Refers {
		p.readConfig(path, named)
	}
}

func (p *planner) admitSource(source record.Source) {
	r := record.New(record.KindSource, source)
	p.admitFramed(record.End{Complete: true}, func() { p.in.Admit(r) })
	p.addSource(source.Path, r)
}
