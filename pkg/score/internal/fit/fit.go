// Package fit gives the verdict of each known client on a server, from what
// the findings do to that client and from its own limits.
package fit

import (
	"slices"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/rules"
)

// Verdicts holds one for every client.
type Verdicts = map[record.ClientName]record.ClientVerdict

const (
	blocked  = record.FitBlocked
	degraded = record.FitDegraded
	unknown  = record.FitUnknown
)

// Judge gives the verdicts on an enabled server, and the findings that hold it to its config's own client.
// It reads the catalog's own findings, so a policy changes no verdict.
func Judge(s *record.Server, judged rules.Verdict) (Verdicts, []record.Finding) {
	facts := clients.Read(s)
	owner, lacking := facts.Owner(), facts.Missing()
	all := make(Verdicts, len(clients.Judged()))
	var findings []record.Finding
	for _, c := range clients.Judged() {
		var reasons []record.ClientReason
		for _, b := range c.Breaches(facts) {
			if c == owner {
				own := ownFindings(s, c, b, judged.Findings)
				findings, b.Reason.Minor = append(findings, own...), b.Reason.Minor && own == nil
			}
			reasons = append(reasons, b.Reason)
		}
		for _, harm := range judged.Harms {
			reason := record.ClientReason{Limit: string(harm.Rule.ID), Verdict: harm.On(c, owner), Message: harm.Rule.Summary}
			reason.Minor = harm.Advice && reason.Verdict == degraded
			if reason.Verdict != record.FitWorks && !slices.Contains(reasons, reason) {
				reasons = append(reasons, reason)
			}
		}
		isBlocked := slices.ContainsFunc(reasons, func(r record.ClientReason) bool { return r.Verdict == blocked })
		if c == owner && s.Source.Stopped != "" && !isBlocked { // by its file, or by another entry
			reasons = append(reasons, record.ClientReason{Verdict: blocked, Message: s.Source.Stopped})
		}
		if lacking != "" {
			reasons = append(reasons, record.ClientReason{Verdict: unknown, Message: lacking})
		}
		all[c.Name] = verdict(reasons)
		if v := all[c.Name]; v.Verdict != blocked {
			v.Widgets = c.Rendering(facts)
			all[c.Name] = v
		}
	}
	return all, findings
}

// worstFirst puts unknown before degraded, since what is not known may block.
var worstFirst = []record.Fit{blocked, unknown, degraded}

func verdict(reasons []record.ClientReason) record.ClientVerdict {
	if len(reasons) == 0 {
		return record.ClientVerdict{Verdict: record.FitWorks}
	}
	slices.SortStableFunc(reasons, func(a, b record.ClientReason) int {
		return slices.Index(worstFirst, a.Verdict) - slices.Index(worstFirst, b.Verdict)
	})
	if reasons[0].Verdict == blocked { // what is unknown then no longer matters
		reasons = slices.DeleteFunc(reasons, func(r record.ClientReason) bool { return r.Verdict == unknown })
	}
	return record.ClientVerdict{Verdict: reasons[0].Verdict, Reasons: reasons}
}
