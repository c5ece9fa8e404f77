package format

import (
	"slices"
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
	"mcplumb/pkg/render/internal/report"
)

// longestDestination bounds a command line in results. A plan shows it whole.
const longestDestination = 100

// heavyCatalog is the number of tokens from which a catalog is worth breaking down.
const heavyCatalog = 1000

func (d document) writeServers() {
	if len(d.Servers) > report.FewServers {
		d.writeFleet()
		if !d.all {
			return
		}
	}
	d.section("Servers")
	for _, s := range d.Servers {
		d.subsection(statusSpan(s.Status), prose(" "), code(s.Name), prose(phrase.Brackets(s.GateRemark())))
		d.writeOutline(s)
		for _, w := range s.Watches {
			d.item(0, prose(w.String()))
		}
		d.writeClients(s)
		if c := s.Catalog; c != nil && (d.all || !c.Unnamed || c.Tokens >= heavyCatalog) {
			d.field("Catalog", prose(c.CostWithHint()))
		} else if c != nil {
			d.field("Catalog", prose(c.Size()))
		}
		d.field("Revisions", prose(s.Revisions.String()))
		d.field("Tools", prose(s.ToolsCalled()))
		for _, c := range s.Calls {
			d.field("Call", code(c.Name()), prose(" "), toned(c.Result(), c.Status()))
		}
		if d.all || s.FailsOnReliability() {
			d.writeScorecards(s.Scorecard)
		}
	}
}

func (d document) writeClients(s *report.Subject) {
	for _, run := range s.Runs {
		d.item(0, prose(run))
	}
	line := s.ClientLine()
	if d.all {
		line = s.FullClientLine()
	}
	if line == "" {
		return
	}
	d.item(0, prose(line), d.reasonsHint(line))
	d.item(0, faint(s.BasisNote()))
	if d.all {
		for _, problem := range s.ClientProblems() {
			d.item(1, prose(phrase.Sentence(string(problem.Verdict))+" in "+problem.Titles()+": "+problem.Explanation()))
		}
	}
}

// reasonsHint follows a line about clients that leaves reasons out.
func (d document) reasonsHint(line string) span {
	return hint(phrase.If(!d.all && strings.Contains(line, report.SeveralReasons), "; render --all lists them"))
}

// writeCosts gives what the details of the servers have not.
func (d document) writeCosts() {
	configs := d.ConfigCosts()
	var servers []*report.Subject
	if len(d.Servers) > report.FewServers && !d.all {
		servers = firstOf(d, slices.DeleteFunc(d.Costliest(), func(s *report.Subject) bool { return s.Catalog.Tokens < heavyCatalog }), mostCases)
	}
	if len(configs)+len(servers) > 0 {
		d.section("Context cost")
	}
	listUpTo(d, configs, mostCases, 0, func(c record.ConfigCost) {
		d.item(0, code(c.Path), faint(phrase.Brackets(c.Scope)), prose(": "+report.DescribeCost(c)))
	})
	for _, s := range servers {
		d.item(0, code(s.Name), prose(": "+s.Catalog.Cost()))
	}
	if note := report.PositionsNote(servers); note != "" {
		d.paragraph(faint(note))
	}
}

func (d document) writeOutline(s *report.Subject) {
	var spans []span
	if destination := s.Destination(); destination != "" && destination != s.Name {
		spans = append(spans, code(text.Bounded(destination, longestDestination)), prose(" "))
	}
	if about := phrase.Join([]string{s.Place(), s.ColumnLine(), s.Outline()}, ", "); about != "" {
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
