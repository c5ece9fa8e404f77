package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
)

// Revisions are those of the protocol that a server has.
type Revisions struct {
	Served []string
	// Untried were listed by the server, and not asked for.
	Untried []string
	// OlderUntried says that nothing was offered below the revision of the handshake.
	OlderUntried bool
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
	if era := probe.Legacy; era.Ready() && era.Revision > spec.Rev20241105 {
		r.OlderUntried = !slices.ContainsFunc(probe.Revisions, func(other record.Revision) bool { return other.Accepted != nil && other.Revision < era.Revision })
	}
	r.Served = SortedSet(r.Served)
	return r
}

// String is empty when no revision is known to be served.
func (r *Revisions) String() string {
	if r == nil || len(r.Served) == 0 {
		return ""
	}
	untried := cmp.Or(phrase.Labelled("listed but not tried: ", strings.Join(r.Untried, ", ")), phrase.If(r.OlderUntried, "older ones were not tried"))
	return strings.Join(r.Served, ", ") + phrase.Brackets(untried)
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
