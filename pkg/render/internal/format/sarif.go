package format

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
	"mcplumb/pkg/render/internal/report"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

type sarifText struct {
	Text     string `json:"text"`
	Markdown string `json:"markdown,omitempty"`
}

type sarifRule struct {
	ID      string    `json:"id"`
	Short   sarifText `json:"shortDescription"`
	Full    sarifText `json:"fullDescription"`
	Help    sarifText `json:"help"`
	HelpURI string    `json:"helpUri,omitempty"`
	Default struct {
		Level string `json:"level"`
	} `json:"defaultConfiguration"`
}

type sarifResult struct {
	RuleID        string             `json:"ruleId"`
	RuleIndex     int                `json:"ruleIndex"`
	Level         string             `json:"level"`
	Message       sarifText          `json:"message"`
	Locations     []sarifLocation    `json:"locations"`
	Fingerprints  map[string]string  `json:"partialFingerprints"`
	BaselineState string             `json:"baselineState,omitempty"`
	Suppressions  []sarifSuppression `json:"suppressions,omitempty"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			Line   int `json:"startLine"`
			Column int `json:"startColumn,omitempty"`
		} `json:"region"`
	} `json:"physicalLocation"`
	Logical []sarifLogicalLocation `json:"logicalLocations,omitempty"`
}

type sarifLogicalLocation struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
}

type sarifSuppression struct {
	Kind          string `json:"kind"`
	Status        string `json:"status"`
	Justification string `json:"justification"`
}

type sarifInvocation struct {
	Successful    bool                `json:"executionSuccessful"`
	Notifications []sarifNotification `json:"toolExecutionNotifications"`
}

type sarifNotification struct {
	Level   string    `json:"level"`
	Message sarifText `json:"message"`
}

// writeSARIF streams the results, which are most of a large log.
func writeSARIF(w Output, r *report.Report) error {
	rules := sarifRules(r)
	fmt.Fprintf(w, `{"$schema":%q,"version":"2.1.0","runs":[{`+"\n", sarifSchema)
	// These are the defaults, but some readers write them back empty, which the schema forbids.
	w.WriteString(`"language":"en-US","newlineSequences":["\r\n","\n"],` + "\n")
	fmt.Fprintf(w, `"tool":{"driver":{"name":"mcplumb","language":"en-US","version":%s,"rules":[`, jsonText(cli.Version()))
	index, list := map[string]int{}, jsonList{w: w}
	for i, id := range slices.Sorted(maps.Keys(rules)) {
		index[id] = i
		list.add(jsonText(newSARIFRule(rules[id])))
	}
	fmt.Fprintf(w, "]}},\n\"invocations\":[%s],\n\"properties\":%s,\n\"results\":[", jsonText(newSARIFInvocation(r)), jsonText(newOverview(r)))
	list = jsonList{w: w}
	for _, s := range r.Subjects() {
		for _, f := range s.Alerts() {
			list.add(jsonText(newSARIFResult(s, f, index[f.ID])))
		}
	}
	w.WriteString("]}]}\n")
	return nil
}

func sarifRules(r *report.Report) map[string]*report.Rule {
	rules := map[string]*report.Rule{}
	for _, s := range r.Subjects() {
		for _, f := range s.Alerts() {
			rules[f.ID] = cmp.Or(rules[f.ID], f.Rule)
		}
	}
	return rules
}

func newSARIFRule(r *report.Rule) sarifRule {
	help := sarifText{
		Text:     plain(cmp.Or(phrase.Join([]string{r.Impact, r.Fix}, " "), r.Title)),
		Markdown: phrase.Join([]string{escapeLineStart(escapeMarkdown(r.Impact)), phrase.If(r.Fix != "", "**Fix:** "+escapeMarkdown(r.Fix))}, "\n\n"),
	}
	described := sarifRule{
		ID: plain(r.ID), Short: sarifText{Text: plain(r.Title)}, Full: sarifText{Text: plain(cmp.Or(r.Impact, r.Title))},
		Help: help, HelpURI: r.Reference,
	}
	described.Default.Level = sarifLevel(r.Severity)
	return described
}

func newSARIFInvocation(r *report.Report) sarifInvocation {
	invocation := sarifInvocation{Successful: r.Fault == nil}
	note := func(severity record.Severity, text string) {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{sarifLevel(severity), sarifMessage(text)})
	}
	for _, remark := range r.Notes() {
		// An error here would mean that the tool failed, and a failed gate is a result.
		if remark.Severity == record.SeverityFail && r.Fault == nil {
			remark.Severity = record.SeverityWarn
		}
		note(remark.Severity, remark.Text)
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

func newSARIFResult(s *report.Subject, f report.Finding, ruleIndex int) sarifResult {
	var location sarifLocation
	line, column := f.Position(s)
	location.Physical.Artifact.URI = artifactURI(s)
	location.Physical.Region.Line, location.Physical.Region.Column = max(line, 1), column
	if s.Plan != nil {
		location.Logical = []sarifLogicalLocation{{plain(s.Name), "resource"}}
	}
	result := sarifResult{
		RuleID: plain(f.ID), RuleIndex: ruleIndex, Level: sarifLevel(f.Severity),
		Message:       sarifMessage(s.Name + ": " + f.Message + phrase.If(f.Fix != "", " Fix: "+f.Fix)),
		Locations:     []sarifLocation{location},
		BaselineState: map[record.Novelty]string{record.NoveltyNew: "new", record.NoveltyKnown: "unchanged"}[f.Baseline],
		Fingerprints:  map[string]string{"mcplumb/v1": cmp.Or(f.Fingerprint, s.Fingerprint(f.ID, f.Message))},
	}
	if f.Suppression != nil {
		result.Suppressions = []sarifSuppression{{"external", "accepted", plain(f.Waiver())}}
	}
	return result
}

// artifactURI makes up a path for what came from no file, since code scanning
// refuses a result without one.
func artifactURI(s *report.Subject) string {
	file := s.Source.Path
	if file == "" {
		return "mcplumb/" + strings.ReplaceAll(url.PathEscape(s.Name), "..", "%2E%2E")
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
