// Package fix repairs the problems of configs and packages that have one safe repair.
package fix

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/document"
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

	// preview leaves out a repair whose diff could not be shown.
	preview bool
	// visited holds the package files that were dealt with.
	visited map[string]bool
	// secrets holds the words by which each file's secrets are known in a diff.
	secrets map[*edit.Text]secretWords
}

// New starts with no changes.
func New(preview bool) *Fixer {
	return &Fixer{preview: preview, visited: map[string]bool{}, secrets: map[*edit.Text]secretWords{}}
}

// repair is one change, found but not yet made.
type repair struct {
	what  string
	apply func(*edit.File) error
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
	c := &configFixer{Fixer: x, path: path, parsed: loaded}
	if !Mark(loaded, servers(loaded)) {
		c.noteProblems(loaded)
		return loaded.Refers, nil
	}
	if c.file, err = edit.Open(path.Name); err != nil {
		return nil, err
	}
	c.repairSource()
	for i := range c.parsed.Entries {
		c.repairEntry(i)
	}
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
	// parsed is how the file's client reads it as it now stands.
	parsed *config.File
}

func (c *configFixer) apply(r *repair) error {
	comments := c.file.Comments()
	if err := r.apply(c.file); err != nil {
		return err
	}
	if c.file.Comments() < comments {
		return errors.New("the repair would lose a comment")
	}
	c.parsed = config.Parse(c.path, c.file.Bytes())
	return nil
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
var advice = []record.ProblemKind{record.ProblemNotApplied, record.ProblemUnpinned, record.ProblemBroadAccess}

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

// repairEntry makes all of an entry's repairs, or none.
func (c *configFixer) repairEntry(index int) {
	// One repair can uncover the next. The limit only guards against a repair that changes nothing.
	const maxRepairs = 200
	before, s := c.parsed, server(&c.parsed.Entries[index])
	where := c.at(s.Source.Line) + ": " + s.Name
	var made []string
	err := c.try(func() error {
		for r := c.nextRepair(index); r != nil; r = c.nextRepair(index) {
			if err := c.apply(r); err != nil {
				return err
			}
			if made = append(made, r.what); len(made) > maxRepairs || len(c.parsed.Entries) != len(before.Entries) {
				return edit.ErrLayout
			}
		}
		if after := server(&c.parsed.Entries[index]); len(made) > 0 && (isDenied(after) || after.Plan.URL+after.Plan.Command == "") {
			return errors.New("the repaired entry would be denied or unusable")
		}
		return nil
	})
	if c.report(where, made, err) {
		c.noteEntryProblems(server(&c.parsed.Entries[index]))
	}
}

func (c *configFixer) nextRepair(index int) *repair {
	entry := &c.parsed.Entries[index]
	s := server(entry)
	for _, problem := range s.Plan.Problems {
		if r := entryRepair(c.parsed, c.file.Root(), entry, s, problem); r != nil {
			return r
		}
	}
	return nil
}

// try undoes changes that fail, or that could not be shown in a preview.
func (c *configFixer) try(changes func() error) error {
	before, text := c.parsed, c.file.String()
	err := c.file.Try(func() error {
		if err := changes(); err != nil || c.file.String() == text {
			return err
		}
		return c.checkShowable(c.file.Text, c.file.Root())
	})
	if err != nil {
		c.parsed = before
	}
	return err
}

func (x *Fixer) checkShowable(file *edit.Text, top *document.Node) error {
	if !x.preview {
		return nil
	}
	if x.secrets[file] == nil {
		x.secrets[file] = findSecrets(file.String(), top)
	}
	_, err := x.Diff(file, "")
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
func isDenied(s *record.Server) bool {
	return slices.ContainsFunc(planning.Risks(&s.Plan), planning.Denies)
}
