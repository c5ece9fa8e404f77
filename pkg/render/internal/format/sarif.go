package format

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
	"mcplumb/pkg/render/internal/report"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

const (
	mostSARIFResults = 25_000
	ownFingerprint   = "mcplumb/v1"
)

// writeSARIF streams the results, which are most of a large log.
func writeSARIF(w Output, r *report.Report) error {
	alerts, omissions := selectAlerts(r, w.All)
	rules := map[string]*report.Rule{}
	for _, alert := range alerts {
		rules[alert.ID] = cmp.Or(rules[alert.ID], alert.Rule)
	}
	fmt.Fprintf(w, `{"$schema":%q,"version":"2.1.0","runs":[{`+"\n", sarifSchema)
	// These are the defaults, but some readers write them back empty, which the schema forbids.
	w.WriteString(`"language":"en-US","newlineSequences":["\r\n","\n"],` + "\n")
	fmt.Fprintf(w, `"tool":{"driver":{"name":"mcplumb","language":"en-US","version":%s,"rules":[`, jsonText(cli.Version()))
	index, list := map[string]int{}, jsonList{w: w}
	for i, id := range slices.Sorted(maps.Keys(rules)) {
		index[id] = i
		list.add(jsonText(newSARIFRule(rules[id])))
	}
	fmt.Fprintf(w, "]}},\n\"invocations\":[%s],\n\"properties\":%s,\n\"results\":[", jsonText(newSARIFInvocation(r, omissions)), jsonText(newOverview(r)))
	list = jsonList{w: w}
	seen := map[string]int{}
	for _, alert := range alerts {
		result := newSARIFResult(alert, index[alert.ID])
		// GitHub matches results by this fingerprint alone. Its own form is a hash and a count.
		hash := fmt.Sprintf("%.8x", sha256.Sum256([]byte(result.Fingerprints[ownFingerprint])))
		seen[hash]++
		result.Fingerprints["primaryLocationLineHash"] = hash + ":" + strconv.Itoa(seen[hash])
		list.add(jsonText(result))
	}
	w.WriteString("]}]}\n")
	return nil
}

// selectAlerts leaves out what GitHub would get wrong, unless all is set, and says so in notes.
// It would open an alert for a suppressed result, and refuse the whole of a log with too many.
func selectAlerts(r *report.Report, all bool) (alerts []report.Occurrence, omissions []report.Note) {
	for _, s := range r.Subjects() {
		for _, f := range s.Alerts() {
			if f.Suppression != nil && !all {
				omissions = append(omissions, report.Note{Severity: record.SeverityInfo, Text: s.Name + ": " + f.ID + " is " + f.Waiver()})
			} else {
				alerts = append(alerts, report.Occurrence{Finding: &f, Subject: s})
			}
		}
	}
	if all || len(alerts) <= mostSARIFResults {
		return alerts, omissions
	}
	slices.SortStableFunc(alerts, func(a, b report.Occurrence) int {
		return cmp.Or(cmp.Compare(a.Section(), b.Section()), verdict.Weight(b.Severity)-verdict.Weight(a.Severity))
	})
	cut := fmt.Sprintf("The %d least urgent results are left out, since GitHub accepts at most %d; --all keeps them.", len(alerts)-mostSARIFResults, mostSARIFResults)
	return alerts[:mostSARIFResults], append(omissions, report.Note{Severity: record.SeverityWarn, Text: cut})
}

func newSARIFRule(r *report.Rule) sarifRule {
	help := sarifText{
		Text:     plain(cmp.Or(phrase.Join([]string{r.Impact, r.Fix}, " "), r.Title)),
		Markdown: phrase.Join([]string{escapeLineStart(escapeMarkdown(r.Impact)), phrase.If(r.Fix != "", "**Fix:** "+escapeMarkdown(r.Fix))}, "\n\n"),
	}
	described := sarifRule{
		ID: plain(r.ID), Short: sarifText{Text: plain(r.Title)}, Full: sarifText{Text: plain(cmp.Or(r.Impact, r.Title))},
		Help: help, HelpURI: r.Link(),
	}
	described.Default.Level = sarifLevel(r.Severity)
	return described
}

func newSARIFInvocation(r *report.Report, omissions []report.Note) sarifInvocation {
	invocation := sarifInvocation{Successful: r.Fault == nil}
	note := func(severity record.Severity, text string) {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{sarifLevel(severity), sarifMessage(text)})
	}
	for _, n := range append(r.Notes(), omissions...) {
		// An error here would mean that the tool failed, and a failed gate is a result.
		if n.Severity == record.SeverityFail && r.Fault == nil {
			n.Severity = record.SeverityWarn
		}
		note(n.Severity, n.Text)
	}
	for _, text := range r.SkipNotes() {
		note(record.SeverityInfo, text)
	}
	// As results, resolved findings would stay open in viewers that ignore baselineState.
	for _, s := range r.Subjects() {
		for _, f := range s.Resolved {
			note(record.SeverityInfo, "Resolved for "+s.Name+": "+f.ID)
		}
	}
	return invocation
}

func newSARIFResult(alert report.Occurrence, ruleIndex int) sarifResult {
	s, f := alert.Subject, alert.Finding
	var location sarifLocation
	file, line, column := f.Position(s)
	location.Physical.Artifact.URI = artifactURI(file, s.Name)
	location.Physical.Region.Line, location.Physical.Region.Column = max(line, 1), column
	if s.Plan != nil {
		location.Logical = []sarifLogicalLocation{{plain(s.Name), "resource"}}
	}
	result := sarifResult{
		RuleID: plain(f.ID), RuleIndex: ruleIndex, Level: sarifLevel(f.Severity),
		Message:       sarifMessage(alert.Line() + phrase.Labelled(" Fix: ", f.Fix) + phrase.If(f.Fixable, " "+report.CanRepair())),
		Locations:     []sarifLocation{location},
		BaselineState: map[record.Novelty]string{record.NoveltyNew: "new", record.NoveltyKnown: "unchanged"}[f.Baseline],
		Fingerprints:  map[string]string{ownFingerprint: cmp.Or(f.Fingerprint, s.Fingerprint(f.ID, f.Message))},
	}
	if f.Suppression != nil {
		result.Suppressions = []sarifSuppression{{"external", "accepted", plain(f.Waiver())}}
	}
	return result
}

// artifactURI makes up a path for what came from no file, since code scanning
// refuses a result without one.
func artifactURI(file, name string) string {
	if file == "" {
		return "mcplumb/" + strings.ReplaceAll(url.PathEscape(name), "..", "%2E%2E")
	}
	if path.IsAbs(file) {
		return (&url.URL{Scheme: "file", Path: path.Clean(file)}).String()
	}
	return (&url.URL{Path: file}).String()
}

// sarifMessage escapes the brackets with which a plain SARIF message embeds a link.
func sarifMessage(text string) sarifText {
	text = plain(text)
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{Text: text}
}

func sarifLevel(severity record.Severity) string {
	switch severity {
	case record.SeverityFail:
		return "error"
	case record.SeverityWarn:
		return "warning"
	}
	return "note"
}
