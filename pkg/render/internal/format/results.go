package format

import (
	"slices"
	"strconv"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
	"mcplumb/pkg/render/internal/report"
)

// longestDestination bounds a command line in results. A plan shows it whole.
const longestDestination = 100

func (d document) writeServers() {
	if len(d.Servers) > fewServers {
		d.writeFleet()
		if !d.all {
			return
		}
	}
	d.section("Servers")
	for _, s := range d.Servers {
		d.subsection(statusSpan(s.Status), prose(" "), code(s.Name))
		d.writeOutline(s)
		for _, w := range s.Watches {
			d.item(0, prose(w.String()))
		}
		d.writeScorecards(s.Scorecard)
		var rows [][]span
		for _, t := range report.TallyRevisions(s) {
			listed, accepted := t.Answers()
			rows = append(rows, []span{prose(t.Revision), prose(listed), prose(accepted)})
		}
		if len(rows) > 0 {
			d.table([]string{"Revision", "Listed", "Accepted"}, rows)
		}
	}
}

func (d document) writeOutline(s *report.Subject) {
	var spans []span
	if destination := s.Destination(); destination != "" && destination != s.Name {
		spans = append(spans, code(text.Bounded(destination, longestDestination)), prose(" "))
	}
	if about := phrase.Join([]string{s.Place(), s.Outline()}, ", "); about != "" {
		spans = append(spans, faint("("+about+")"))
	}
	if len(spans) > 0 {
		d.item(0, spans...)
	}
}

func (d document) writeScorecards(card *record.Scorecard) {
	if card == nil {
		return
	}
	d.scorecard("Scorecard", report.KnownStatus(card.Overall), report.MainChecks(card))
	if card.Reliability != nil {
		d.scorecard("Reliability", report.KnownStatus(card.Reliability.Overall), report.ReliabilityChecks(card))
	}
}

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
	var rows [][]span
	for _, t := range report.TallyRevisions(d.Servers...) {
		rows = append(rows, []span{prose(t.Revision), prose(strconv.Itoa(t.Listed)), prose(strconv.Itoa(t.Accepted)), prose(strconv.Itoa(t.Refused))})
	}
	if len(rows) > 0 {
		d.section("Servers by revision")
		d.table([]string{"Revision", "Listed", "Accepted", "Refused"}, rows)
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
