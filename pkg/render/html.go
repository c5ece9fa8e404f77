package render

import (
	"bufio"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"slices"
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

var (
	//go:embed report.css
	styleSheet string
	//go:embed report.js
	script string
)

// htmlPage writes one page that loads nothing, and whose policy lets no script but its own run.
type htmlPage struct {
	w *bufio.Writer
	*report
}

func writeHTML(w *bufio.Writer, r *report) error {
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
`, base64.StdEncoding.EncodeToString(digest[:]), r.outcome().word())
	w.WriteString("<style>\n" + styleSheet + "</style>\n<noscript><style>.more{display:table-row!important}.tools{display:none}</style></noscript>\n</head>\n<body>\n")
	issues := r.issues()
	p.writeVerdict()
	p.writeIssues(shelfFix, issues)
	p.writeGateReasons()
	p.writeTrend()
	p.writeGrid()
	p.writeChanges()
	for _, shelf := range []shelf{shelfKnown, shelfSuppressed, shelfAdvice} {
		p.writeIssues(shelf, issues)
	}
	p.f("<footer>mcplumb report")
	if r.end.PlanDigest != "" {
		p.f(" · plan <code>%s</code> · decision: %s", r.end.PlanDigest, r.end.Decision)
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
	outcome, headline := p.outcome(), p.headline()
	p.f(`<header class="%s"><h1><b>%s</b> <span>%s</span></h1>`+"\n", outcome.tone(), outcome.word(), strings.ToUpper(headline[:1])+headline[1:])
	for _, caveat := range slices.Concat(p.caveats(), p.summary.Notices) {
		p.f(`<p class="caveat">%s</p>`+"\n", caveat)
	}
	p.writeShares(p.summary.Servers)
	p.f(`<p class="figures">`)
	for _, f := range serverFigures(p.summary.Servers) {
		if f.n > 0 {
			p.f(`<span class="%s"><b>%d</b> %[1]s</span> `, f.label, f.n)
		}
	}
	counts := p.summary.Findings
	about := []string{listFigures("findings: ", findingFigures(counts)), listFigures("baseline: ", baselineFigures(counts)), p.provenance()}
	p.f(`<small>%s</small></p></header>`+"\n", joinSet(about, " · "))
}

// writeShares draws the servers as one bar, split by status.
func (p htmlPage) writeShares(tally record.Tally) {
	p.f(`<div class="shares" role="img" aria-label="%s">`, listFigures("", serverFigures(tally)))
	for _, f := range serverFigures(tally) {
		if f.n > 0 {
			p.f(`<i class="%s" style="flex-grow:%d" title="%[2]d %[1]s"></i>`, f.label, f.n)
		}
	}
	p.f("</div>\n")
}

func (p htmlPage) writeTrend() {
	if len(p.history) == 0 {
		return
	}
	p.f(`<section id="trend"><h2>Trend <small>%s; the rest of this page shows the newest</small></h2><ol class="card trend">`+"\n", text.Plural(len(p.history), "run"))
	for _, run := range slices.Backward(p.history) {
		p.f(`<li><time>%s</time><span><span class="pill %s">%s</span></span>`, timestamp(run.observed), run.outcome.tone(), strings.ToLower(run.outcome.word()))
		p.writeShares(run.servers)
		p.f("<small>%s</small></li>\n", listFigures("", serverFigures(run.servers))+bracketed(ifTrue(run.partial, "partial")))
	}
	p.f("</ol></section>\n")
}

// openIssues is how many of the issues to fix start unfolded.
const openIssues = 3

func (p htmlPage) writeIssues(shelf shelf, issues []*issue) {
	if issues = onShelf(issues, shelf); len(issues) == 0 {
		return
	}
	p.f(`<section><h2>%s</h2><div class="card">`+"\n", shelf.title())
	for i, issue := range issues {
		p.f(`<details class="issue"%s><summary><span class="pill %s">%[2]s</span> <b>%s</b> <small>%s</small></summary><div>`,
			ifTrue(shelf == shelfFix && i < openIssues, " open"), issue.severity, issue.title, ifTrue(len(p.servers) > 1, issue.cases[0].of.name+others(issue.subjects)))
		p.f("<ul>")
		for _, o := range issue.cases[:min(len(issue.cases), fewServers)] {
			p.f("<li><b>%s</b>: %s<small>%s</small></li>", o.of.name, o.message, bracketed(o.of.place(), o.standing()))
		}
		p.f("</ul>")
		p.optional(`<p class="fix"><b>Fix</b> %s</p>`, issue.fix)
		p.f(`<p><small>%s <code>%s</code>`, issue.impact, issue.id)
		p.optional(` <a href="%s" rel="noreferrer">Reference</a>`, issue.reference)
		if len(issue.cases) > fewServers {
			p.f(` <a href="#servers" data-filter="%s">List all</a>`, issue.id)
		}
		p.f("</small></p></div></details>\n")
	}
	p.f("</div></section>\n")
}

func (p htmlPage) writeGateReasons() {
	reasons := p.gateReasons()
	if len(reasons) == 0 {
		return
	}
	p.f(`<section><h2>Why the gate failed</h2><ul class="card list">` + "\n")
	for _, reason := range reasons {
		first := reason.subjects[0]
		p.f("<li>%s<small>%s</small></li>\n", reason.text, bracketed(ifTrue(first != p.run, first.name+others(len(reason.subjects)))))
	}
	p.f("</ul></section>\n")
}

func (p htmlPage) writeChanges() {
	changes := p.changes()
	if len(changes) == 0 {
		return
	}
	p.f(`<section><h2>Changes since the baseline</h2><ul class="card list">` + "\n")
	for _, c := range changes {
		p.f("<li><b>%s</b>: %s</li>\n", c.server, c.message)
	}
	p.f("</ul></section>\n")
}
