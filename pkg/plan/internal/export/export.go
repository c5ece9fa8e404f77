// Package export writes planned servers in a client's dialect. It works from
// plans, which hold no secret, so it has none to copy.
package export

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/edit"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// Result is what became of the servers.
type Result struct {
	Written int
	// Refused counts the servers that were left out, apart from those that their own client does not use.
	Refused int
	// Notes say what was left out or changed, and why.
	Notes []string
}

type exporter struct {
	*Target
	Result
	origins origins
	// added holds the plans that were written, by name.
	added map[string]*record.Plan
}

// Add puts the servers into the target, without saving it. It fails if one's name is taken there.
// A name that is not empty replaces that of the only server.
func (t *Target) Add(servers []*record.Server, name string) (Result, error) {
	if name != "" && len(servers) != 1 {
		return Result{}, fmt.Errorf("--name needs one server, and the input has %d; choose it with --where", len(servers))
	}
	e := &exporter{Target: t, origins: origins{}, added: map[string]*record.Plan{}}
	var taken []error
	var entries []*document.Node
	for _, d := range e.drafts(servers, name) {
		s := d.server
		if d.unused != "" {
			e.note(s, "left out: "+d.unused)
			continue
		}
		switch err := e.finish(d); {
		case err != nil:
			e.Refused++
			e.note(s, "left out: "+err.Error())
		case t.taken[s.Name]:
			taken = append(taken, fmt.Errorf("%s already has a server named %q, so nothing was written; pass --name, or leave it out with --where", t.Name, s.Name))
		case e.added[s.Name] == nil:
			entries = append(entries, edit.Member(s.Name, d.entry))
			e.added[s.Name] = &s.Plan
			e.note(s, d.notes...)
		}
	}
	if len(taken) > 0 {
		return Result{}, errors.Join(taken...)
	}
	if e.Written = len(entries); e.Written > 0 {
		if err := t.Apply(t.adding(entries...)); err != nil {
			return Result{}, err
		}
	}
	return e.Result, t.checkHolds(len(t.taken) + e.Written)
}

func (e *exporter) note(s *record.Server, notes ...string) {
	for _, note := range notes {
		e.Notes = append(e.Notes, s.Name+": "+note)
	}
}

func (e *exporter) unused(s *record.Server) string {
	if s.Plan.Enabled != nil && !*s.Plan.Enabled && e.dialect.OffKey == "" {
		return "it is switched off, and " + e.dialect.Client + " has no switch in an entry"
	}
	return s.Plan.SkipReason
}

var codexName = text.Pattern(`^[\w-]+$`)

// draft is a server on its way into the target.
type draft struct {
	server *record.Server
	// unused says why its own client does not use it.
	unused string
	from   origin
	// plan is what the entry is meant to say, and readBack what the new client makes of it.
	plan     record.Plan
	entry    *document.Node
	readBack *record.Server
	notes    []string
	err      error
}

// drafts translates the servers, and reads all their entries back in one pass.
func (e *exporter) drafts(servers []*record.Server, name string) (all []*draft) {
	var translated []*draft
	var entries []*document.Node
	taken := map[string]bool{}
	for _, s := range servers {
		d := &draft{server: s, unused: e.unused(s)}
		if all = append(all, d); d.unused != "" {
			continue
		}
		d.from, s.Name = e.origins.of(s), cmp.Or(name, s.Name)
		if d.err = e.translate(d, taken); d.err == nil {
			translated, entries = append(translated, d), append(entries, d.entry)
		}
	}
	for i, s := range e.readBack(entries...) {
		translated[i].readBack = s
	}
	return all
}

