package mcp

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// maxToolsNoted bounds the tools that are listed one by one for a requirement.
const maxToolsNoted = 25

// Notes collects deviations, folding repeats into a count. It is safe for concurrent use.
type Notes struct {
	mu            sync.Mutex
	byRequirement map[string][]record.Deviation
}

// Add notes one deviation.
func (n *Notes) Add(d record.Deviation) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.byRequirement == nil {
		n.byRequirement = map[string][]record.Deviation{}
	}
	noted := n.byRequirement[d.Requirement]
	for i := range noted {
		if noted[i].Method == d.Method && noted[i].Tool == d.Tool || i == maxToolsNoted-1 {
			noted[i].More++
			return
		}
	}
	d.Pointer = text.Bounded(d.Pointer, 200)
	n.byRequirement[d.Requirement] = append(noted, d)
}

// Take returns what was noted, in a stable order, and forgets it.
func (n *Notes) Take() []record.Deviation {
	n.mu.Lock()
	defer n.mu.Unlock()
	all := slices.Concat(slices.Collect(maps.Values(n.byRequirement))...)
	n.byRequirement = nil
	slices.SortStableFunc(all, func(a, b record.Deviation) int {
		return cmp.Or(cmp.Compare(a.Requirement, b.Requirement), cmp.Compare(a.Method, b.Method))
	})
	return all
}
