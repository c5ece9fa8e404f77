// Package fit gives the verdict of each known client on a server, from what
// the findings do to that client and from its own limits.
package fit

import (
	"slices"
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/verdict"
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
	var broken []string
	for _, c := range clients.Judged() {
		var concerns []concern
		for _, b := range c.Breaches(facts) {
			if c == owner {
				own := ownFindings(s, c, b, judged.Findings)
				findings, b.Reason.Minor = append(findings, own...), b.Reason.Minor && own == nil
			}
			concerns = append(concerns, concern{ClientReason: b.Reason, reach: b.Reach})
			if b.Count > 0 {
				concerns[len(concerns)-1].tool = s.Probe.Tools[b.First].NameDigest
			}
		}
		for _, harm := range judged.Harms {
			reason := record.ClientReason{Limit: string(harm.Rule.ID), Verdict: harm.On(c, owner), Message: harm.Rule.Summary}
			reason.Minor = harm.Advice && reason.Verdict == degraded
			if c.Reaction(harm.Fault) == blocked { // it was seen to stop there
				harm.Reach = clients.InListing
			}
			if reason.Verdict != record.FitWorks {
				concerns = append(concerns, concern{reason, harm.Reach, harm.Fault.Tool})
			}
		}
		isBlocked := slices.ContainsFunc(concerns, func(c concern) bool { return c.Verdict == blocked && c.reach == clients.BeyondRun })
		if c == owner && s.Source.Stopped != "" && !isBlocked { // by its file, or by another entry
			concerns = append(concerns, concern{ClientReason: record.ClientReason{Verdict: blocked, Message: s.Source.Stopped}, reach: clients.BeyondRun})
		}
		if lacking != "" {
			concerns = append(concerns, concern{ClientReason: record.ClientReason{Verdict: unknown, Message: lacking}})
		} else if c.Kind != clients.ModelAPI && streamUnseen(s) {
			concerns = append(concerns, concern{ClientReason: record.ClientReason{Verdict: unknown, Message: "the stream was not checked", Fix: "run sse-observe too"}})
		}
		if run := s.Probe.RunOf(c.Name); run != nil && s.Probe.Refusal == nil {
			all[c.Name] = withRun(s, run, concerns)
		} else {
			all[c.Name] = byProfile(c, concerns)
		}
		if v := all[c.Name]; v.Verdict != blocked {
			v.Widgets = c.Rendering(facts)
			all[c.Name] = v
		}
		broken = append(broken, breakage(c, all[c.Name], concerns)...)
	}
	// One cause gives one finding.
	if slices.ContainsFunc(judged.Findings, func(f record.Finding) bool { return f.Severity == record.SeverityFail }) {
		return all, findings
	} else if 2*len(broken) > len(clients.Runnable()) {
		return all, append(findings, mostBlocked(s, broken))
	}
	return all, append(findings, failedTrials(s, all)...)
}

func byProfile(c *clients.Client, concerns []concern) record.ClientVerdict {
	v := decide(reasonsOf(concerns))
	if v.Basis = record.BasisProfile; c.Run != nil {
		v.Version = c.Run.Checked
	}
	return v
}

// breakage says why a client that can be run loses a tool or the server, as far as a run would show it.
func breakage(c *clients.Client, v record.ClientVerdict, concerns []concern) []string {
	for _, reason := range v.Reasons {
		beyondRun := slices.ContainsFunc(concerns, func(c concern) bool { return c.ClientReason == reason && c.reach == clients.BeyondRun })
		if c.Run != nil && reason.Verdict == blocked && !beyondRun {
			return []string{c.Title + " (" + reason.Message + ")"}
		}
	}
	return nil
}

// mostBlocked fails a server in which most of the clients that can be run break.
func mostBlocked(s *record.Server, broken []string) record.Finding {
	finding := rules.Report(rules.ClientMostID, s, "", "blocked in "+strings.Join(broken, ", "), record.Evidence{Count: len(broken)})
	// Serving only the newest revision is no fault, though most clients have yet to follow.
	if p := s.Probe; p != nil && p.Modern.Ready() && !p.Legacy.Ready() && len(broken) < len(clients.Runnable()) {
		finding.Severity = record.SeverityWarn
	}
	return finding
}

// streamUnseen reports whether nobody opened the GET stream that applications and SDKs open as they connect,
// and that can hang them or end their session. A model's API sees only the tools. Clients of 2026-07-28 listen
// only if they choose to, and over HTTP+SSE probe has used the stream itself.
func streamUnseen(s *record.Server) bool {
	return slices.Contains(verdict.Gaps(s), record.GapStream) && s.Probe.Legacy.Ready() && s.Probe.Transport != record.TransportSSE
}

// worstFirst puts unknown before degraded, since what is not known may block.
var worstFirst = []record.Fit{blocked, unknown, degraded}

func decide(reasons []record.ClientReason) record.ClientVerdict {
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
