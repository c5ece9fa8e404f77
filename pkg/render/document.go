package render

import (
	"fmt"
	"strconv"
	"strings"

	"mcplumb/pkg/record"
)

// What keeps the report of a fleet readable, unless --all is given.
const (
	fewServers = 3
	mostCases  = 5
	mostRows   = 20
)

// document is the report for people to read, whichever page it goes on.
type document struct {
	page
	*report
	all bool
	// wholePlan shortens nothing in a plan, however many servers it has.
	wholePlan bool
}

func (d document) write() {
	d.writeVerdict()
	issues := d.issues()
	d.writeFixes(onShelf(issues, shelfFix))
	d.writeGateReasons()
	if d.visited {
		d.writeServers()
	} else if len(d.servers)+len(d.sources) > 0 {
		d.writeReview()
	}
	d.writeChanges()
	for _, shelf := range []shelf{shelfKnown, shelfSuppressed, shelfAdvice} {
		d.writeBriefly(shelf, onShelf(issues, shelf))
	}
	if len(d.summary.Notices) > 0 {
		d.section("Notices")
		each(d, d.summary.Notices, mostRows, 0, func(notice string) { d.item(0, prose(notice)) })
	}
}

// each shows the first items of a list, and counts the rest.
func each[Item any](d document, items []Item, limit, depth int, show func(Item)) {
	shown := firstOf(d, items, limit)
	for _, item := range shown {
		show(item)
	}
	if left := len(items) - len(shown); left > 0 {
		d.item(depth, andMore(left))
	}
}

func firstOf[Item any](d document, items []Item, limit int) []Item {
	if d.all || len(items) <= limit+1 {
		return items
	}
	return items[:limit]
}

func andMore(n int) span { return faint(fmt.Sprintf("and %d more; render --all lists them", n)) }

func (d document) writeVerdict() {
	outcome := d.outcome()
	d.title(toned(outcome.word(), outcome.tone()), d.headline())
	for _, caveat := range d.caveats() {
		d.item(0, toned(caveat, record.StatusWarn))
	}
	if d.scored && d.totals() != "" {
		d.item(0, prose(d.totals()))
	}
	if provenance := d.provenance(); provenance != "" {
		d.item(0, faint(provenance))
	}
}

func (d document) writeFixes(issues []*issue) {
	if len(issues) > 0 {
		d.section(shelfFix.title())
	}
	for i, issue := range issues {
		d.subsection(prose(strconv.Itoa(i+1)+". "), severitySpan(issue.severity), prose(" "), strong(issue.title), prose(" ("), code(issue.id), prose(")"))
		each(d, issue.cases, mostCases, 0, func(o occurrence) { d.writeCase(0, o) })
		d.field("Why", prose(issue.impact))
		d.field("Fix", prose(issue.fix))
		d.field("See", link(issue.reference))
	}
}

func severitySpan(severity record.Severity) span {
	return toned(strings.ToUpper(string(severity)), record.Status(severity))
}

func (d document) writeCase(depth int, o occurrence) {
	spans := []span{code(o.of.name)}
	if place := o.of.place(); place != "" && o.of.plan != nil {
		spans = append(spans, faint(" ("+place+")"))
	}
	spans = append(spans, prose(": "+o.message))
	if d.all && o.evidence != "" {
		spans = append(spans, faint(" ("+o.evidence+")"))
	}
	if standing := o.standing(); standing != "" {
		spans = append(spans, faint(" ("+standing+")"))
	}
	d.item(depth, spans...)
}

// field writes a labelled item, unless its value is empty.
func (d document) field(label string, value ...span) {
	if len(value) > 0 && value[0].text != "" {
		d.item(0, append([]span{strong(label + ":"), prose(" ")}, value...)...)
	}
}

// writeBriefly lists the findings that need no action now.
func (d document) writeBriefly(shelf shelf, issues []*issue) {
	if len(issues) > 0 {
		d.section(shelf.title())
	}
	for _, issue := range issues {
		if shelf == shelfAdvice && !d.all {
			d.writeAdvice(issue)
			continue
		}
		d.item(0, severitySpan(issue.severity), prose(" "+issue.title+" ("), code(issue.id), prose(")"))
		each(d, issue.cases, mostCases, 1, func(o occurrence) { d.writeCase(1, o) })
		if issue.fix != "" {
			d.item(1, prose("Fix: "+issue.fix))
		}
	}
}

// writeAdvice takes one line, however many servers the advice is for.
func (d document) writeAdvice(issue *issue) {
	text := issue.title
	if len(issue.cases) == 1 {
		text = issue.cases[0].message
	}
	spans := []span{prose(text + " ("), code(issue.id), prose(")")}
	if len(d.servers) > 1 {
		spans = append([]span{code(issue.cases[0].of.name), prose(others(issue.subjects) + ": ")}, spans...)
	}
	d.item(0, spans...)
}

func (d document) writeGateReasons() {
	reasons := d.gateReasons()
	if len(reasons) > 0 {
		d.section("Why the gate failed")
	}
	each(d, reasons, mostRows, 0, func(reason gateReason) {
		if first := reason.subjects[0]; first == d.run {
			d.item(0, prose(reason.text))
		} else if !d.all {
			d.item(0, code(first.name), prose(others(len(reason.subjects))+": "+reason.text))
		} else {
			for _, s := range reason.subjects {
				d.item(0, code(s.name), prose(": "+reason.text))
			}
		}
	})
}

func (d document) writeChanges() {
	changes := d.changes()
	if len(changes) > 0 {
		d.section("Changes since the baseline")
	}
	each(d, changes, mostRows, 0, func(c change) { d.item(0, code(c.server), prose(": "+c.message)) })
}
