package fit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/rules"
)

// concern is a reason that a profile gives, with what it takes for a run to overrule it.
type concern struct {
	record.ClientReason
	reach clients.RunPart
	// tool is the digest of the name of the first tool concerned, if there is one.
	tool string
}

func reasonsOf(concerns []concern) (reasons []record.ClientReason) {
	for _, c := range concerns {
		if !slices.Contains(reasons, c.ClientReason) {
			reasons = append(reasons, c.ClientReason)
		}
	}
	return reasons
}

// tried is a client's run, beside the server's other facts.
type tried struct {
	*record.Server
	run *record.ClientRun
	// met holds the profile's concerns that the run put to the test. They only explain what it showed.
	met []concern
}

// withRun lets what was run beat what was read. The concerns that the run did not meet still hold.
func withRun(s *record.Server, run *record.ClientRun, concerns []concern) record.ClientVerdict {
	t := tried{Server: s, run: run}
	var reasons []record.ClientReason
	if run.Fault != "" {
		reasons = append(reasons, record.ClientReason{Limit: "run.broken", Verdict: unknown, Message: verdict.RunFaultWords(run)})
	} else {
		var unmet []concern
		for _, c := range concerns {
			if c.reach == clients.InListing || c.reach == clients.InCalls && t.called(c.tool) {
				t.met = append(t.met, c)
			} else {
				unmet = append(unmet, c)
			}
		}
		reasons = slices.Concat(t.losses(), t.callFaults(), t.changes(), reasonsOf(unmet))
	}
	v := decide(reasons)
	v.Basis, v.Version = record.BasisRun, run.Version
	return v
}

// failedTrials gives a finding for each client that was seen to lose something, so that baselines and scripts learn of it.
func failedTrials(s *record.Server, verdicts Verdicts) (findings []record.Finding) {
	for _, c := range clients.Runnable() {
		reasons := verdicts[c.Name].Reasons
		if i := slices.IndexFunc(reasons, func(r record.ClientReason) bool { return r.Verdict == blocked && strings.HasPrefix(r.Limit, "run.") }); i >= 0 {
			f := rules.Report(rules.ClientLostID, s, string(c.Name), c.Title+" "+reasons[i].Message, record.Evidence{})
			if reasons[i].Fix != "" {
				f.SuggestedFix = strings.TrimSpace(reasons[i].Detail + " To mend that, " + reasons[i].Fix + ".")
			}
			findings = append(findings, f)
		}
	}
	return findings
}

// called reports whether a call of the tool was followed to the model, or that of any tool when none is named.
func (t *tried) called(digest string) bool {
	for i, outcome := range t.calls() {
		if outcome != record.RunCallSkipped && outcome != record.RunCallNoText && (digest == "" || digest == record.Digest([]byte(t.Plan.Calls[i].Tool))) {
			return true
		}
	}
	return false
}

func (t *tried) calls() []record.RunCall {
	return t.run.Calls[:min(len(t.run.Calls), len(t.Plan.Calls))]
}

func (t *tried) losses() []record.ClientReason {
	tools := t.run.ToolsOf(t.Probe)
	count, first := countTools(tools, func(tool record.RunTool) bool { return tool.Fate.Lost() })
	reason := record.ClientReason{Limit: "run.connection", Verdict: blocked}
	switch {
	case !t.run.Configured:
		reason.Message = "never contacted the server"
	case !t.run.Connected:
		reason.Message = "gave up at the handshake"
	case count > 0:
		reason.Limit, reason.Tool, reason.Message = "run.tools_lost", t.toolLabel(first), "lost tool "+cmp.Or(t.toolName(first), strconv.Itoa(first))
		if count > 1 {
			reason.Message += " and " + text.Plural(count-1, "other")
		}
		if !t.run.Listed {
			reason.Message = "never asked for the tools"
		} else if tools[first].Fate == record.ToolNotFetched {
			reason.Detail = "It did not read the list to its end."
		}
	// Without probe's list, only a finding tells a list that failed from an empty one.
	case len(tools) > 0 || t.Probe.Tools != nil:
		return nil
	case slices.ContainsFunc(t.met, func(c concern) bool { return c.Limit != "" && c.Verdict != degraded }):
		reason.Limit, reason.Message = "run.tools_lost", "got no tools"
	default:
		return []record.ClientReason{{Verdict: unknown, Message: "no tools were seen"}}
	}
	return t.explained(reason, clients.InListing, func(i int) bool { return i < len(tools) && tools[i].Fate.Lost() })
}

// explained takes the cause from a concern that foresaw the same, for a tool that it befell.
func (t *tried) explained(reason record.ClientReason, reach clients.RunPart, befell func(tool int) bool) []record.ClientReason {
	for _, c := range t.met {
		tool := slices.IndexFunc(t.Probe.Tools, func(tool record.Tool) bool { return tool.NameDigest == c.tool })
		if c.Verdict == reason.Verdict && c.reach == reach && c.Limit != "" && (tool < 0 || befell(tool)) {
			reason.Detail, reason.Fix = cmp.Or(c.Detail, c.Message+"."), c.Fix
			break
		}
	}
	return []record.ClientReason{reason}
}

var callFaults = map[record.RunCall]record.ClientReason{
	record.RunCallNotSent:    {Limit: "run.call_failed", Verdict: blocked, Message: "refused to make call "},
	record.RunCallNoResult:   {Limit: "run.call_failed", Verdict: blocked, Message: "got no result for call "},
	record.RunCallLost:       {Limit: "run.result_lost", Verdict: blocked, Message: "showed the model nothing of the result of call "},
	record.RunCallPartial:    {Limit: "run.result_cut", Verdict: degraded, Message: "showed the model only part of the result of call "},
	record.RunCallStructured: {Limit: "run.result_cut", Verdict: degraded, Message: "showed the model only the structuredContent of call "},
}

// callFaults gives the first call with each kind of outcome.
func (t *tried) callFaults() (reasons []record.ClientReason) {
	for i, outcome := range t.calls() {
		if reason, isFault := callFaults[outcome]; isFault && slices.Index(t.run.Calls, outcome) == i {
			reason.Message += strconv.Itoa(i+1) + " (" + t.Plan.Calls[i].Tool + ")"
			reasons = append(reasons, t.explained(reason, clients.InCalls, func(int) bool { return true })...)
		}
	}
	return reasons
}

func (t *tried) changes() (reasons []record.ClientReason) {
	for _, change := range []struct {
		limit, noun string
		befell      func(record.RunTool) bool
	}{
		{"run.renamed", "name", func(tool record.RunTool) bool { return tool.Renamed }},
		{"run.schema_changed", "schema", func(tool record.RunTool) bool { return tool.SchemaChanged }},
		{"run.description_changed", "description", func(tool record.RunTool) bool { return tool.DescriptionChanged }},
	} {
		if count, first := countTools(t.run.Tools, change.befell); count > 0 {
			reasons = append(reasons, record.ClientReason{
				Limit: change.limit, Verdict: degraded, Minor: true, Message: "changed " + text.Plural(count, change.noun), Tool: t.toolLabel(first),
			})
		}
	}
	return reasons
}

func countTools(tools []record.RunTool, chosen func(record.RunTool) bool) (count, first int) {
	for _, tool := range tools {
		if chosen(tool) {
			count++
		}
	}
	return count, slices.IndexFunc(tools, chosen)
}

func (t *tried) toolName(i int) string {
	if i < len(t.Probe.Tools) {
		return t.Probe.Tools[i].Name
	}
	return ""
}

func (t *tried) toolLabel(i int) string { return cmp.Or(t.toolName(i), "index "+strconv.Itoa(i)) }
