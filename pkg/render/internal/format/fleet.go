package format

import (
	"slices"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/render/internal/phrase"
	"mcplumb/pkg/render/internal/report"
)

// writeFleet gives a line to each server, and sums the rest up.
func (d document) writeFleet() {
	d.section("Servers, worst first")
	d.subjectTable(d.Servers, []string{"Status", "Server", "Findings", "Destination"}, func(s *report.Subject) []span {
		return []span{statusSpan(s.Status), code(s.Name), prose(s.Standing()), code(text.Bounded(s.Destination(), longestDestination))}
	})
	if d.Summary.Scorecard != nil {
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

func (d document) subjectTable(subjects []*report.Subject, header []string, row func(*report.Subject) []span) {
	var rows [][]span
	for _, s := range firstOf(d, subjects, mostRows) {
		rows = append(rows, row(s))
	}
	d.table(header, rows)
	if left := len(subjects) - len(rows); left > 0 {
		d.paragraph(andMore(left))
	}
}
