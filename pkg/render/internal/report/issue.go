package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/clients"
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
	// Lasting says that the baseline had the fault, and that it fails the gate all the same.
	Lasting bool
	// blocks counts the pairs of a server and a client that the fault blocks, and blocked has those clients.
	blocks  int
	blocked []Client
}

type Occurrence struct {
	*Finding
	Subject *Subject
}

// Issues groups the findings: the new before the lasting, then by severity, by how much they block, and by how widespread they are.
func (r *Report) Issues() []*Issue {
	type key struct {
		*Rule
		Section
		lasting bool
	}
	var issues []*Issue
	index := map[key]*Issue{}
	for _, s := range r.Subjects() {
		for i := range s.Findings {
			f := &s.Findings[i]
			k := key{f.Rule, f.Section(), f.Section() == SectionFix && f.Baseline == record.NoveltyKnown}
			group := index[k]
			if group == nil {
				group = &Issue{Rule: k.Rule, section: k.Section, Lasting: k.lasting}
				index[k], issues = group, append(issues, group)
			}
			if group.Subjects == 0 || group.Cases[len(group.Cases)-1].Subject != s {
				group.Subjects++
				group.addBlocked(s)
			}
			group.Cases = append(group.Cases, Occurrence{f, s})
		}
	}
	slices.SortStableFunc(issues, func(a, b *Issue) int {
		return cmp.Or(a.rank()-b.rank(), verdict.Weight(b.Severity)-verdict.Weight(a.Severity), b.blocks-a.blocks, b.Subjects-a.Subjects)
	})
	return issues
}

func (i *Issue) rank() int {
	if i.Lasting {
		return 2*int(i.section) + 1
	}
	return 2 * int(i.section)
}

// addBlocked counts the clients that the issue's rule blocks. Of several findings of one rule, that is the gravest one's doing.
func (i *Issue) addBlocked(s *Subject) {
	if slices.ContainsFunc(s.Findings, func(f Finding) bool { return f.ID == i.ID && verdict.Weight(f.Severity) > verdict.Weight(i.Severity) }) {
		return
	}
	for _, c := range s.Clients {
		if c.Fit != record.FitBlocked || !slices.ContainsFunc(c.Reasons, func(r record.ClientReason) bool { return r.Limit == i.ID }) {
			continue
		}
		i.blocks++
		if !slices.ContainsFunc(i.blocked, func(other Client) bool { return other.Name == c.Name }) {
			i.blocked = append(i.blocked, c)
		}
	}
}

// Blocked names or counts the clients that the fault blocks. It is empty when there is none.
func (i *Issue) Blocked() string {
	if len(i.blocked) == len(clients.Names()) {
		return "every client"
	}
	return nameOrCount(i.blocked, "client")
}

func InSection(issues []*Issue, wanted Section) []*Issue {
	return slices.DeleteFunc(slices.Clone(issues), func(i *Issue) bool { return i.section != wanted })
}

// Place is the file and line of the fault, or empty for a server that came from no file.
func (o Occurrence) Place() string {
	file, line, _ := o.Position(o.Subject)
	return place(file, line)
}

// Text is the message without the place, with which that of a package's file begins.
func (o Occurrence) Text() string { return strings.TrimPrefix(o.Message, o.Place()+": ") }

// Line is the message, after the server or else the file that it is about.
func (o Occurrence) Line() string {
	if o.Subject.Plan != nil || o.Place() == "" {
		return o.Subject.Name + ": " + o.Message
	}
	return o.Place() + ": " + o.Text()
}

// Repair says whether plan fix repairs the issue. It is empty when it repairs no case.
func (i *Issue) Repair() string {
	switch fixable := count(i.Cases, func(o Occurrence) bool { return o.Fixable }); fixable {
	case 0:
		return ""
	case len(i.Cases):
		return CanRepair()
	default:
		return fmt.Sprintf(cli.AsTyped("plan fix can repair %d of these %d."), fixable, len(i.Cases))
	}
}

// CanRepair is said of a finding that is Fixable.
func CanRepair() string { return cli.AsTyped("plan fix can repair this.") }
