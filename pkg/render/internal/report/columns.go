package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
)

// ColumnNames lists the columns that any server has.
func (r *Report) ColumnNames() []string {
	names := map[string]bool{}
	for _, s := range r.Servers {
		for name := range s.Columns {
			names[name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// ColumnLine gives the columns that have a value, as in "owner: payments, tier: 1".
func (s *Subject) ColumnLine() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(s.Columns)) {
		parts = append(parts, phrase.Labelled(name+": ", s.Columns[name]))
	}
	return phrase.Join(parts, ", ")
}

// Group is the servers that have one value in a column.
type Group struct {
	Value   string
	Status  record.Status
	Servers int
	// ToFix are those that have something to fix, the most urgent first.
	ToFix []*Subject
}

// Groups are in the order of their most urgent server.
func (r *Report) Groups(column string) (groups []Group) {
	for value, servers := range groupBy(r.Servers, func(s *Subject) string { return s.Columns[column] }) {
		g := Group{Value: cmp.Or(value, "(none)"), Status: record.StatusSkipped, Servers: len(servers)}
		for _, s := range servers {
			g.Status = g.Status.Worst(s.Status)
			if s.GateFailed || s.HasNews() || slices.ContainsFunc(s.Findings, func(f Finding) bool { return f.Section() == SectionFix }) {
				g.ToFix = append(g.ToFix, s)
			}
		}
		groups = append(groups, g)
	}
	return groups
}

// Names lists the first few servers that have something to fix.
func (g Group) Names() string {
	if len(g.ToFix) == 0 {
		return ""
	}
	shown := g.ToFix[:min(len(g.ToFix), FewServers)]
	var names []string
	for _, s := range shown {
		names = append(names, s.Name+phrase.If(s.HasNews(), " (new)"))
	}
	return strings.Join(names, ", ") + phrase.Others(1+len(g.ToFix)-len(shown))
}
