package rules

import (
	"slices"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

// Package fit applies these two, since they follow from the clients' verdicts.
const (
	ClientMostID ID = "mcp.client.most_blocked"
	ClientLostID ID = "mcp.client.trial_failed"
)

func runRules() []Rule {
	return []Rule{{
		ID: ClientMostID, Severity: fail, Clients: unsure,
		Summary:  "Most command-line clients lose a tool or the server",
		Why:      "Most people who add the server will miss a tool, or all of them. Speaking only 2026-07-28 is no fault, and so gets a warning.",
		Fix:      "Mend the cause in brackets, as the line about clients advises. --try-client shows what a client does.",
		Example:  `A list of tools whose nextCursor is ""`,
		Citation: legacySpec + "server/tools#listing-tools",
	}, {
		ID: ClientLostID, Severity: warn, Clients: leftToLimits,
		Summary:  "A real client lost a tool, a result or the server",
		Why:      "It was run against this server, so its users will meet the same.",
		Fix:      "Pass --show-stderr to see what the client printed. score clients lists its known limits.",
		Example:  "--try-client gemini, with tools on a second page",
		Citation: legacySpec + "server/tools#listing-tools",
	}, {
		ID: "mcp.client.not_run", Severity: fail, Clients: unsure, Blocking: true,
		Summary:  "A client that the plan tries was not run",
		Why:      "A gate must not pass without the trials that it was given.",
		Fix:      "Install the client where probe runs, and pass --allow-exec to probe.",
		Example:  "plan --try-client codex, and probe without --allow-exec",
		Citation: legacySpec + "basic/lifecycle",
		seen: func(v *view) (hits []hit) {
			for _, run := range v.probe.Clients {
				if v.probe.Refusal == nil && (run.Fault == record.RunNotAllowed || run.Fault == record.RunNotInstalled) {
					hits = append(hits, hit{
						subject: string(run.Client), message: clients.Named(run.Client).Title + " was not run: " + verdict.RunFaultWords(&run),
						clients: harmless.but(unknown, run.Client),
					})
				}
			}
			return hits
		},
	}}
}

// metByRuns marks rules whose faults a real client meets when it is run, so that the run overrules them.
// The relay hides others, such as those of TLS, and one short visit may miss those of a deployment.
func metByRuns(lists ...[]Rule) []Rule {
	rules := slices.Concat(lists...)
	for i := range rules {
		rules[i].metByRuns = true
	}
	return rules
}

// reach says which part of a run meets the fault.
func (m match) reach() clients.RunPart {
	switch e := m.evidence; {
	case !m.rule.metByRuns, m.rule.ID == "mcp.catalog.replicas_differ": // a client reads only one list
		return clients.BeyondRun
	case e.Method == "tools/call" && (m.rule.ID == outputInvalidID || m.rule.ID == "mcp.call.result_invalid"), e.Requirement == spec.TaskCapabilityDeclared.Name:
		return clients.InCalls
	case e.OutputLine > 0, e.Method == "" && e.Revision != "", slices.Contains([]string{"server/discover", "initialize", "notifications/initialized", "tools/list"}, e.Method):
		return clients.InListing
	}
	return clients.BeyondRun
}

// fault gives a client what it needs to tell how it reacts.
func (v *view) fault(e record.Evidence) clients.Fault {
	f := clients.Fault{Evidence: e, Initializes: v.probe.Legacy.Ready()}
	if i := slices.IndexFunc(v.deviations, func(d record.Deviation) bool { return d.Method == e.Method && d.Pointer == e.Pointer }); i >= 0 {
		f.Found = v.deviations[i].Found
	}
	return f
}
