package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
)

// Revisions are those of the protocol that a server has.
type Revisions struct {
	Served []string
	// Untried were listed by the server, and not asked for.
	Untried []string
}

func newRevisions(probe *record.Probe) *Revisions {
	r := new(Revisions)
	for _, era := range probe.Eras() {
		if era.Ready() && era.Revision != "" {
			r.Served = append(r.Served, era.Revision)
		}
	}
	for _, revision := range probe.Revisions {
		if revision.Accepted != nil && *revision.Accepted {
			r.Served = append(r.Served, revision.Revision)
		} else if revision.Accepted == nil && revision.Listed {
			r.Untried = append(r.Untried, revision.Revision)
		}
	}
	r.Served = SortedSet(r.Served)
	return r
}

// String is empty when no revision is known to be served.
func (r *Revisions) String() string {
	if r == nil || len(r.Served) == 0 {
		return ""
	}
	return strings.Join(r.Served, ", ") + phrase.Brackets(phrase.Labelled("listed but not tried: ", strings.Join(r.Untried, ", ")))
}

// RevisionsServed says how many servers serve each revision.
func (r *Report) RevisionsServed() string {
	servers := map[string]int{}
	for _, s := range r.Servers {
		for _, revision := range cmp.Or(s.Revisions, new(Revisions)).Served {
			servers[revision]++
		}
	}
	var parts []string
	for _, revision := range slices.Sorted(maps.Keys(servers)) {
		parts = append(parts, revision+phrase.Brackets(text.Plural(servers[revision], "server")))
	}
	return strings.Join(parts, ", ")
}
