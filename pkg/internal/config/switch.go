package config

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/record"
)

// doubtfulSwitch is an off switch that may not keep a client from running the server.
type doubtfulSwitch uint8

const (
	noSwitch doubtfulSwitch = iota
	// unconfirmedSwitch is one that the client is not known to have.
	unconfirmedSwitch
	// ignoredSwitch is one that the client is known not to have.
	ignoredSwitch
)

// switchedOff finds the servers that are turned off by name, away from their entries.
func (f *File) switchedOff() group {
	g := group{off: map[string]bool{}}
	switch {
	case f.client.Name == geminiClient, f.client.Name == "qwen", f.client.Name == genericClient:
		g.off, g.offUnconfirmed = f.tree.Get("mcp", "excluded").Names(), f.client.Name == genericClient
	case f.client.Name == claudeCodeClient && filepath.Base(f.path) == ".mcp.json":
		for _, settings := range []string{".claude/settings.json", ".claude/settings.local.json"} {
			maps.Copy(g.off, readJSON(filepath.Join(f.root, settings)).Get("disabledMcpjsonServers").Names())
		}
		g.offUnconfirmed = f.loadedBy != nil // a project's settings do not travel with its plugin
	}
	return g
}

func (r *entryReader) switchOffByName(g group) {
	if g.off[r.Entry.Name] && g.offUnconfirmed {
		r.off = unconfirmedSwitch
	} else if g.off[r.Entry.Name] {
		r.plan.Enabled = new(false)
	}
}

func (r *entryReader) readSwitch(g group) {
	r.switchOffByName(g)
	obeys := cmp.Or(g.obeys, r.client.Obeys)
	ignores := r.client.Ignores &^ obeys
	for _, loader := range r.loadedBy { // every client that loads the file has to obey
		obeys &= loader.client.Obeys
	}
	for _, setting := range []struct {
		kind     clients.Switches
		key, off string
	}{{clients.DisabledKey, "disabled", "true"}, {clients.EnabledKey, "enabled", "false"}} {
		switch n := r.node.Get(setting.key); {
		case n == nil:
		case ignores&setting.kind != 0 && r.client.Loader != nil && n.Text != setting.off:
		case !n.Is(document.Literal) || n.Text != "true" && n.Text != "false":
			r.fail(record.ProblemEntry, n, n.Key, "it must be true or false")
		case n.Text != setting.off:
		case obeys&setting.kind != 0:
			r.plan.Enabled = new(false)
		case ignores&setting.kind != 0:
			r.off = ignoredSwitch
			r.note(record.ProblemIgnored, n, n.Key, r.client.Name+" does not switch a server off this way")
		default:
			r.off = max(r.off, unconfirmedSwitch)
		}
	}
}

// applySwitch leaves alone what its author meant to switch off, unless a client may run it to some harm.
func (e *Entry) applySwitch(p *record.Plan) {
	if e.off == noSwitch {
		return
	}
	risks := planning.Risks(p)
	runsOtherCode := slices.ContainsFunc(risks, planning.Denies) || slices.Contains(risks, record.RiskDangerousEnv)
	switch {
	case e.off == ignoredSwitch && len(risks) == 0 && p.Active():
		p.SkipReason = "the entry is marked as switched off"
	case e.off == unconfirmedSwitch && runsOtherCode:
		p.Problems = append(p.Problems, record.Problem{
			Kind: record.ProblemIgnored, Detail: "the entry is marked as switched off, in a way that a client may not obey",
		})
	case e.off == unconfirmedSwitch:
		p.Enabled = new(false)
	}
}
