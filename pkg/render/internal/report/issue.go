package report

import (
	"cmp"
	"slices"

	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

// Section is the part of a report where a finding belongs, most urgent first.
type Section int

const (
	SectionFix Section = iota
	SectionKnown
	SectionSuppressed
	SectionAdvice
)

func (s Section) Title() string {
	return [...]string{"Fix first", "Known from the baseline", "Suppressed", "Advice"}[s]
}

func (f Finding) Section() Section {
	switch {
	case f.Suppression != nil:
		return SectionSuppressed
	case f.Severity == record.SeverityInfo && !f.cited:
		return SectionAdvice
	case f.Waiver() != "":
		return SectionKnown
	}
	return SectionFix
}

// Issue is one fault with one fix, and everywhere that it was found.
type Issue struct {
	*Rule
	section Section
	Cases   []Occurrence
	// Subjects counts the servers and files among the cases.
	Subjects int
}

type Occurrence struct {
	*Finding
	Subject *Subject
}

// Issues groups the findings: the most severe first, then the most widespread.
func (r *Report) Issues() []*Issue {
	type key struct {
		*Rule
		Section
	}
	var issues []*Issue
	index := map[key]*Issue{}
	for _, s := range r.Subjects() {
		for i := range s.Findings {
			f := &s.Findings[i]
			k := key{f.Rule, f.Section()}
			group := index[k]
			if group == nil {
				group = &Issue{Rule: k.Rule, section: k.Section}
				index[k], issues = group, append(issues, group)
			}
			if group.Subjects == 0 || group.Cases[len(group.Cases)-1].Subject != s {
				group.Subjects++
			}
			group.Cases = append(group.Cases, Occurrence{f, s})
		}
	}
	slices.SortStableFunc(issues, func(a, b *Issue) int {
		return cmp.Or(cmp.Compare(a.section, b.section), verdict.Weight(b.Severity)-verdict.Weight(a.Severity), b.Subjects-a.Subjects)
	})
	return issues
}

func InSection(issues []*Issue, wanted Section) []*Issue {
	return slices.DeleteFunc(slices.Clone(issues), func(i *Issue) bool { return i.section != wanted })
}
