package report

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

// Rule is the part of a finding that does not depend on the server.
type Rule struct {
	ID, Title, Impact, Fix, reference string
	Severity                          record.Severity
}

// Finding is one fault of one subject.
type Finding struct {
	*Details
	Fingerprint string
	// cited says that the reasons for a failed gate name the finding's rule.
	cited bool
}

// Details is all of a finding that the servers of a fleet tend to share.
type Details struct {
	*Rule
	Message, Evidence string
	Baseline          record.Novelty
	Suppression       *record.Suppression
	// Fixable says that plan fix repairs the fault.
	Fixable bool

	// File is set when the fault lies in another file of a package than its manifest.
	File string

	pointer      string
	line, column int
	aboutCatalog bool
}

func (r *reader) findings(list []record.Finding) []Finding {
	findings := make([]Finding, len(list))
	for i, f := range list {
		if f.Severity != record.SeverityWarn && f.Severity != record.SeverityInfo {
			f.Severity = record.SeverityFail
		}
		f.ID = cmp.Or(f.ID, "unknown")
		rule := pointerTo(r.pool, Rule{f.ID, cmp.Or(f.Title, f.ID), f.Impact, cli.AsTyped(f.SuggestedFix), f.Reference, f.Severity})
		findings[i].Details = pointerTo(r.pool, Details{
			Rule: rule, Message: cmp.Or(cli.AsTyped(f.Message), rule.Title), Evidence: describeEvidence(f.Evidence),
			Baseline: f.Baseline, Suppression: intern(r.pool, f.Suppression), Fixable: f.Fixable,
			File: f.Evidence.File, pointer: f.Evidence.Pointer, line: f.Evidence.Line, column: f.Evidence.Column,
			aboutCatalog: isAboutCatalog(f),
		})
		if !r.brief {
			findings[i].Fingerprint = f.Fingerprint
		}
	}
	return findings
}

// Position is the file and place that the finding points at. Zero is unknown.
func (f Finding) Position(of *Subject) (file string, line, column int) {
	if f.File != "" || f.line > 0 {
		return cmp.Or(f.File, of.Source.Path), max(f.line, 0), max(f.column, 0)
	}
	return of.Source.Path, max(of.Source.Line, 0), 0
}

// Link is the rule's reference, unless that could be anything but a link to a page.
func (r *Rule) Link() string { return pageURL.FindString(r.reference) }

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
	add("package ", e.Package)
	add("advisory ", e.Advisory)
	add("", e.Flag)
	add("position ", strconv.Itoa(e.Position))
	add("count ", strconv.Itoa(e.Count))
	add("line ", strconv.Itoa(e.Line))
	add("column ", strconv.Itoa(e.Column))
	add("output line ", strconv.Itoa(e.OutputLine))
	return strings.Join(parts, ", ")
}

func (f Finding) isCitedBy(reason verdict.Reason) bool {
	return reason.Rule == f.ID && reason.Baseline == f.Baseline
}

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

// Disposition is the waiver, or else how the finding stands to a baseline.
func (f Finding) Disposition() string {
	return cmp.Or(f.Waiver(), map[record.Novelty]string{record.NoveltyNew: "new", record.NoveltyKnown: "as in the baseline"}[f.Baseline])
}
