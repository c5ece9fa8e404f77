package report

import (
	"maps"
	"slices"
	"strings"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
)

// Client is what one client makes of a server.
type Client struct {
	Name  record.ClientName
	Fit   record.Fit
	Basis record.Basis
	// Required says that the user named the client.
	Required bool
	// AtSignIn says that nothing stands in the client's way as far as the sign-in, where the run stopped.
	AtSignIn bool
	// Reasons holds those that decide the fit.
	Reasons []record.ClientReason
}

// Fits lists the fits from worst to best.
var Fits = []record.Fit{record.FitBlocked, record.FitDegraded, record.FitUnknown, record.FitWorks}

// newClients puts the verdicts in the order of a report, with clients of a later release last.
func newClients(verdicts map[record.ClientName]record.ClientVerdict) []Client {
	var all []Client
	for _, name := range inReportOrder(verdicts) {
		c := Client{Name: name, Fit: verdicts[name].Verdict, Basis: verdicts[name].Basis, Required: verdicts[name].Required}
		if !slices.Contains(Fits, c.Fit) {
			c.Fit = record.FitUnknown
		}
		for _, reason := range verdicts[name].Reasons {
			if reason.Verdict == c.Fit {
				c.Reasons = append(c.Reasons, reason)
			}
		}
		c.AtSignIn = len(c.Reasons) == 1 && c.Reasons[0].Message == clients.BehindSignIn && !slices.ContainsFunc(verdicts[name].Reasons, func(r record.ClientReason) bool {
			return r.Message != clients.BehindSignIn && !r.Minor
		})
		all = append(all, c)
	}
	return all
}

func inReportOrder[Value any](byName map[record.ClientName]Value) []record.ClientName {
	known := clients.Names()
	later := slices.DeleteFunc(slices.Sorted(maps.Keys(byName)), func(name record.ClientName) bool { return slices.Contains(known, name) })
	return slices.DeleteFunc(append(known, later...), func(name record.ClientName) bool {
		_, present := byName[name]
		return !present
	})
}

// JudgedClients lists the clients for which any server has a verdict.
func (r *Report) JudgedClients() (judged []Client) {
	for _, name := range inReportOrder(r.Summary.Clients) {
		judged = append(judged, Client{Name: name})
	}
	return judged
}

// Title is the name that people know the client by.
func (c Client) Title() string { return clients.Named(c.Name).Title }

// Why is a few words on the reasons.
func (c Client) Why() string {
	var messages []string
	for _, reason := range c.Reasons {
		messages = append(messages, reason.Message)
	}
	return strings.Join(slices.Compact(messages), ", ")
}

// whyAndFix also says what to change, where no finding does.
func (c Client) whyAndFix() string {
	var parts []string
	for _, reason := range c.Reasons {
		parts = append(parts, reason.Message+phrase.Labelled(": ", cli.AsTyped(reason.Fix)))
	}
	return strings.Join(slices.Compact(parts), ", ")
}

// Bounds that keep the line about clients short.
const (
	// mostNamed is how many clients a clause names. More are counted.
	mostNamed = 5
	// mostMinorClauses is how many reasons are given for a verdict other than blocked.
	mostMinorClauses = 2
)

// SeveralReasons stands in a ClientLine for those that it leaves out.
const SeveralReasons = "several reasons"

// ClientLine says what is worth acting on, as in "Works in 9 applications; blocked in Cursor
// (2 names too long: use a shorter name)". It is empty for a server that was not checked.
func (s *Subject) ClientLine() string { return s.withWidgets(s.applicationLine()) }

func (s *Subject) applicationLine() string {
	var shown []Client
	noun := "application"
	for _, c := range s.Clients {
		switch isApplication := clients.Named(c.Name).Kind == clients.Application; {
		case c.Required && !isApplication:
			noun = "client"
		case c.Required:
		case !isApplication:
			continue
		case !slices.ContainsFunc(c.Reasons, isMinor):
		default:
			c.Reasons = slices.DeleteFunc(slices.Clone(c.Reasons), isMinor)
			if len(c.Reasons) == 0 && c.Fit != record.FitDegraded {
				continue
			} else if len(c.Reasons) == 0 {
				c.Fit = record.FitWorks
			}
		}
		// A finding, which has no Detail, is what to mend first.
		if i := slices.IndexFunc(c.Reasons, func(r record.ClientReason) bool { return r.Limit != "" && r.Detail == "" }); i >= 0 {
			c.Reasons = c.Reasons[i : i+1]
		}
		shown = append(shown, c)
	}
	return s.clientLine(shown, noun)
}

