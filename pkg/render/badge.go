package render

import (
	"bufio"
	"fmt"
	"net/url"
	"strings"

	"mcplumb/pkg/record"
)

// badge is the endpoint format of shields.io.
type badge struct {
	SchemaVersion int    `json:"schemaVersion"`
	Label         string `json:"label"`
	Message       string `json:"message"`
	Color         string `json:"color"`
}

// badge is green only when nothing is wrong and nothing was left out.
func (r *report) badge() badge {
	outcome, unchecked := r.outcome(), r.summary.Servers.Skipped
	word := strings.ToLower(outcome.word())
	if outcome == outcomePlan {
		word = "not checked"
	}
	b := badge{SchemaVersion: 1, Label: "MCP", Color: "lightgrey", Message: joinSet([]string{
		word,
		ifTrue(r.summary.PlanOnly && outcome != outcomePlanOnly, "plan only"),
		ifTrue(r.end.Partial, "partial"),
		ifTrue(outcome.passed() && unchecked > 0, fmt.Sprintf("%d skipped", unchecked)),
	}, ", ")}
	switch {
	case outcome.tone() == record.StatusFail:
		b.Color = "red"
	case outcome == outcomeWarn:
		b.Color = "yellow"
	case outcome == outcomePass && b.Message != word:
		b.Color = "yellowgreen"
	case outcome == outcomePass:
		b.Color = "brightgreen"
	}
	return b
}

func writeBadgeJSON(w *bufio.Writer, r *report) error {
	_, err := fmt.Fprintf(w, "%s\n", jsonText(r.badge()))
	return err
}

func writeBadgeMarkdown(w *bufio.Writer, r *report) error {
	b := r.badge()
	_, err := fmt.Fprintf(w, "![%s: %s](https://img.shields.io/badge/%s-%s-%s)\n", b.Label, b.Message, b.Label, url.PathEscape(b.Message), b.Color)
	return err
}
