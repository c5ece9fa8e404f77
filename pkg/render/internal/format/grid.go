package format

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
	"mcplumb/pkg/render/internal/report"
)

// writeGrid writes the servers-by-checks table. Each server is a tbody: its row, and the details under it.
func (p htmlPage) writeGrid() {
	// Config files with findings get a row too, so that every finding can be found by the filter.
	rows := slices.Concat(slices.DeleteFunc(slices.Clone(p.Sources), func(s *report.Subject) bool { return len(s.Findings) == 0 && !s.GateFailed }), p.Servers)
	if len(rows) == 0 {
		return
	}
	slices.SortStableFunc(rows, report.CompareSubjects)
	columns := report.AllChecks(p.Summary.Scorecard)
	p.f(`<section id="servers"><h2>Servers</h2>
<div class="tools"><input id="filter" type="search" placeholder="Filter by name or finding" aria-label="Filter servers">
<select id="status" aria-label="Status"><option value="">Any status</option><option>fail</option><option>warn</option><option>skipped</option><option>pass</option></select>
<output id="count"></output></div>
<div class="card scroll%s"><table id="grid"><thead>`, phrase.If(len(rows) > mostRows, " long"))
	p.writeColumnGroups(columns)
	p.f(`<tr><th><button>Server</button></th><th><button>Status</button></th>`)
	for _, column := range columns {
		p.f(`<th class="check"><button>%s</button></th>`, column.Name)
	}
	p.f(`<th class="number"><button>To fix</button></th><th class="number"><button>First byte</button></th></tr></thead>` + "\n")
	for _, s := range rows {
		p.f(`<tbody data-status="%s">`, s.Status)
		p.writeRow(s, columns)
		p.f(`<tr class="more" hidden><td colspan="%d"><div>`, len(columns)+4)
		p.writeDetails(s)
		p.f("</div></td></tr></tbody>\n")
	}
	p.f(`</table></div><p class="legend"><small>✓ pass · ! warn · ✕ fail · – skipped · ○ absent or unsupported. Select a server for its findings and timings, or a heading to sort.</small></p></section>` + "\n")
}

// writeColumnGroups names the two scorecards above their checks.
func (p htmlPage) writeColumnGroups(columns []report.Check) {
	if len(columns) == 0 {
		return
	}
	card := p.Summary.Scorecard
	const group = `<td colspan="%d" class="%s">%s: <b>%[2]s</b></td>`
	p.f(`<tr class="groups"><td colspan="2"></td>`)
	if checks := report.MainChecks(card); len(checks) > 0 {
		p.f(group, len(checks), report.KnownStatus(card.Overall), "Scorecard")
	}
	if checks := report.ReliabilityChecks(card); len(checks) > 0 {
		p.f(group, len(checks), report.KnownStatus(card.Reliability.Overall), "Reliability")
	}
	p.f("</tr>")
}

func (p htmlPage) writeRow(s *report.Subject, columns []report.Check) {
	p.f(`<tr><th scope="row"><button aria-expanded="false">%s</button>`, s.Name)
	p.optional("<small>%s</small>", phrase.If(s.Destination() != s.Name, s.Destination()))
	p.f(`</th><td data-status="%s"><span class="pill %[1]s">%[1]s</span>`, s.Status)
	p.optional("<small>%s</small>", phrase.If(s.GateFailed && s.Status != record.StatusFail, "gate failed"))
	p.f("</td>")
	checks := report.AllChecks(s.Scorecard)
	for _, column := range columns {
		if i := slices.IndexFunc(checks, func(c report.Check) bool { return c.Name == column.Name }); i >= 0 {
			p.f(`<td class="cell %s" title="%s: %s">%s</td>`, checks[i].Status, column.Name, checks[i].Value, symbols[checks[i].Status])
		} else {
			p.f("<td></td>")
		}
	}
	// Not every finding sets a check, so a failing server may have no red cell.
	counts := s.Counts()
	p.writeNumber(float64(counts.Fail+counts.Warn), strconv.Itoa(counts.Fail+counts.Warn))
	firstByte := cmp.Or(s.Connection, new(record.Connection)).FirstByteMillis
	p.writeNumber(firstByte, phrase.Millis(firstByte))
	p.f("</tr>")
}

func (p htmlPage) writeNumber(value float64, text string) {
	p.f(`<td class="number" data-value="%.1f">%s</td>`, value, phrase.If(value > 0, text))
}

var symbols = map[record.Status]string{
	record.StatusPass: "✓", record.StatusWarn: "!", record.StatusFail: "✕", record.StatusUnsupported: "○", record.StatusSkipped: "–",
}

func (p htmlPage) writeDetails(s *report.Subject) {
	p.optional("<p><small>%s</small></p>", phrase.Join([]string{s.Destination(), s.Place(), s.Outline()}, " · "))
	for _, f := range s.Alerts() {
		p.f(`<p class="finding"><span class="pill %s">%[1]s</span> %s`, f.Severity, f.Message)
		p.optional("<br><b>Fix</b> %s", f.Fix)
		p.f("<br><small><code>%s</code>%s</small></p>", f.ID, phrase.Brackets(f.Evidence, f.Disposition()))
	}
	if s.Plan != nil && !s.Visited {
		p.optional("<p><b>Decision</b> %s</p>", string(s.Plan.Decision)+phrase.Brackets(slices.Clone(s.Plan.RiskReasons)...))
		p.optional("<p><b>Consents needed</b> %s</p>", strings.Join(s.Plan.ApprovalRequirements, " "))
		p.optional("<p><b>Requests</b> %s</p>", strings.Join(s.Plan.ProbeMethods, "; "))
	}
	for _, w := range s.Watches {
		p.f("<p>%s</p>", w)
	}
	p.f(`<div class="facts">`)
	p.writeWaterfall("First request", s.Phases())
	p.writeWaterfall("Requests, laid end to end", s.Steps)
	if revisions := report.TallyRevisions(s); len(revisions) > 0 {
		p.f(`<div class="revisions"><b>Revision</b><b>Listed</b><b>Accepted</b>`)
		for _, t := range revisions {
			listed, accepted := t.Answers()
			p.f("<span>%s</span><span>%s</span><span>%s</span>", t.Revision, listed, accepted)
		}
		p.f("</div>")
	}
	p.f("</div>")
}

// writeWaterfall starts each bar where the one before it ends.
func (p htmlPage) writeWaterfall(title string, steps []report.Step) {
	if len(steps) == 0 {
		return
	}
	var total, start float64
	for _, s := range steps {
		total += s.Millis
	}
	p.f(`<div class="waterfall"><b>%s</b>`, title)
	for _, s := range steps {
		p.f(`<span>%s</span><i style="left:%.1f%%;width:%.1f%%"></i><small>%s</small>`, s.Label, 100*start/total, 100*s.Millis/total, phrase.Millis(s.Millis))
		start += s.Millis
	}
	p.f("</div>")
}
