package report

import (
	"maps"
	"slices"
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
)

// Client is what one client makes of a server.
type Client struct {
	Name record.ClientName
	Fit  record.Fit
	// Reasons holds those that decide the fit.
	Reasons []record.ClientReason
}

// Fits lists the fits from worst to best.
var Fits = []record.Fit{record.FitBlocked, record.FitDegraded, record.FitUnknown, record.FitWorks}

// newClients puts the verdicts in the order of a report, with clients of a later release last.
func newClients(verdicts map[record.ClientName]record.ClientVerdict) []Client {
	var clients []Client
	for _, name := range inReportOrder(verdicts) {
		c := Client{Name: name, Fit: verdicts[name].Verdict}
		if !slices.Contains(Fits, c.Fit) {
			c.Fit = record.FitUnknown
		}
		for _, reason := range verdicts[name].Reasons {
			if reason.Verdict == c.Fit {
				c.Reasons = append(c.Reasons, reason)
			}
		}
		clients = append(clients, c)
	}
	return clients
}

func inReportOrder[Value any](byName map[record.ClientName]Value) []record.ClientName {
	known := record.ClientNames()
	later := slices.DeleteFunc(slices.Sorted(maps.Keys(byName)), func(name record.ClientName) bool { return slices.Contains(known, name) })
	return slices.DeleteFunc(append(known, later...), func(name record.ClientName) bool {
		_, present := byName[name]
		return !present
	})
}

// ClientNames lists the clients for which any server has a verdict.
func (r *Report) ClientNames() []record.ClientName { return inReportOrder(r.Summary.Clients) }

// Why is a few words on the reasons.
func (c Client) Why() string {
	var messages []string
	for _, reason := range c.Reasons {
		messages = append(messages, reason.Message)
	}
	return strings.Join(slices.Compact(messages), ", ")
}

// ClientLine sums the verdicts up, as in "Works in 14 clients; blocked in Cursor (2 names too long)".
func (s *Subject) ClientLine() string { return clientLine(s.Clients, Client.Why) }

// ClientLine gives each client its worst verdict among the servers.
func (r *Report) ClientLine() string {
	if len(r.Servers) == 1 {
		return r.Servers[0].ClientLine()
	}
	var worst []Client
	affected := map[record.ClientName]int{}
	for _, name := range r.ClientNames() {
		tally := r.Summary.Clients[name]
		counts := []int{tally.Blocked, tally.Degraded, tally.Unknown, tally.Works}
		i := slices.IndexFunc(counts, func(n int) bool { return n > 0 })
		worst, affected[name] = append(worst, Client{Name: name, Fit: Fits[i]}), counts[i]
	}
	return clientLine(worst, func(c Client) string { return text.Plural(affected[c.Name], "server") })
}

// mostNamed is how many clients with one verdict for one reason are named, and not just counted.
const mostNamed = 4

func clientLine(clients []Client, why func(Client) string) string {
	var clauses []string
	for _, fit := range []record.Fit{record.FitWorks, record.FitBlocked, record.FitDegraded, record.FitUnknown} {
		matching := slices.DeleteFunc(slices.Clone(clients), func(c Client) bool { return c.Fit != fit })
		if len(matching) == 0 {
			continue
		}
		if fit == record.FitWorks {
			clauses = append(clauses, "works in "+text.Plural(len(matching), "client"))
			continue
		}
		var parts []string
		for reason, group := range groupBy(matching, why) {
			parts = append(parts, clientTitles(group)+phrase.Brackets(reason))
		}
		clauses = append(clauses, string(fit)+" in "+strings.Join(parts, ", "))
	}
	return phrase.Sentence(strings.Join(clauses, "; "))
}

func clientTitles(clients []Client) string {
	if len(clients) > mostNamed {
		return text.Plural(len(clients), "client")
	}
	var titles []string
	for _, c := range clients {
		titles = append(titles, c.Name.Title())
	}
	return phrase.List(titles)
}

// ClientProblem is one reason, with the clients and servers that it holds for.
type ClientProblem struct {
	record.ClientReason
	Clients []record.ClientName
	Servers []*Subject
}

// ClientProblems lists why clients do not simply work with the servers, worst first.
func ClientProblems(servers ...*Subject) []*ClientProblem {
	var problems []*ClientProblem
	index := map[record.ClientReason]*ClientProblem{}
	for _, s := range servers {
		for _, c := range s.Clients {
			for _, reason := range c.Reasons {
				reason.Limit = "" // clients that share a limit each have their own id for it
				problem := index[reason]
				if problem == nil {
					problem = &ClientProblem{ClientReason: reason}
					index[reason], problems = problem, append(problems, problem)
				}
				problem.add(c.Name, s)
			}
		}
	}
	slices.SortStableFunc(problems, func(a, b *ClientProblem) int { return slices.Index(Fits, a.Verdict) - slices.Index(Fits, b.Verdict) })
	return problems
}

func (p *ClientProblem) add(client record.ClientName, server *Subject) {
	if !slices.Contains(p.Clients, client) {
		p.Clients = append(p.Clients, client)
	}
	if len(p.Servers) == 0 || p.Servers[len(p.Servers)-1] != server {
		p.Servers = append(p.Servers, server)
	}
}

// Titles names the clients.
func (p *ClientProblem) Titles() string {
	if len(p.Clients) == len(record.ClientNames()) {
		return "every client"
	}
	var titles []string
	for _, name := range p.Clients {
		titles = append(titles, name.Title())
	}
	return phrase.List(titles)
}

// Explanation gives what was seen, where, and the limit.
func (p *ClientProblem) Explanation() string {
	return phrase.Join([]string{p.Message + phrase.Brackets(phrase.Labelled("first tool: ", p.Tool)), p.Detail}, ". ")
}
