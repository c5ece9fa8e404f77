package render

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/record"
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
func writeSARIF(w *bufio.Writer, r *report) error {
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
	fmt.Fprintf(w, "]}},\n\"invocations\":[%s],\n\"properties\":%s,\n\"results\":[", jsonText(newSARIFInvocation(r)), jsonText(r.overview()))
	list = jsonList{w: w}
	for _, s := range r.subjects() {
		for _, f := range s.alerts() {
			list.add(jsonText(newSARIFResult(s, f, index[f.id])))
		}
	}
	w.WriteString("]}]}\n")
	return nil
}

func sarifRules(r *report) map[string]*rule {
	rules := map[string]*rule{}
	for _, s := range r.subjects() {
		for _, f := range s.alerts() {
			rules[f.id] = cmp.Or(rules[f.id], f.rule)
		}
	}
	return rules
}

func newSARIFRule(r *rule) sarifRule {
	help := sarifText{
		Text:     plain(cmp.Or(joinSet([]string{r.impact, r.fix}, " "), r.title)),
		Markdown: joinSet([]string{opening(escapeMarkdown(r.impact)), ifTrue(r.fix != "", "**Fix:** "+escapeMarkdown(r.fix))}, "\n\n"),
	}
	described := sarifRule{
		ID: plain(r.id), Short: sarifText{Text: plain(r.title)}, Full: sarifText{Text: plain(cmp.Or(r.impact, r.title))},
		Help: help, HelpURI: r.reference,
	}
	described.Default.Level = sarifLevel(r.severity)
	return described
}

func newSARIFInvocation(r *report) sarifInvocation {
	invocation := sarifInvocation{Successful: r.fault == nil}
	note := func(severity record.Severity, text string) {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{sarifLevel(severity), sarifMessage(text)})
	}
	for _, remark := range r.remarks() {
		// An error here would mean that the tool failed, and a failed gate is a result.
		if remark.severity == record.SeverityFail && r.fault == nil {
			remark.severity = record.SeverityWarn
		}
		note(remark.severity, remark.text)
	}
	for _, text := range r.skips() {
		note(record.SeverityInfo, text)
	}
	// As results, resolved findings would stay open in viewers that ignore baselineState.
	for _, s := range r.subjects() {
		for _, f := range s.resolved {
			note(record.SeverityInfo, "Resolved for "+s.name+": "+f.id)
		}
	}
	return invocation
}

func newSARIFResult(s *subject, f finding, ruleIndex int) sarifResult {
	var location sarifLocation
	line, column := f.position(s)
	location.Physical.Artifact.URI = artifactURI(s)
	location.Physical.Region.Line, location.Physical.Region.Column = max(line, 1), column
	if s.plan != nil {
		location.Logical = []sarifLogicalLocation{{plain(s.name), "resource"}}
	}
	result := sarifResult{
		RuleID: plain(f.id), RuleIndex: ruleIndex, Level: sarifLevel(f.severity),
		Message:      sarifMessage(s.name + ": " + f.message + ifTrue(f.fix != "", " Fix: "+f.fix)),
		Locations:    []sarifLocation{location},
		Fingerprints: map[string]string{"mcplumb/v1": cmp.Or(f.fingerprint, s.fingerprint(f.id, f.message))},
	}
	switch f.baseline {
	case record.NoveltyNew:
		result.BaselineState = "new"
	case record.NoveltyKnown:
		result.BaselineState = "unchanged"
	}
	if f.suppression != nil {
		result.Suppressions = []sarifSuppression{{"external", "accepted", plain(f.waiver())}}
	}
	return result
}

// artifactURI makes up a path for what came from no file, since code scanning
// refuses a result without one.
func artifactURI(s *subject) string {
	file := s.source.Path
	if file == "" {
		return "mcplumb/" + strings.ReplaceAll(url.PathEscape(s.name), "..", "%2E%2E")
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
