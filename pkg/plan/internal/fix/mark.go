package fix

import (
	"sync"

	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/edit"
	"mcplumb/pkg/plan/internal/dialect"
	"mcplumb/pkg/record"
)

// Mark sets Fixable on the problems that have a repair, and reports whether there is one.
// The servers are those of the file's entries, in their order.
func Mark(file *config.File, servers []*record.Server) (found bool) {
	// Most files have no problem, and are not read again.
	written := sync.OnceValue(func() *edit.File {
		if file.Source.Path == record.UnnamedFile {
			return nil
		}
		written, _ := edit.Open(file.Source.Path) // what cannot be opened has no repair
		return written
	})
	d := sync.OnceValue(func() *dialect.Dialect { return dialectOf(file) })
	for i, problem := range file.Source.Problems {
		if w := written(); w != nil && w.Root() != nil && (sourceRepair(file, w.Root(), problem) != nil || packageRepair(file, w.Root(), problem) != nil) {
			file.Source.Problems[i].Fixable, found = true, true
		}
	}
	for i, s := range servers {
		for j, problem := range s.Plan.Problems {
			if entryRepairs[problem.Kind] != nil && written() != nil && entryRepair(d(), written(), &file.Entries[i], s, problem) != nil {
				s.Plan.Problems[j].Fixable, found = true, true
			}
		}
	}
	return found
}
