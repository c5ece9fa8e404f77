package format

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
	"mcplumb/pkg/render/internal/report"
)

// badge is the endpoint format of shields.io.
type badge struct {
	SchemaVersion int    `json:"schemaVersion"`
	Label         string `json:"label"`
	Message       string `json:"message"`
	Color         string `json:"color"`
}

// newBadge is green only when nothing is wrong and nothing was left out.
func newBadge(r *report.Report) badge {
	outcome, unchecked := r.Outcome(), r.Summary.Servers.Skipped
	word := strings.ToLower(outcome.Word())
	if outcome == report.OutcomePlan {
		word = "not checked"
	}
	var gaps []string
	for _, gap := range r.Gaps() {
		gaps = append(gaps, report.GapName(gap.Kind))
	}
	b := badge{SchemaVersion: 1, Label: "MCP", Color: "lightgrey", Message: phrase.Join([]string{
		word,
		phrase.If(r.PlanOnly() && outcome != report.OutcomePlanOnly, "plan only"),
		phrase.If(r.End.Partial, "partial"),
		phrase.If(outcome.Passed() && unchecked > 0, fmt.Sprintf("%d skipped", unchecked)),
		phrase.If(outcome.Passed() && len(gaps) > 0, phrase.List(gaps)+" not checked"),
	}, ", ")}
	switch {
	case outcome.Tone() == record.StatusFail:
		b.Color = "red"
	case outcome == report.OutcomeWarn:
		b.Color = "yellow"
	case outcome == report.OutcomePass && b.Message != word:
		b.Color = "yellowgreen"
	case outcome == report.OutcomePass:
		b.Color = "brightgreen"
	}
	return b
}

func writeBadgeJSON(w Output, r *report.Report) error { return json.NewEncoder(w).Encode(newBadge(r)) }

func writeBadgeMarkdown(w Output, r *report.Report) error {
	b := newBadge(r)
	segment := url.PathEscape(strings.ReplaceAll(b.Message, "-", "--")) // a single dash would end the message
	_, err := fmt.Fprintf(w, "![%s: %s](https://img.shields.io/badge/%s-%s-%s)\n", b.Label, b.Message, b.Label, segment, b.Color)
	return err
}
