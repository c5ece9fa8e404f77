package render

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

// rule is the part of a finding that does not depend on the server.
type rule struct {
	id, title, impact, fix, reference string
	severity                          record.Severity
}

type finding struct {
	*rule
	message, evidence, fingerprint string
	line, column                   int
	baseline                       record.Novelty
	suppression                    *record.Suppression
	// cited says that the reasons for a failed gate name the finding's rule.
	cited bool
}

func (p *pool) findings(list []record.Finding) []finding {
	condensed := make([]finding, len(list))
	for i, f := range list {
		if f.Severity != record.SeverityWarn && f.Severity != record.SeverityInfo {
			f.Severity = record.SeverityFail
		}
		f.ID = cmp.Or(f.ID, "unknown")
		key := rule{f.ID, cmp.Or(f.Title, f.ID), f.Impact, f.SuggestedFix, webLink(f.Reference), f.Severity}
		condensed[i] = finding{
			rule: p.rule(key), message: cmp.Or(f.Message, key.title), evidence: describeEvidence(f.Evidence),
			fingerprint: f.Fingerprint, line: f.Evidence.Line, column: f.Evidence.Column,
			baseline: f.Baseline, suppression: f.Suppression,
		}
		p.shareFinding(&condensed[i])
	}
	return condensed
}

// webLink drops a reference that could be anything but a link to a page.
func webLink(url string) string {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~:/?#=&+,"
	rest, secure := strings.CutPrefix(url, "https://")
	if !secure || rest == "" || strings.Trim(rest, allowed) != "" || strings.Count(rest, "#") > 1 {
		return ""
	}
	return url
}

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

func (f finding) isCitedBy(reason string) bool { return verdict.Cites(reason, f.id, f.baseline) }

// blocks reports whether the finding is a failure that nothing waives.
func (f finding) blocks() bool { return f.severity == record.SeverityFail && f.waiver() == "" }

// waiver says why the finding does not count against the gate, if it does not.
func (f finding) waiver() string {
	switch {
	case f.suppression != nil && f.suppression.Expires != "":
		return "suppressed until " + f.suppression.Expires + ": " + f.suppression.Reason
	case f.suppression != nil:
		return "suppressed: " + f.suppression.Reason
	case f.baseline == record.NoveltyKnown && !f.cited:
		return "known from the baseline"
	}
	return ""
}

// standing is the waiver, or "new" for a finding that the baseline lacks.
func (f finding) standing() string {
	if f.waiver() == "" && f.baseline == record.NoveltyNew {
		return "new"
	}
	return f.waiver()
}

// shelf is the part of a report where a finding belongs, most urgent first.
type shelf int

const (
	shelfFix shelf = iota
	shelfKnown
	shelfSuppressed
	shelfAdvice
)

func (s shelf) title() string {
	return [...]string{"Fix first", "Known from the baseline", "Suppressed", "Advice"}[s]
}

func (f finding) shelf() shelf {
	switch {
	case f.suppression != nil:
		return shelfSuppressed
	case f.severity == record.SeverityInfo && !f.cited:
		return shelfAdvice
	case f.waiver() != "":
		return shelfKnown
	}
	return shelfFix
}

// issue is one fault with one fix, and everywhere that it was found.
type issue struct {
	*rule
	shelf shelf
	cases []occurrence
	// subjects counts the servers and files among the cases.
	subjects int
}

type occurrence struct {
	*finding
	of *subject
}

// issues groups the findings: the most severe first, then the most widespread.
func (r *report) issues() []*issue {
	type key struct {
		*rule
		shelf
	}
	var issues []*issue
	index := map[key]*issue{}
	for _, s := range r.subjects() {
		for i := range s.findings {
			f := &s.findings[i]
			k := key{f.rule, f.shelf()}
			group := index[k]
			if group == nil {
				group = &issue{rule: k.rule, shelf: k.shelf}
				index[k], issues = group, append(issues, group)
			}
			if group.subjects == 0 || group.cases[len(group.cases)-1].of != s {
				group.subjects++
			}
			group.cases = append(group.cases, occurrence{f, s})
		}
	}
	slices.SortStableFunc(issues, func(a, b *issue) int {
		return cmp.Or(cmp.Compare(a.shelf, b.shelf), verdict.Weight(b.severity)-verdict.Weight(a.severity), b.subjects-a.subjects)
	})
	return issues
}

func onShelf(issues []*issue, wanted shelf) []*issue {
	return slices.DeleteFunc(slices.Clone(issues), func(i *issue) bool { return i.shelf != wanted })
}
