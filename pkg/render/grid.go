package render

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/record"
)

// writeGrid writes the servers-by-checks table. Each server is a tbody: its row, and the details under it.
func (p htmlPage) writeGrid() {
	// Config files with findings get a row too, so that every finding can be found by the filter.
	rows := slices.Concat(slices.DeleteFunc(slices.Clone(p.sources), func(s *subject) bool { return len(s.findings) == 0 && !s.gateFailed }), p.servers)
	if len(rows) == 0 {
		return
	}
	slices.SortStableFunc(rows, compareSubjects)
	columns := allChecks(p.summary.Scorecard)
	p.f(`<section id="servers"><h2>Servers</h2>
<div class="tools"><input id="filter" type="search" placeholder="Filter by name or finding" aria-label="Filter servers">
<select id="status" aria-label="Status"><option value="">Any status</option><option>fail</option><option>warn</option><option>skipped</option><option>pass</option></select>
<output id="count"></output></div>
<div class="card scroll%s"><table id="grid"><thead>`, ifTrue(len(rows) > mostRows, " long"))
	p.writeColumnGroups(columns)
	p.f(`<tr><th><button>Server</button></th><th><button>Status</button></th>`)
	for _, column := range columns {
		p.f(`<th class="check"><button>%s</button></th>`, column.name)
	}
	p.f(`<th class="number"><button>To fix</button></th><th class="number"><button>First byte</button></th></tr></thead>` + "\n")
	for _, s := range rows {
		p.f(`<tbody data-status="%s">`, s.status)
		p.writeRow(s, columns)
		p.f(`<tr class="more" hidden><td colspan="%d"><div>`, len(columns)+4)
		p.writeDetails(s)
		p.f("</div></td></tr></tbody>\n")
	}
	p.f(`</table></div><p class="legend"><small>✓ pass · ! warn · ✕ fail · – skipped · ○ absent or unsupported. Select a server for its findings and timings, or a heading to sort.</small></p></section>` + "\n")
}

// writeColumnGroups names the two scorecards above their checks.
func (p htmlPage) writeColumnGroups(columns []check) {
	if len(columns) == 0 {
		return
	}
	card := p.summary.Scorecard
	const group = `<td colspan="%d" class="%s">%s: <b>%[2]s</b></td>`
	p.f(`<tr class="groups"><td colspan="2"></td>`)
	if checks := mainChecks(card); len(checks) > 0 {
		p.f(group, len(checks), known(card.Overall), "Scorecard")
	}
	if checks := reliabilityChecks(card); len(checks) > 0 {
		p.f(group, len(checks), known(card.Reliability.Overall), "Reliability")
	}
	p.f("</tr>")
}

func (p htmlPage) writeRow(s *subject, columns []check) {
	p.f(`<tr><th scope="row"><button aria-expanded="false">%s</button>`, s.name)
	p.optional("<small>%s</small>", ifTrue(s.destination() != s.name, s.destination()))
	p.f(`</th><td data-status="%s"><span class="pill %[1]s">%[1]s</span>`, s.status)
	p.optional("<small>%s</small>", ifTrue(s.gateFailed && s.status != record.StatusFail, "gate failed"))
	p.f("</td>")
	checks := allChecks(s.scorecard)
	for _, column := range columns {
		if i := slices.IndexFunc(checks, func(c check) bool { return c.name == column.name }); i >= 0 {
			p.f(`<td class="cell %s" title="%s: %s">%s</td>`, checks[i].status, column.name, checks[i].value, symbol(checks[i].status))
		} else {
			p.f("<td></td>")
		}
	}
	// Not every finding sets a check, so a failing server may have no red cell.
	var counts record.Counts
	countFindings(&counts, s)
	p.writeNumber(float64(counts.Fail+counts.Warn), strconv.Itoa(counts.Fail+counts.Warn))
	firstByte := cmp.Or(s.connection, new(record.Connection)).FirstByteMillis
	p.writeNumber(firstByte, formatMillis(firstByte))
	p.f("</tr>")
}

func (p htmlPage) writeNumber(value float64, text string) {
	p.f(`<td class="number" data-value="%.1f">%s</td>`, value, ifTrue(value > 0, text))
}

func symbol(status record.Status) string {
	switch status {
	case record.StatusPass:
		return "✓"
	case record.StatusWarn:
		return "!"
	case record.StatusFail:
		return "✕"
	case record.StatusUnsupported:
		return "○"
	}
	return "–"
}

func (p htmlPage) writeDetails(s *subject) {
	p.optional("<p><small>%s</small></p>", joinSet([]string{s.destination(), s.place(), s.outline()}, " · "))
	for _, f := range s.alerts() {
		p.f(`<p class="finding"><span class="pill %s">%[1]s</span> %s`, f.severity, f.message)
		p.optional("<br><b>Fix</b> %s", f.fix)
		p.f("<br><small><code>%s</code>%s</small></p>", f.id, bracketed(f.evidence, f.standing()))
	}
	if s.plan != nil && !s.visited {
		p.optional("<p><b>Decision</b> %s</p>", string(s.plan.Decision)+bracketed(slices.Clone(s.plan.RiskReasons)...))
		p.optional("<p><b>Consents needed</b> %s</p>", strings.Join(s.plan.ApprovalRequirements, " "))
		p.optional("<p><b>Requests</b> %s</p>", strings.Join(s.plan.ProbeMethods, "; "))
	}
	for _, w := range s.watches {
		p.f("<p>%s</p>", w)
	}
	p.f(`<div class="facts">`)
	p.writeWaterfall("First request", s.phases())
	p.writeWaterfall("Requests, laid end to end", s.steps)
	if revisions := tallyRevisions(s); len(revisions) > 0 {
		p.f(`<div class="revisions"><b>Revision</b><b>Listed</b><b>Accepted</b>`)
		for _, t := range revisions {
			listed, accepted := t.answers()
			p.f("<span>%s</span><span>%s</span><span>%s</span>", t.revision, listed, accepted)
		}
		p.f("</div>")
	}
	p.f("</div>")
}

// writeWaterfall starts each bar where the one before it ends.
func (p htmlPage) writeWaterfall(title string, steps []step) {
	if len(steps) == 0 {
		return
	}
	var total, start float64
	for _, s := range steps {
		total += s.millis
	}
	p.f(`<div class="waterfall"><b>%s</b>`, title)
	for _, s := range steps {
		p.f(`<span>%s</span><i style="left:%.1f%%;width:%.1f%%"></i><small>%s</small>`, s.label, 100*start/total, 100*s.millis/total, formatMillis(s.millis))
		start += s.millis
	}
	p.f("</div>")
}