func (e *exporter) translate(d *draft, taken map[string]bool) (err error) {
	s, p := d.server, &d.plan
	if err := e.refusal(s); err != nil {
		return err
	}
	*p = s.Plan
	p.Args, p.Headers, p.Env = slices.Clone(p.Args), maps.Clone(p.Headers), maps.Clone(p.Env)
	if d.notes, err = referToSecrets(s.Name, p, taken); err != nil {
		return err
	}
	d.notes = append(d.notes, d.from.dropped()...)
	if p.Transport == record.TransportStdio {
		d.notes = append(d.notes, e.relocate(s, p, d.from)...)
		if err := e.checkAnchored(p); err != nil {
			return err
		}
	}
	if d.entry, err = e.dialect.Entry(s.Name, p); err != nil && len(p.Withheld) > 0 {
		return fmt.Errorf("%w, and a secret is never copied; add this server by hand", err)
	}
	return err
}

// finish gives the reason to leave a draft out, or completes it.
func (e *exporter) finish(d *draft) error {
	s, p := d.server, &d.plan
	if d.err != nil {
		return d.err
	}
	if earlier := e.added[s.Name]; earlier != nil && !sameServer(earlier, &s.Plan) {
		return errors.New("an earlier server has the same name")
	}
	if err := e.checkReadsAs(d.readBack, p); err != nil {
		return err
	}
	if e.root != "" && filepath.IsAbs(p.Cwd) && !paths.Under(e.root, p.Cwd) {
		d.notes = append(d.notes, "its cwd lies outside this project, so a check of the config will report "+record.RiskCwdOutsideRoot)
	}
	if e.sharesRoot(s) && e.dialect.Root != "" && d.from.refersTo(p.Root) && (e.dialect.Root != "." || p.Cwd == p.Root) {
		referToRoot(d.entry, p.Root, e.dialect.Root)
	}
	if chosen := e.dialect.Transport(p); chosen != p.Transport {
		d.notes = append(d.notes, fmt.Sprintf("its config names no transport, so %s was written", chosen))
	}
	if e.dialect.Client == "codex" && !codexName().MatchString(s.Name) {
		d.notes = append(d.notes, "some versions of Codex start only servers whose names are letters, digits, _ and -; choose one with --name")
	}
	return nil
}

func (e *exporter) refusal(s *record.Server) error {
	p := &s.Plan
	// An entry that is switched off has no decision, but it could be switched on.
	risks := planning.Risks(p)
	denied := slices.IndexFunc(risks, planning.Denies)
	switch {
	case denied >= 0:
		return fmt.Errorf("it is denied (%s)", risks[denied])
	case p.Decision == record.DecisionDeny:
		return errors.New("it is denied")
	case p.URL == "" && p.Command == "":
		return errors.New("its entry cannot be read; score --plan-only says why")
	case p.Refusal != nil && p.Refusal.Reason == record.RefusedURLSyntax:
		return errors.New("its URL is not valid")
	case p.Command != "" && s.Source != nil && s.Source.Archive:
		return errors.New("its files are in an archive; unpack that, and export the folder")
	}
	return nil
}

func sameServer(a, b *record.Plan) bool {
	return a.URL == b.URL && maps.Equal(a.Headers, b.Headers) && a.Command == b.Command && slices.Equal(a.Args, b.Args) && maps.Equal(a.Env, b.Env)
}

// checkReadsAs catches text such as $NAME, which one client passes on as it is and another expands.
func (e *exporter) checkReadsAs(got *record.Server, wanted *record.Plan) error {
	if got == nil {
		return fmt.Errorf("%s would not load it", e.dialect.Client)
	}
	for _, problem := range got.Plan.Problems {
		if problem.Kind == record.ProblemClientRefuses && problem.Member != "cwd" || problem.Kind == record.ProblemIgnored {
			return errors.New(problem.Member + ": " + problem.Detail)
		}
	}
	// A value that --expand-env made public can be masked on the way back.
	if !sameServer(&got.Plan, wanted) && (len(wanted.Expanded) == 0 || len(got.Plan.Withheld) == 0) {
		return fmt.Errorf("it holds text that %s would expand as a variable, and its own client does not; see what plan fix says about it", e.dialect.Client)
	}
	return nil
}
