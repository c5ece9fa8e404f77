package clients

import (
	"cmp"
	"strconv"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// Limit is one thing that a client refuses or alters.
type Limit struct {
	ID string `json:"id"`
	// Text states the limit.
	Text string `json:"text"`
	// Verdict is what breaking it gives.
	Verdict record.Fit `json:"verdict"`
	Evidence
	check
}

// Evidence is what a limit rests on.
type Evidence struct {
	// Source names a page, a file or a version. OWNER/REPO#N is an issue on GitHub.
	Source string `json:"source"`
	// Date is the month of the source, or that in which an undated one was read.
	Date       string     `json:"date"`
	Confidence confidence `json:"confidence"`
}

type confidence string

const (
	// run is behaviour seen by running the client.
	run        confidence = "run"
	sourceCode confidence = "source"
	// documented is the vendor's own word, at times through another's copy of it.
	documented confidence = "documentation"
	// reported is users' reports of the failure.
	reported confidence = "reports"
	// weak is a lone or outdated report, a third party's table, or no word either way. It never blocks.
	weak confidence = "weak"
)

const (
	blocked  = record.FitBlocked
	degraded = record.FitDegraded
	unknown  = record.FitUnknown
)

// Weak reports whether the evidence is too thin to act on.
func (e Evidence) Weak() bool { return e.Confidence == weak }

// The sources that belong to no one client.
var (
	zuplo        = Evidence{"zuplo.com/learn/mcp/compatibility", "2026-07", weak}
	nothingFound = Evidence{"no statement was found", "2026-08", weak}
)

// check has one of its two tests.
type check struct {
	// server returns a few words on the breach, or nothing.
	server func(*Server) string
	// tool tells whether one tool breaks the limit. Those that do are counted as noun, and described by problem.
	tool          func(*Server, *record.ToolFacts) bool
	noun, problem string
	// fix is a few words on what to change. A limit that blocks an application needs them.
	fix string
	// costly marks a limit that is worth acting on even where it only degrades.
	costly bool
	// Prefixed marks a limit on the name that a client makes of the server's and the tool's.
	Prefixed bool    `json:"-"`
	Reach    RunPart `json:"-"`
	// mostTools is set by a limit on their number.
	mostTools int
}

func (c check) mend(fix string) check {
	c.fix = fix
	return c
}

// RunPart is the part of a client's run that puts a limit or a fault to the test, and so overrules it.
type RunPart int

// What a model's API refuses lies beyond a run, and so does signing in.
const (
	InListing RunPart = iota
	InCalls
	BeyondRun
)

func (c check) within(reach RunPart) check {
	c.Reach = reach
	return c
}

// Breach is a limit that a server breaks.
type Breach struct {
	*Limit
	Reason record.ClientReason
	// Count is how many tools break the limit, and First is the position of the first.
	Count, First int
}

// Breaches holds a server to the client's limits.
func (c *Client) Breaches(s *Server) (breaches []Breach) {
	for i := range c.Limits {
		l := &c.Limits[i]
		b := Breach{Limit: l, Reason: record.ClientReason{Limit: l.ID, Verdict: l.Verdict, Detail: l.Text, Fix: l.fix}}
		b.Reason.Minor = l.Weak() || l.Verdict == degraded && !l.costly
		if l.server != nil {
			b.Reason.Message = l.server(s)
		} else if b.Count, b.First = s.countTools(l.tool); b.Count > 0 {
			b.Reason.Message = text.Plural(b.Count, l.noun) + " " + l.problem
			b.Reason.Tool = cmp.Or(s.probe.Tools[b.First].Name, "index "+strconv.Itoa(b.First))
		}
		if b.Reason.Message != "" {
			breaches = append(breaches, b)
		}
	}
	return breaches
}

// MostTools is how many tools the client takes from all its servers together. It is 0 without a limit, or a client.
func (c *Client) MostTools() int {
	if c != nil {
		for _, l := range c.Limits {
			if l.mostTools > 0 {
				return l.mostTools
			}
		}
	}
	return 0
}
