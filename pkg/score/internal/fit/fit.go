// Package fit gives the verdict of each known client on a server.
package fit

import (
	"slices"
	"sync"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/rules"
)

// Verdicts holds one for every client. Servers may share it, so it must not be changed.
type Verdicts = map[record.ClientName]record.ClientVerdict

var (
	everyClient = clients.Names()
	allWork     = sync.OnceValue(func() Verdicts { return verdicts(nil) })
)

const (
	blocked                                 = record.FitBlocked
	degraded                                = record.FitDegraded
	unknown                                 = record.FitUnknown
	ts1, ts2, python, goSDK, gemini, vscode = clients.TypeScript, clients.TypeScript2, clients.Python, clients.Go, clients.Gemini, clients.VSCode
)

func in(names ...record.ClientName) []record.ClientName { return names }

// objection is a reason that some clients share.
type objection struct {
	record.ClientReason
	clients []record.ClientName
}

// Judge gives the verdicts on an enabled server, and the findings that hold it to its config's own client.
func Judge(s *record.Server, judged rules.Verdict) (Verdicts, []record.Finding) {
	facts := clients.Read(s)
	objections := faultObjections(s.Probe, judged)
	var findings []record.Finding
	for _, c := range clients.Judged() {
		for _, b := range c.Breaches(facts) {
			objections = append(objections, objection{b.Reason, in(c.Name)})
			if c == facts.Owner() {
				findings = append(findings, ownFindings(s, c, b, judged.Findings)...)
			}
		}
	}
	if lacking := facts.Missing(); lacking != "" {
		objections = append(objections, objection{record.ClientReason{Verdict: unknown, Message: lacking}, everyClient})
	}
	if len(objections) == 0 {
		return allWork(), nil
	}
	return verdicts(objections), findings
}

// worstFirst puts unknown before degraded, since what is not known may block.
var worstFirst = []record.Fit{blocked, unknown, degraded}

func verdicts(objections []objection) Verdicts {
	slices.SortStableFunc(objections, func(a, b objection) int {
		return slices.Index(worstFirst, a.Verdict) - slices.Index(worstFirst, b.Verdict)
	})
	all := make(Verdicts, len(everyClient))
	for _, name := range everyClient {
		v := record.ClientVerdict{Verdict: record.FitWorks}
		for _, o := range objections {
			// Once a client is blocked, what is unknown no longer matters.
			if !slices.Contains(o.clients, name) || v.Verdict == blocked && o.Verdict == unknown {
				continue
			}
			v.Reasons = append(v.Reasons, o.ClientReason)
			v.Verdict = v.Reasons[0].Verdict
		}
		all[name] = v
	}
	return all
}
