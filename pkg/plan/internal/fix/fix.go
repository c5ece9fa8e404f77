// Package fix repairs the problems of configs and packages that have one safe repair.
package fix

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/edit"
	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/record"
)

// Fixer collects repairs in memory.
type Fixer struct {
	// Changes are the files to save.
	Changes []*edit.Text
	// Notes say what was repaired, and what was left and why.
	Notes          []string
	Repaired, Left int

	// isPreview leaves out a repair whose diff could not be shown.
	isPreview bool
	// visited holds the package files that were dealt with.
	visited  map[string]bool
	previews map[*edit.Text]*preview
}

// New starts with no changes.
func New(isPreview bool) *Fixer {
	return &Fixer{isPreview: isPreview, visited: map[string]bool{}, previews: map[*edit.Text]*preview{}}
}

// repair is one change, found but not yet made.
type repair struct {
	what    string
	changes []edit.Change
}

func newRepair(what string, changes ...edit.Change) *repair { return &repair{what, changes} }

func (r *repair) then(change edit.Change) *repair {
	r.changes = append(r.changes, change)
	return r
}

func (x *Fixer) noteRepaired(where, what string) {
	x.Repaired++
	x.Notes = append(x.Notes, where+": "+what)
}

// Leave notes something that is not repaired.
func (x *Fixer) Leave(where, why string) {
	x.Left++
	x.Notes = append(x.Notes, where+": "+why)
}

func (x *Fixer) noteUnrepaired(where string, problem record.Problem) {
	what := cmp.Or(problem.Detail, "it holds a secret")
	if problem.Member != "" {
		what = problem.Member + ": " + what
	}
	x.Leave(where, "left as it is: "+what)
}

// Config repairs one file, and the package of which it is the manifest. It returns the configs
// that this one refers to. A file that has nothing to do with MCP is passed over, unless it was named.
func (x *Fixer) Config(path config.Path, named bool) ([]config.Path, error) {
	loaded, err := config.Load(path)
	if err != nil || loaded.Unrelated && !named {
		return nil, err
	}
	if len(loaded.Errors) > 0 {
		return nil, errors.Join(loaded.Errors...)
	}
	c := &configFixer{Fixer: x, path: path, loaded: loaded, parsed: loaded}
	if !Mark(loaded, servers(loaded)) {
		c.noteProblems(loaded)
		return loaded.Refers, nil
	}
	if c.file, err = edit.Open(path.Name); err != nil {
		return nil, err
	}
	c.repairSource()
	c.repairEntries()
	if c.file.Changed() {
		x.Changes = append(x.Changes, c.file.Text)
	}
	return c.parsed.Refers, nil
}

// configFixer works on one config.
type configFixer struct {
	*Fixer
	path config.Path
	file *edit.File
	// loaded is how the file's client read it at first, and parsed is how it does now.
	loaded, parsed *config.File
}

func (c *configFixer) apply(series ...[]edit.Change) []error {
	errs := c.file.ApplyEach(series...)
	c.parsed = config.Parse(c.path, c.file.Bytes())
	return errs
}

func (c *configFixer) at(line int) string {
	if line == 0 {
		return c.parsed.Name()
	}
	return fmt.Sprintf("%s:%d", c.parsed.Name(), line)
}

func (c *configFixer) noteProblems(file *config.File) {
	for _, problem := range file.Source.Problems {
		c.noteUnrepaired(c.at(problem.Line), problem)
	}
	for _, s := range servers(file) {
		c.noteEntryProblems(s)
	}
}

// advice is no fault of the entry's form, so it is not listed as left.
var advice = []record.ProblemKind{record.ProblemNotApplied, record.ProblemPathMissing, record.ProblemUnpinned, record.ProblemBroadAccess}

func (c *configFixer) noteEntryProblems(s *record.Server) {
	where := c.at(s.Source.Line) + ": " + s.Name
	if isDenied(s) {
		c.Leave(where, "left as it is, because it is denied; score --plan-only says why")
		return
	}
	for _, problem := range s.Plan.Problems {
		if !slices.Contains(advice, problem.Kind) {
			c.noteUnrepaired(where, problem)
		}
	}
}

// try undoes changes that fail.
func (c *configFixer) try(changes func() error) error {
	before := c.parsed
	err := c.file.Try(changes)
	if err != nil {
		c.parsed = before
	}
	return err
}

// report notes the outcome of repairs that were tried together, and tells whether they stand.
func (x *Fixer) report(where string, made []string, err error) bool {
	switch {
	case errors.Is(err, errSecretInDiff), errors.Is(err, errNotPlainText):
		x.Leave(where, "left to --apply, because "+err.Error())
	case errors.Is(err, edit.ErrLayout):
		x.Leave(where, "left as it is: "+edit.ErrLayout.Error())
	case err != nil:
		x.Leave(where, "left as it is: "+err.Error())
	default:
		for _, what := range made {
			x.noteRepaired(where, what)
		}
	}
	return err == nil
}

func server(entry *config.Entry) *record.Server { return entry.Server(config.Settings{}) }

func servers(file *config.File) []*record.Server {
	list := make([]*record.Server, len(file.Entries))
	for i := range list {
		list[i] = server(&file.Entries[i])
	}
	return list
}

// isDenied entries are never repaired, since that could make a client run them.
func isDenied(s *record.Server) bool { return planning.Denied(&s.Plan) }
