package fix

import (
	"cmp"
	"errors"
	"slices"
	"sort"

	"mcplumb/pkg/internal/edit"
	"mcplumb/pkg/plan/internal/dialect"
)

// attempt is what came of repairing one entry.
type attempt struct {
	index int
	// line is where the entry stood at first.
	line int
	made []string
	err  error
}

func (a *attempt) failed() bool { return a.err != nil }

// repairEntries makes all of an entry's repairs, or none. The entries are repaired
// side by side, and when some fail, it starts again without those.
func (c *configFixer) repairEntries() {
	before := c.parsed
	attempts := make([]*attempt, len(before.Entries))
	for i := range attempts {
		attempts[i] = &attempt{index: i, line: before.Entries[i].Source.Line}
		if len(c.loaded.Entries) == len(attempts) {
			attempts[i].line = c.loaded.Entries[i].Source.Line
		}
	}
	for pending := slices.Clone(attempts); c.try(func() error { return c.repairTogether(pending) }) != nil; {
		pending = slices.DeleteFunc(pending, func(a *attempt) bool { return a.failed() || a.made == nil })
	}
	for i, a := range attempts {
		s := server(&c.parsed.Entries[i])
		if c.report(c.at(a.line)+": "+s.Name, a.made, a.err) {
			c.noteEntryProblems(s)
		}
	}
}

// repairTogether returns the error of any attempt that fails.
func (c *configFixer) repairTogether(attempts []*attempt) error {
	for _, a := range attempts {
		a.made = nil
	}
	// One repair can uncover the next.
	d, entries := dialectOf(c.parsed), len(c.parsed.Entries)
	for open := attempts; len(open) > 0; {
		var series [][]edit.Change
		if open, series = c.nextRepairs(d, open); len(open) == 0 {
			break
		}
		for i, err := range c.apply(series...) {
			if open[i].err = err; len(c.parsed.Entries) != entries {
				open[i].err = edit.ErrLayout
			}
		}
		open = slices.DeleteFunc(open, (*attempt).failed)
	}
	if c.isPreview && !slices.ContainsFunc(attempts, (*attempt).failed) {
		c.failUnshowable(attempts)
	}
	if i := slices.IndexFunc(attempts, (*attempt).failed); i >= 0 {
		return attempts[i].err
	}
	return nil
}

// nextRepairs gives the attempts that are not finished, and the changes of the next repair of each.
func (c *configFixer) nextRepairs(d *dialect.Dialect, attempts []*attempt) (open []*attempt, series [][]edit.Change) {
	const maxRepairs = 200 // only guards against a repair that changes nothing
	for _, a := range attempts {
		entry := &c.parsed.Entries[a.index]
		s := server(entry)
		var next *repair
		for i := 0; next == nil && i < len(s.Plan.Problems); i++ {
			next = entryRepair(d, c.file, entry, s, s.Plan.Problems[i])
		}
		switch {
		case len(a.made) > maxRepairs:
			a.err = edit.ErrLayout
		case next != nil:
			a.made, open, series = append(a.made, next.what), append(open, a), append(series, next.changes)
		case a.made != nil && (isDenied(s) || s.Plan.URL+s.Plan.Command == ""):
			a.err = errors.New("the repaired entry would be denied or unusable")
		}
	}
	return open, series
}

// failUnshowable blames each change that a diff could not show on the repaired entries that start last before it.
func (c *configFixer) failUnshowable(attempts []*attempt) {
	repaired := slices.DeleteFunc(slices.Clone(attempts), func(a *attempt) bool { return a.made == nil })
	if len(repaired) == 0 {
		return
	}
	slices.SortStableFunc(repaired, func(a, b *attempt) int { return cmp.Compare(a.line, b.line) })
	p := c.previewOf(c.file.Text, c.file.Root())
	p.cuts = nil
	for _, a := range repaired {
		p.cuts = append(p.cuts, cut{a.line, c.parsed.Entries[a.index].Source.Line})
	}
	for line, err := range p.unshowable(c.file.Text) {
		last := max(0, sort.Search(len(repaired), func(i int) bool { return repaired[i].line > line })-1)
		for i := last; i >= 0 && repaired[i].line == repaired[last].line; i-- {
			repaired[i].err = err
		}
	}
	if slices.ContainsFunc(repaired, (*attempt).failed) {
		p.cuts = nil // they belong to a text that is undone
	}
}
