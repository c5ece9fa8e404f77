package config

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

// Settings is what the operator adds to every entry.
type Settings struct {
	// Checks is empty to keep a plan's own level, or else the default.
	Checks  record.Level
	Headers map[string]string
	// Public holds the variables whose values may stand in a plan.
	Public  map[string]string
	KeepURL bool
	Sandbox *record.Sandbox
	// Columns come from ColumnKeys.
	Columns []string
}

// Server gives the entry without its secrets. The derived members are left to [planning.Derive].
func (e *Entry) Server(settings Settings) *record.Server {
	masked, _ := e.plans(settings)
	if masked.Active() {
		e.noteLaunch(&masked)
	}
	if masked.Active() && e.elsewhere == "" {
		e.noteStart(&masked)
	}
	s := &record.Server{Name: e.Name, Columns: e.columns(settings.Columns), Plan: masked}
	if e.Source != nil {
		s.Source = new(*e.Source)
		s.Source.Stopped = e.whyStopped(&masked)
	}
	// What is denied is never started, and must still fail.
	if reason := cmp.Or(e.elsewhere, e.unchecked); reason != "" && masked.Active() && !planning.Denied(&masked) {
		s.Plan.SkipReason = reason
	}
	return s
}

// plans masks before it applies the settings, so that all they add shows in the masked plan.
func (e *Entry) plans(settings Settings) (masked, revealed record.Plan) {
	revealed = clone(e.plan)
	revealed.KeepURL = settings.KeepURL
	revealed.URL = resolveOrigin(revealed.URL, settings.Public)
	masked = e.mask(revealed)
	for _, p := range []*record.Plan{&masked, &revealed} {
		settings.Apply(p)
		if p.Transport == stdio && p.Command != "" {
			e.resolveCwd(p)
		}
	}
	if len(masked.Withheld) > 0 {
		noteWithheldRisks(&masked, &revealed)
	}
	e.applySwitch(&masked)
	return masked, revealed
}

func clone(p record.Plan) record.Plan {
	p.Headers, p.Env, p.Args, p.Problems = maps.Clone(p.Headers), maps.Clone(p.Env), slices.Clone(p.Args), slices.Clone(p.Problems)
	return p
}

// Apply adds the settings to a plan that is already masked.
func (s Settings) Apply(p *record.Plan) {
	p.Checks = cmp.Or(s.Checks, p.Checks, record.LevelStandard)
	if p.Transport == stdio && s.Sandbox != nil {
		p.Sandbox = s.Sandbox
	}
	if p.Remote() {
		for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
			p.Headers = withHeader(p.Headers, name, s.Headers[name])
			p.Withheld = slices.DeleteFunc(p.Withheld, func(member string) bool { return strings.EqualFold(member, "headers."+name) })
			if !slices.Contains(p.AddedHeaders, name) {
				p.AddedHeaders = append(p.AddedHeaders, name)
			}
		}
	}
	if len(s.Public) > 0 {
		s.expand(p)
	}
}

func (s Settings) expand(p *record.Plan) {
	fill := func(value string, isURL bool) string {
		var out strings.Builder
		for _, part := range template.Parse(value) {
			public, ok := s.Public[part.Name]
			if ok && isURL && strings.Contains(public, "://") {
				public = secret.URL(public, true).Text // credentials are refused, so never shown
			}
			if ok {
				p.Expanded, part = with(p.Expanded, part.Name, public), template.Part{Text: public}
			}
			out.WriteString(part.String())
		}
		return out.String()
	}
	p.URL, p.Command, p.Cwd = fill(p.URL, true), fill(p.Command, false), fill(p.Cwd, false)
	for i, arg := range p.Args {
		p.Args[i] = fill(arg, false)
	}
	for _, values := range []map[string]string{p.Headers, p.Env} {
		for name, value := range values {
			values[name] = fill(value, false)
		}
	}
}

// resolveOrigin takes the defaults in a URL's scheme, host and port, so that
// the plan shows the real destination. Public variables are left to expand.
func resolveOrigin(url string, public map[string]string) string {
	var out strings.Builder
	origin, inOrigin := "", true
	for _, part := range template.Parse(url) {
		value, isPublic := public[part.Name]
		if inOrigin && part.HasDefault && !isPublic {
			part = template.Part{Text: part.Text}
		}
		if inOrigin {
			origin += cmp.Or(value, part.Text)
			inOrigin = !strings.ContainsAny(strings.Replace(origin, "://", "", 1), "/?#") && len(origin) < maxVariable
		}
		out.WriteString(part.String())
	}
	return cmp.Or(out.String(), url) // an empty default names no destination
}

// resolveCwd makes the working folder absolute. The operator's own entries belong
// to no project, so a cwd or command outside the root is resolved and allowed.
func (e *Entry) resolveCwd(p *record.Plan) {
	home, _ := os.UserHomeDir()
	unresolved := false
	cwd := template.Expand(p.Cwd, func(reference template.Part) string {
		if reference.Name == "HOME" {
			return home
		}
		unresolved = unresolved || !reference.HasDefault
		return reference.Text
	})
	if unresolved {
		return
	}
	if cwd == "~" || strings.HasPrefix(cwd, "~/") {
		cwd = home + cwd[1:]
	} else if !filepath.IsAbs(cwd) {
		cwd = filepath.Join(p.Root, cwd)
	}
	cwd = filepath.Clean(cwd)
	p.Cwd = template.Part{Text: cwd}.String()
	if e.trusted {
		planning.Trust(p)
	}
}
