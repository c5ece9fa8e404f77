package fix

import (
	"sync"

	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/edit"
	"mcplumb/pkg/record"
)

// Mark sets Fixable on the problems that have a repair, and reports whether there is one.
// The servers are those of the file's entries, in their order.
func Mark(file *config.File, servers []*record.Server) (found bool) {
	// Most files have no problem, and are not read again.
	top := sync.OnceValue(func() *document.Node {
		if file.Source.Path == record.UnnamedFile {
			return nil
		}
		written, err := edit.Open(file.Source.Path)
		if err != nil {
			return nil
		}
		return written.Root()
	})
	for i, problem := range file.Source.Problems {
		if top() != nil && (sourceRepair(file, top(), problem) != nil || packageRepair(file, top(), problem) != nil) {
			file.Source.Problems[i].Fixable, found = true, true
		}
	}
	for i, s := range servers {
		for j, problem := range s.Plan.Problems {
			if entryRepairs[problem.Kind] != nil && entryRepair(file, top(), &file.Entries[i], s, problem) != nil {
				s.Plan.Problems[j].Fixable, found = true, true
			}
		}
	}
	return found
}
