package render

import (
	"slices"
	"strconv"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// longestDestination bounds a command line in results. A plan shows it whole.
const longestDestination = 100

func (d document) writeServers() {
	if len(d.servers) > fewServers {
		d.writeFleet()
		if !d.all {
			return
		}
	}
	d.section("Servers")
	for _, s := range d.servers {
		d.subsection(statusSpan(s.status), prose(" "), code(s.name))
		d.writeOutline(s)
		for _, w := range s.watches {
			d.item(0, prose(w.String()))
		}
		d.writeScorecards(s.scorecard)
		var rows [][]span
		for _, t := range tallyRevisions(s) {
			listed, accepted := t.answers()
			rows = append(rows, []span{prose(t.revision), prose(listed), prose(accepted)})
		}
		if len(rows) > 0 {
			d.table([]string{"Revision", "Listed", "Accepted"}, rows)
		}
	}
}

func (d document) writeOutline(s *subject) {
	var spans []span
	if destination := s.destination(); destination != "" && destination != s.name {
		spans = append(spans, code(text.Bounded(destination, longestDestination)), prose(" "))
	}
	if about := joinSet([]string{s.place(), s.outline()}, ", "); about != "" {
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
	d.scorecard("Scorecard", known(card.Overall), mainChecks(card))
	if card.Reliability != nil {
		d.scorecard("Reliability", known(card.Reliability.Overall), reliabilityChecks(card))
	}
}

// writeFleet gives a line to each server, and sums the rest up.
func (d document) writeFleet() {
	d.section("Servers, worst first")
	d.serverTable(d.servers, []string{"Status", "Gate", "Server", "Findings", "Destination"}, func(s *subject) []span {
		var counts record.Counts
		countFindings(&counts, s)
		findings := joinSet([]string{listFigures("", findingFigures(counts)), s.whyUnchecked()}, "; ")
		return []span{statusSpan(s.status), statusSpan(s.gate()), code(s.name), prose(findings), code(text.Bounded(s.destination(), longestDestination))}
	})
	if d.summary.Scorecard != nil {
		d.section("Worst result of each check")
		d.writeScorecards(d.summary.Scorecard)
	}
	var rows [][]span
	for _, t := range tallyRevisions(d.servers...) {
		rows = append(rows, []span{prose(t.revision), prose(strconv.Itoa(t.listed)), prose(strconv.Itoa(t.accepted)), prose(strconv.Itoa(t.refused))})
	}
	if len(rows) > 0 {
		d.section("Servers by revision")
		d.table([]string{"Revision", "Listed", "Accepted", "Refused"}, rows)
	}
	watched := slices.DeleteFunc(slices.Clone(d.servers), func(s *subject) bool { return len(s.watches) == 0 })
	if len(watched) > 0 && !d.all {
		d.section("Long watches")
		each(d, watched, mostRows, 0, func(s *subject) {
			for _, w := range s.watches {
				d.item(0, code(s.name), prose(": "+w.String()))
			}
		})
	}
}

func (d document) serverTable(servers []*subject, header []string, row func(*subject) []span) {
	var rows [][]span
	for _, s := range firstOf(d, servers, mostRows) {
		rows = append(rows, row(s))
	}
	d.table(header, rows)
	if left := len(servers) - len(rows); left > 0 {
		d.paragraph(andMore(left))
	}
}
