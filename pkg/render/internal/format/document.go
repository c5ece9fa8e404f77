package format

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
	"mcplumb/pkg/render/internal/report"
)

// What keeps the report of a fleet readable, unless --all is given.
const (
	mostCases = 5
	// mostChanges keeps a report within the 65,536 characters of a pull-request comment.
	mostChanges = 40
	mostRows    = 20
	// mostExplained is how many faults get their cause and fix, before warnings get one line each.
	mostExplained = 8
)

// document is the report for people to read, whichever page it goes on.
type document struct {
	page
	*report.Report
	all bool
	// wholePlan shortens nothing in a plan, however many servers it has.
	wholePlan bool
}

func (d document) write() {
	d.writeVerdict()
	d.writeInstalled()
	issues := d.Issues()
	toFix := report.InSection(issues, report.SectionFix)
	fresh := slices.DeleteFunc(slices.Clone(toFix), func(i *report.Issue) bool { return i.Lasting })
	d.writeFixes(report.SectionFix.Title(), fresh)
	d.writeGateReasons()
	d.writeChecklists()
	d.writeChanges()
	d.writeLasting(toFix[len(fresh):])
	d.writeGroups()
	if d.Visited {
		d.writeServers()
		d.writeCosts()
	} else if len(d.Servers)+len(d.Sources) > 0 && !d.answeredByClient() {
		d.writeReview()
	}
	for _, section := range []report.Section{report.SectionKnown, report.SectionSuppressed, report.SectionAdvice} {
		d.writeBriefly(section, report.InSection(issues, section))
	}
	if len(d.Summary.Notices) > 0 {
		d.section("Notices")
		listUpTo(d, d.Summary.Notices, mostRows, 0, func(notice string) { d.item(0, prose(notice)) })
	}
}

