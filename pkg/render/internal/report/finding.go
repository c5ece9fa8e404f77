package report

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

// Rule is the part of a finding that does not depend on the server.
type Rule struct {
	ID, Title, Impact, Fix, Reference string
	Severity                          record.Severity
}

type Finding struct {
	*Rule
	Message, Evidence, Fingerprint string
	line, column                   int
	Baseline                       record.Novelty
	Suppression                    *record.Suppression
	// cited says that the reasons for a failed gate name the finding's rule.
	cited bool
}

func (p *pool) findings(list []record.Finding) []Finding {
	condensed := make([]Finding, len(list))
	for i, f := range list {
		if f.Severity != record.SeverityWarn && f.Severity != record.SeverityInfo {
			f.Severity = record.SeverityFail
		}
		f.ID = cmp.Or(f.ID, "unknown")
		key := Rule{f.ID, cmp.Or(f.Title, f.ID), f.Impact, f.SuggestedFix, pageURL.FindString(f.Reference), f.Severity}
		condensed[i] = Finding{
			Rule: p.rule(key), Message: cmp.Or(f.Message, key.Title), Evidence: describeEvidence(f.Evidence),
			Fingerprint: f.Fingerprint, line: f.Evidence.Line, column: f.Evidence.Column,
			Baseline: f.Baseline, Suppression: f.Suppression,
		}
	}
	return condensed
}

// pageURL matches a reference that can be nothing but a link to a page.
var pageURL = regexp.MustCompile(`^https://[\w.~:/?=&+,-]+(#[\w.~:/?=&+,-]*)?$`)

func describeEvidence(e record.Evidence) string {
	var parts []string
	add := func(label, value string) {
		if value != "" && value != "0" {
			parts = append(parts, label+value)
		}
	}
	add("", e.Method)
	add("revision ", e.Revision)
	add("HTTP ", strconv.Itoa(e.Status))
	add("media ", string(e.Media))
	add("", string(e.Failure))
	add("code ", strconv.Itoa(e.Code))
	add("", e.Requirement)
	add("at ", e.Pointer)
	add("tool ", e.Tool)
	add("document ", e.Document)
	add("member ", e.Member)
	add("", e.Flag)
	add("position ", strconv.Itoa(e.Position))
	add("count ", strconv.Itoa(e.Count))
	add("line ", strconv.Itoa(e.Line))
	add("column ", strconv.Itoa(e.Column))
	add("output line ", strconv.Itoa(e.OutputLine))
	return strings.Join(parts, ", ")
}

func (f Finding) isCitedBy(reason string) bool { return verdict.Reason(reason).Cites(f.ID, f.Baseline) }

// Blocks reports whether the finding is a failure that nothing waives.
func (f Finding) Blocks() bool { return f.Severity == record.SeverityFail && f.Waiver() == "" }

// Waiver says why the finding does not count against the gate, if it does not.
func (f Finding) Waiver() string {
	switch {
	case f.Suppression != nil && f.Suppression.Expires != "":
		return "suppressed until " + f.Suppression.Expires + ": " + f.Suppression.Reason
	case f.Suppression != nil:
		return "suppressed: " + f.Suppression.Reason
	case f.Baseline == record.NoveltyKnown && !f.cited:
		return "known from the baseline"
	}
	return ""
}

// Disposition is the waiver, or "new" for a finding that the baseline lacks.
func (f Finding) Disposition() string {
	if f.Waiver() == "" && f.Baseline == record.NoveltyNew {
		return "new"
	}
	return f.Waiver()
}
