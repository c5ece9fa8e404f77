package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// Setup is the servers that plan --installed found for one client, and its files that cannot be read.
type Setup struct {
	Title    string
	Subjects []*Subject
}

// Loading is what a server's own client does with it.
type Loading string

// The answers. A server that fails is loaded, and does not work.
const (
	Loads     Loading = "loads"
	Fails     Loading = "fails"
	NotLoaded Loading = "not loaded"
)

// Setups has one for each client, in the order of their titles.
func (r *Report) Setups() (setups []Setup) {
	found := slices.DeleteFunc(slices.Concat(r.Sources, r.Servers), func(s *Subject) bool {
		return s.Source.Origin == "" || s.Plan == nil && s.unreadable() == "" || s.Plan != nil && s.Plan.SkipReason == record.SkipAdjusts && s.Source.Stopped == ""
	})
	slices.SortStableFunc(found, func(a, b *Subject) int {
		return cmp.Or(strings.Compare(strings.ToLower(a.ownerTitle()), strings.ToLower(b.ownerTitle())), strings.Compare(a.Name, b.Name))
	})
	for title, subjects := range groupBy(found, (*Subject).ownerTitle) {
		setups = append(setups, Setup{title, subjects})
	}
	return setups
}

func (s *Subject) ownerTitle() string {
	if c := clients.ConfigNamed(s.Source.Client); c != nil && c.Client != nil {
		return c.Client.Title
	}
	return "Another client"
}

// unreadable says why no server could be taken from a file.
func (s *Subject) unreadable() string {
	for _, p := range s.Problems {
		if p.Kind == record.ProblemSyntax {
			return fmt.Sprintf("line %d: %s", p.Line, p.Detail)
		} else if p.Kind == record.ProblemShape {
			return p.Detail
		}
	}
	return ""
}

// Heading counts the servers that the client loads.
func (s Setup) Heading() string {
	servers := count(s.Subjects, func(s *Subject) bool { return s.Plan != nil })
	loaded := count(s.Subjects, func(s *Subject) bool { return s.Plan != nil && s.Source.Stopped == "" })
	if servers == 0 {
		return s.Title + " loads no server"
	}
	return fmt.Sprintf("%s loads %d of %s", s.Title, loaded, text.Plural(servers, "server"))
}

// Loading gives the answer for one server, and a reason or a doubt.
func (s *Subject) Loading() (Loading, string) {
	if reason := cmp.Or(s.Source.Stopped, s.unreadable()); reason != "" {
		return NotLoaded, reason
	}
	owner := clients.Owner(s.Source.Client)
	if i := slices.IndexFunc(s.Clients, func(c Client) bool { return owner != nil && c.Name == owner.Name && c.Fit == record.FitBlocked }); i >= 0 {
		return Fails, s.whyBlocked(s.Clients[i])
	}
	for _, p := range s.Plan.Problems {
		if p.Certain && !s.contacted || p.Kind == record.ProblemShellPath || p.Kind == record.ProblemPathRelative {
			return Loads, "but " + p.Detail
		}
	}
	switch {
	case s.Status == record.StatusFail && s.Visited && !s.contacted:
		return Loads, "but it was not tried; see below"
	case s.Status == record.StatusFail:
		return Loads, "but it has a failure; see below"
	case s.Source.Origin == record.OriginPlugin:
		return Loads, "if its plugin is switched on"
	}
	return Loads, ""
}

// whyBlocked prefers what was seen on this server to the title of its rule.
func (s *Subject) whyBlocked(c Client) string {
	for _, f := range s.Findings {
		if slices.ContainsFunc(c.Reasons, func(r record.ClientReason) bool { return r.Limit == f.ID }) {
			return f.Message
		}
	}
	return c.Why()
}
