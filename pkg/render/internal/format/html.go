package format

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"slices"
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
	"mcplumb/pkg/render/internal/report"
)

var (
	//go:embed report.css
	styleSheet string
	//go:embed report.js
	script string
)

// htmlPage writes one page that loads nothing, and whose policy lets no script but its own run.
type htmlPage struct {
	w Output
	*report.Report
}

func writeHTML(w Output, r *report.Report) error {
	p := htmlPage{w, r}
	digest := sha256.Sum256([]byte(script))
	p.f(`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-%s'; base-uri 'none'; form-action 'none'">
<link rel="icon" href="data:,">
<title>%s: mcplumb report</title>
`, base64.StdEncoding.EncodeToString(digest[:]), r.Outcome().Word())
	w.WriteString("<style>\n" + styleSheet + "</style>\n<noscript><style>.more{display:table-row!important}.tools{display:none}</style></noscript>\n</head>\n<body>\n")
	issues := r.Issues()
	p.writeVerdict()
	p.writeIssues(report.SectionFix, issues)
	p.writeGateReasons()
	p.writeTrend()
	p.writeGrid()
	p.writeChanges()
	for _, section := range []report.Section{report.SectionKnown, report.SectionSuppressed, report.SectionAdvice} {
		p.writeIssues(section, issues)
	}
	p.f("<footer>mcplumb report")
	if r.End.PlanDigest != "" {
		p.f(" · plan <code>%s</code> · decision: %s", r.End.PlanDigest, r.End.Decision)
	}
	w.WriteString("</footer>\n<script>" + script + "</script>\n</body>\n</html>\n")
	return nil
}

// f formats markup. It escapes every argument that is not a number, so no text reaches the page any other way.
func (p htmlPage) f(markup string, args ...any) {
	escaped := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case int, float64:
			escaped[i] = arg
		default:
			escaped[i] = html.EscapeString(plain(fmt.Sprint(arg)))
		}
	}
	fmt.Fprintf(p.w, markup, escaped...)
}

// optional formats markup around a value, unless that is empty.
func (p htmlPage) optional(markup, value string) {
	if value != "" {
		p.f(markup, value)
	}
}

func (p htmlPage) writeVerdict() {
	outcome, headline := p.Outcome(), p.Headline()
	p.f(`<header class="%s"><h1><b>%s</b> <span>%s</span></h1>`+"\n", outcome.Tone(), outcome.Word(), strings.ToUpper(headline[:1])+headline[1:])
	for _, caveat := range slices.Concat(p.Caveats(), p.Summary.Notices) {
		p.f(`<p class="caveat">%s</p>`+"\n", caveat)
	}
	p.writeShares(p.Summary.Servers)
	p.f(`<p class="figures">`)
	for _, f := range report.ServerFigures(p.Summary.Servers) {
		if f.N > 0 {
			p.f(`<span class="%s"><b>%d</b> %[1]s</span> `, f.Label, f.N)
		}
	}
	counts := p.Summary.Findings
	about := []string{report.ListFigures("findings: ", report.FindingFigures(counts)), report.ListFigures("baseline: ", report.BaselineFigures(counts)), p.Provenance()}
	p.f(`<small>%s</small></p></header>`+"\n", phrase.Join(about, " · "))
}

// writeShares draws the servers as one bar, split by status.
func (p htmlPage) writeShares(tally record.Tally) {
	p.f(`<div class="shares" role="img" aria-label="%s">`, report.ListFigures("", report.ServerFigures(tally)))
	for _, f := range report.ServerFigures(tally) {
		if f.N > 0 {
			p.f(`<i class="%s" style="flex-grow:%d" title="%[2]d %[1]s"></i>`, f.Label, f.N)
		}
	}
	p.f("</div>\n")
}

func (p htmlPage) writeTrend() {
	if len(p.History) == 0 {
		return
	}
	p.f(`<section id="trend"><h2>Trend <small>%s; the rest of this page shows the newest</small></h2><ol class="card trend">`+"\n", text.Plural(len(p.History), "run"))
	for _, run := range slices.Backward(p.History) {
		p.f(`<li><time>%s</time><span><span class="pill %s">%s</span></span>`, phrase.Timestamp(run.Observed), run.Outcome.Tone(), strings.ToLower(run.Outcome.Word()))
		p.writeShares(run.Servers)
		p.f("<small>%s</small></li>\n", report.ListFigures("", report.ServerFigures(run.Servers))+phrase.Brackets(phrase.If(run.Partial, "partial")))
	}
	p.f("</ol></section>\n")
}

// openIssues is how many of the issues to fix start unfolded.
const openIssues = 3

func (p htmlPage) writeIssues(section report.Section, issues []*report.Issue) {
	if issues = report.InSection(issues, section); len(issues) == 0 {
		return
	}
	p.f(`<section><h2>%s</h2><div class="card">`+"\n", section.Title())
	for i, issue := range issues {
		p.f(`<details class="issue"%s><summary><span class="pill %s">%[2]s</span> <b>%s</b> <small>%s</small></summary><div>`,
			phrase.If(section == report.SectionFix && i < openIssues, " open"), issue.Severity, issue.Title, phrase.If(len(p.Servers) > 1, issue.Cases[0].Subject.Name+phrase.Others(issue.Subjects)))
		p.f("<ul>")
		for _, o := range issue.Cases[:min(len(issue.Cases), fewServers)] {
			p.f("<li><b>%s</b>: %s<small>%s</small></li>", o.Subject.Name, o.Message, phrase.Brackets(o.Subject.Place(), o.Disposition()))
		}
		p.f("</ul>")
		p.optional(`<p class="fix"><b>Fix</b> %s</p>`, issue.Fix)
		p.f(`<p><small>%s <code>%s</code>`, issue.Impact, issue.ID)
		p.optional(` <a href="%s" rel="noreferrer">Reference</a>`, issue.Reference)
		if len(issue.Cases) > fewServers {
			p.f(` <a href="#servers" data-filter="%s">List all</a>`, issue.ID)
		}
		p.f("</small></p></div></details>\n")
	}
	p.f("</div></section>\n")
}

func (p htmlPage) writeGateReasons() {
	reasons := p.GateReasons()
	if len(reasons) == 0 {
		return
	}
	p.f(`<section><h2>Why the gate failed</h2><ul class="card list">` + "\n")
	for _, reason := range reasons {
		first := reason.Subjects[0]
		p.f("<li>%s<small>%s</small></li>\n", reason.Text, phrase.Brackets(phrase.If(first != p.Run, first.Name+phrase.Others(len(reason.Subjects)))))
	}
	p.f("</ul></section>\n")
}

func (p htmlPage) writeChanges() {
	changes := p.Changes()
	if len(changes) == 0 {
		return
	}
	p.f(`<section><h2>Changes since the baseline</h2><ul class="card list">` + "\n")
	for _, c := range changes {
		p.f("<li><b>%s</b>: %s</li>\n", c.Server, c.Message)
	}
	p.f("</ul></section>\n")
}
