package format

import (
	"slices"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
	"mcplumb/pkg/render/internal/report"
)

// writeFleet gives a line to each server, and sums the rest up.
func (d document) writeFleet() {
	d.section("Servers, worst first")
	d.serverTable(d.Servers, []string{"Status", "Gate", "Server", "Findings", "Destination"}, func(s *report.Subject) []span {
		findings := phrase.Join([]string{report.ListFigures("", report.FindingFigures(s.Counts())), s.WhyUnchecked()}, "; ")
		return []span{statusSpan(s.Status), statusSpan(s.Gate()), code(s.Name), prose(findings), code(text.Bounded(s.Destination(), longestDestination))}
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

func (d document) writeFleetClients() {
	line := d.ClientLine()
	if line == "" {
		return
	}
	d.section("Clients")
	d.paragraph(prose(line))
	blocking := slices.DeleteFunc(report.ClientProblems(d.Servers...), func(p *report.ClientProblem) bool { return p.Verdict != record.FitBlocked })
	listUpTo(d, blocking, mostCases, 0, func(p *report.ClientProblem) {
		d.item(0, code(p.Servers[0].Name), prose(phrase.Others(len(p.Servers))+": blocked in "+p.Titles()+phrase.Brackets(p.Message)))
	})
}

func (d document) serverTable(servers []*report.Subject, header []string, row func(*report.Subject) []span) {
	var rows [][]span
	for _, s := range firstOf(d, servers, mostRows) {
		rows = append(rows, row(s))
	}
	d.table(header, rows)
	if left := len(servers) - len(rows); left > 0 {
		d.paragraph(andMore(left))
	}
}
