package format

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/render/internal/phrase"
	"mcplumb/pkg/render/internal/report"
)

var (
	//go:embed html/*.html
	templates embed.FS
	//go:embed html/report.css
	styleSheet string
	//go:embed html/report.js
	script string
)

// The templates escape markup by themselves. They pass every text of a record
// through "plain" or "lines" too, which spell out what cannot be seen.
var templateFuncs = template.FuncMap{
	"plain":     func(value any) string { return plain(fmt.Sprint(value)) },
	"lines":     plainLines,
	"sentence":  phrase.Sentence,
	"join":      strings.Join,
	"lower":     strings.ToLower,
	"millis":    phrase.Millis,
	"others":    phrase.Others,
	"thousands": phrase.Thousands,
	"timestamp": phrase.Timestamp,
	"plural":    text.Plural,
	"brackets":  phrase.Brackets,
	"figures":   report.ServerFigures,
	"listed":    func(figures []report.Figure) string { return report.ListFigures("", figures) },
	"cost":      report.DescribeCost,
	"percent":   func(part, whole int) string { return fmt.Sprintf("%.1f", 100*float64(part)/float64(max(whole, 1))) },
}

// plainLines keeps line breaks as markup, so that no text can start a line of the page's source.
func plainLines(s string) template.HTML {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = template.HTMLEscapeString(plain(line))
	}
	return template.HTML(strings.Join(lines, "<br>"))
}

// writeHTML writes one page that loads nothing, and whose policy lets no script but its own run.
func writeHTML(w Output, r *report.Report) error {
	page, err := template.New("page.html").Funcs(templateFuncs).ParseFS(templates, "html/*.html")
	if err != nil {
		return err
	}
	issues := r.Issues()
	return page.Execute(w, htmlPage{r, issues, issueKeys(issues)})
}

// issueKeys names each issue for the page's address. One rule can make several.
func issueKeys(issues []*report.Issue) map[*report.Issue]string {
	keys, seen := map[*report.Issue]string{}, map[string]int{}
	for _, issue := range issues {
		id := url.QueryEscape(issue.ID)
		seen[id]++
		keys[issue] = id + phrase.If(seen[id] > 1, fmt.Sprint("~", seen[id]))
	}
	return keys
}

// htmlPage is what the templates see.
type htmlPage struct {
	*report.Report
	issues []*report.Issue
	keys   map[*report.Issue]string
}

func (htmlPage) StyleSheet() template.CSS { return template.CSS(styleSheet) }
func (htmlPage) Script() template.JS      { return template.JS(script) }

// ScriptDigest is the script's name in the page's policy.
func (htmlPage) ScriptDigest() string {
	digest := sha256.Sum256([]byte(script))
	return base64.StdEncoding.EncodeToString(digest[:])
}

// Warnings qualify the verdict.
func (p htmlPage) Warnings() []string { return slices.Concat(p.Caveats(), p.Summary.Notices) }

// Remarks are the small print of the header.
func (p htmlPage) Remarks() string {
	counts := p.Summary.Findings
	return phrase.Join([]string{
		report.ListFigures("findings: ", report.FindingFigures(counts)), report.ListFigures("baseline: ", report.BaselineFigures(counts)),
		p.TrustLine(), p.Provenance(),
	}, " · ")
}

// PastRuns has the newest first.
func (p htmlPage) PastRuns() []report.PastRun {
	runs := slices.Clone(p.History)
	slices.Reverse(runs)
	return runs
}

// issueList is one section of issues.
type issueList struct {
	Title  string
	Issues []shownIssue
}

type shownIssue struct {
	*report.Issue
	Key      string
	Open     bool
	Examples []report.Occurrence
	// Where names the first subject and counts the others, in a report that has several.
	Where string
}

func (p htmlPage) ToFix() issueList { return p.issueList(report.SectionFix) }

func (p htmlPage) NotUrgent() []issueList {
	return []issueList{p.issueList(report.SectionKnown), p.issueList(report.SectionSuppressed), p.issueList(report.SectionAdvice)}
}

func (p htmlPage) issueList(section report.Section) issueList {
	const unfolded, examples = 1, 3
	list := issueList{Title: section.Title()}
	for i, issue := range report.InSection(p.issues, section) {
		list.Issues = append(list.Issues, shownIssue{
			Issue: issue, Key: p.keys[issue], Open: section == report.SectionFix && (i < unfolded || len(p.Servers) == 1),
			Examples: issue.Cases[:min(len(issue.Cases), examples)],
			Where:    phrase.If(len(p.Servers)+p.Summary.Packages > 1, issue.Cases[0].Subject.Name+phrase.Others(issue.Subjects)),
		})
	}
	return list
}

// CostliestFew are the servers whose catalogs the page compares.
func (p htmlPage) CostliestFew() []*report.Subject {
	servers := p.Costliest()
	return servers[:min(len(servers), 2*mostCases)]
}

func (p htmlPage) PositionsNote() string { return report.PositionsNote(p.CostliestFew()) }