// listUpTo shows the first items of a list, and counts the rest.
func listUpTo[Item any](d document, items []Item, limit, depth int, show func(Item)) {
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

func andMore(n int) span { return hint(fmt.Sprintf("and %d more; render --all lists them", n)) }

func (d document) writeVerdict() {
	outcome := d.Outcome()
	d.title(toned(outcome.Word(), outcome.Tone()), d.Headline())
	for _, caveat := range d.Caveats() {
		d.item(0, toned(caveat, record.StatusWarn))
	}
	for _, line := range []string{phrase.If(d.Scored, d.Totals()), phrase.If(d.all || len(d.Summary.TrustReasons) > 0, d.TrustLine()), d.RepairLine()} {
		if line != "" {
			d.item(0, prose(line))
		}
	}
	if provenance := d.Provenance(); provenance != "" {
		d.item(0, faint(provenance))
	}
}

func (d document) writeFixes(title string, issues []*report.Issue) {
	if len(issues) > 0 {
		d.section(title)
	}
	for i, issue := range issues {
		if i >= mostExplained && issue.Severity != record.SeverityFail && !d.all {
			d.subsection(prose(text.Plural(len(issues)-i, "more fault")), hint(" (render --all gives each its fix)"))
			for _, rest := range issues[i:] {
				d.writeInOneLine(rest)
			}
			return
		}
		d.subsection(prose(strconv.Itoa(i+1)+". "), severitySpan(issue.Severity), prose(" "), strong(issue.Title), prose(" ("), code(issue.ID), prose(")"))
		listUpTo(d, issue.Cases, mostCases, 0, func(o report.Occurrence) { d.writeCase(0, o) })
		d.field("Blocks", prose(issue.Blocked()))
		d.field("Why", prose(issue.Impact))
		d.field("Fix", prose(issue.Fix))
		d.field("Repair", prose(issue.Repair()))
		d.field("See", link(issue.Link()))
	}
}

// writeLasting has the faults that prevent probing, which a baseline does not waive.
func (d document) writeLasting(issues []*report.Issue) {
	d.writeFixes("Still failing, as in the baseline", issues)
	if slices.ContainsFunc(issues, func(i *report.Issue) bool { return i.Cases[0].Subject.Plan != nil }) {
		d.field("To waive an outage", code(cli.AsTyped("score suppress add --policy FILE --server NAME --reason TEXT --expires DATE")))
	}
}

func severitySpan(severity record.Severity) span {
	return toned(strings.ToUpper(string(severity)), record.Status(severity))
}

func (d document) writeCase(depth int, o report.Occurrence) {
	spans := []span{code(o.Place())}
	if o.Subject.Plan != nil {
		spans = []span{code(o.Subject.Name), faint(phrase.Brackets(o.Place(), o.Subject.ColumnLine()))}
	}
	spans = append(spans, prose(": "+o.Text()))
	if d.all && o.Evidence != "" {
		spans = append(spans, faint(" ("+o.Evidence+")"))
	}
	if standing := o.Disposition(); standing != "" {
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
func (d document) writeBriefly(section report.Section, issues []*report.Issue) {
	if len(issues) > 0 {
		d.section(section.Title())
	}
	for _, issue := range issues {
		if section == report.SectionAdvice && !d.all {
			d.writeInOneLine(issue)
			continue
		}
		d.item(0, severitySpan(issue.Severity), prose(" "+issue.Title+" ("), code(issue.ID), prose(")"))
		listUpTo(d, issue.Cases, mostCases, 1, func(o report.Occurrence) { d.writeCase(1, o) })
		if issue.Fix != "" {
			d.item(1, prose("Fix: "+phrase.Join([]string{issue.Fix, issue.Repair()}, " ")))
		}
	}
}

// writeInOneLine sums an issue up, however many servers have it.
func (d document) writeInOneLine(issue *report.Issue) {
	summary := issue.Title
	if len(issue.Cases) == 1 {
		summary = issue.Cases[0].Text()
	}
	spans := []span{prose(summary + " ("), code(issue.ID), prose(")"), faint(phrase.Labelled(" ", issue.Repair()))}
	if first := issue.Cases[0]; first.Subject.Plan == nil {
		spans = append([]span{code(first.Place()), prose(phrase.Others(issue.Subjects) + ": ")}, spans...)
	} else if len(d.Servers) > 1 {
		spans = append([]span{code(first.Subject.Name), prose(phrase.Others(issue.Subjects) + ": ")}, spans...)
	}
	d.item(0, spans...)
}

func (d document) writeGateReasons() {
	reasons := d.GateReasons()
	if len(reasons) > 0 {
		d.section("Why the gate failed")
	}
	listUpTo(d, reasons, mostRows, 0, func(reason report.GateReason) {
		if first := reason.Subjects[0]; first == d.Run {
			d.item(0, prose(reason.Text))
		} else if !d.all {
			d.item(0, code(first.Name), prose(phrase.Others(len(reason.Subjects))+": "+reason.Text))
		} else {
			for _, s := range reason.Subjects {
				d.item(0, code(s.Name), prose(": "+reason.Text))
			}
		}
	})
}

func (d document) writeChanges() {
	changes := d.Changes()
	summary := d.ChangeLine(changes)
	if len(changes) == 0 && summary == "" {
		return
	}
	d.section("Changes since the baseline")
	if summary != "" {
		d.paragraph(prose(phrase.Sentence(summary) + "."))
	}
	listUpTo(d, changes, mostChanges, 0, func(c report.Change) {
		spans := []span{toned(string(c.Effect), c.Effect.Tone()), prose(" "), code(c.Server), prose(": " + c.Message)}
		if c.Member != "" {
			spans = append(spans, faint(" ("+text.Bounded(c.Member, longestDestination)+")"))
		}
		d.item(0, spans...)
		before, after := c.Before.Short(), c.After.Short()
		if d.all {
			before, after = c.Before.String(), c.After.String()
		}
		if before+after != "" {
			d.diff(before, after)
		}
	})
}
