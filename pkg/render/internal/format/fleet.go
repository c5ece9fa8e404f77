package format

import (
	"slices"
	"strconv"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/render/internal/phrase"
	"mcplumb/pkg/render/internal/report"
)

// writeFleet gives a line to each server, and sums the rest up.
func (d document) writeFleet() {
	d.section("Servers, " + phrase.If(d.Servers[0].HasNews(), "new and ") + "worst first")
	table(d, d.Servers, []string{"Status", "Server", "Findings", "Destination"}, func(s *report.Subject) []span {
		return []span{statusSpan(s.Status), code(s.Name), prose(s.Standing()), code(text.Bounded(s.Destination(), longestDestination))}
	})
	if d.Summary.Scorecard != nil && d.all {
		d.section("Worst result of each check")
		d.writeScorecards(d.Summary.Scorecard)
	}
	d.writeFleetClients()
	if served := d.RevisionsServed(); served != "" {
		d.section("Revisions served")
		d.paragraph(prose(served))
	}
	watched := slices.DeleteFunc(slices.Clone(d.Servers), func(s *report.Subject) bool { return len(s.Watches) == 0 })
	if len(watched) > 0 && !d.all {
		d.section("Long watches")
		listUpTo(d, watched, mostRows, 0, func(s *report.Subject) {
			for _, w := range s.Watches {
				d.item(0, code(s.Name), prose(": "+w.String()))
			}
		})
	}
}

// writeGroups tells who must act, by each column that was kept from the list of servers.
func (d document) writeGroups() {
	if len(d.Servers) < 2 {
		return
	}
	for _, column := range d.ColumnNames() {
		d.section("By " + column)
		table(d, d.Groups(column), []string{"Status", "Group", "Servers", "To fix"}, func(g report.Group) []span {
			return []span{statusSpan(g.Status), code(g.Value), prose(strconv.Itoa(g.Servers)), prose(g.Names())}
		})
	}
}

// writeFleetClients leaves the clients to each server's details, when those follow.
func (d document) writeFleetClients() {
	groups := d.ClientGroups()
	if len(groups) == 0 || d.all {
		return
	}
	d.section("Clients")
	listUpTo(d, groups, mostRows/2, 0, func(g report.ClientGroup) {
		d.item(0, code(g.Servers[0].Name), prose(phrase.Others(len(g.Servers))+": "+g.Line), d.reasonsHint(g.Line))
	})
	tried := slices.DeleteFunc(slices.Clone(d.Servers), func(s *report.Subject) bool { return len(s.Runs) == 0 })
	listUpTo(d, tried, mostRows/2, 0, func(s *report.Subject) {
		d.item(0, code(s.Name))
		for _, run := range s.Runs {
			d.item(1, prose(run))
		}
	})
	d.item(0, faint(append(tried, groups[0].Servers...)[0].BasisNote()))
}

func table[Item any](d document, items []Item, header []string, row func(Item) []span) {
	var rows [][]span
	for _, item := range firstOf(d, items, mostRows) {
		rows = append(rows, row(item))
	}
	d.table(header, rows)
	if left := len(items) - len(rows); left > 0 {
		d.paragraph(andMore(left))
	}
}