func isMinor(reason record.ClientReason) bool { return reason.Minor }

// FullClientLine also covers model APIs, SDKs and minor reasons.
func (s *Subject) FullClientLine() string { return s.withWidgets(s.clientLine(s.Clients, "client")) }

func (s *Subject) clientLine(shown []Client, noun string) string {
	if s.WhyUnchecked() != "" {
		return ""
	}
	var clauses []string
	others := slices.DeleteFunc(slices.Clone(shown), func(c Client) bool { return c.AtSignIn })
	if n := len(shown) - len(others); n > 0 {
		clauses = append(clauses, "sign-in looks right for "+text.Plural(n, "client")+"; tools not seen")
	}
	byFit := maps.Collect(groupBy(others, func(c Client) record.Fit { return c.Fit }))
	if working := len(byFit[record.FitWorks]); working > 0 {
		clauses = append(clauses, "works in "+text.Plural(working, noun))
	}
	for _, fit := range []record.Fit{record.FitBlocked, record.FitDegraded, record.FitUnknown} {
		clauses = append(clauses, fitClauses(fit, byFit[fit], noun)...)
	}
	return phrase.Sentence(strings.Join(clauses, "; "))
}

// fitClauses words the clients that have one verdict, with a clause for each reason.
func fitClauses(fit record.Fit, clients []Client, noun string) []string {
	var clauses []string
	for why, group := range groupBy(clients, Client.whyAndFix) {
		clauses = append(clauses, string(fit)+" in "+nameOrCount(group, noun)+phrase.Brackets(why))
	}
	if fit != record.FitBlocked && len(clauses) > mostMinorClauses {
		return []string{string(fit) + " in " + nameOrCount(clients, noun) + phrase.Brackets(SeveralReasons)}
	}
	return clauses
}

func nameOrCount(clients []Client, noun string) string {
	if len(clients) > mostNamed {
		return text.Plural(len(clients), noun)
	}
	var titles []string
	for _, c := range clients {
		titles = append(titles, c.Title())
	}
	return phrase.List(titles)
}

// ClientGroup is the servers that share one ClientLine.
type ClientGroup struct {
	Line    string
	Servers []*Subject
}

// ClientGroups has the largest group first.
func (r *Report) ClientGroups() []ClientGroup {
	var groups []ClientGroup
	for line, servers := range groupBy(r.Servers, (*Subject).ClientLine) {
		if line != "" {
			groups = append(groups, ClientGroup{line, servers})
		}
	}
	slices.SortStableFunc(groups, func(a, b ClientGroup) int { return len(b.Servers) - len(a.Servers) })
	return groups
}

// ClientProblem is one reason, with the clients that it holds for.
type ClientProblem struct {
	record.ClientReason
	Clients []record.ClientName
}

// ClientProblems lists why clients do not simply work with the server, worst first.
func (s *Subject) ClientProblems() []*ClientProblem {
	var problems []*ClientProblem
	index := map[record.ClientReason]*ClientProblem{}
	for _, c := range s.Clients {
		for _, reason := range c.Reasons {
			reason.Limit = "" // clients that share a limit each have their own id for it
			problem := index[reason]
			if problem == nil {
				problem = &ClientProblem{ClientReason: reason}
				index[reason], problems = problem, append(problems, problem)
			}
			if !slices.Contains(problem.Clients, c.Name) {
				problem.Clients = append(problem.Clients, c.Name)
			}
		}
	}
	slices.SortStableFunc(problems, func(a, b *ClientProblem) int { return slices.Index(Fits, a.Verdict) - slices.Index(Fits, b.Verdict) })
	return problems
}

// Titles names the clients.
func (p *ClientProblem) Titles() string {
	if len(p.Clients) == len(clients.Names()) {
		return "every client"
	}
	var titles []string
	for _, name := range p.Clients {
		titles = append(titles, clients.Named(name).Title)
	}
	return phrase.List(titles)
}

// Explanation gives what was seen, where, and the limit.
func (p *ClientProblem) Explanation() string {
	tool := phrase.Labelled("first tool: ", p.Tool) + phrase.If(strings.HasPrefix(p.Tool, positionPrefix), "; "+NamesHint)
	return phrase.Join([]string{p.Message + phrase.Brackets(tool), p.Detail}, ". ")
}
