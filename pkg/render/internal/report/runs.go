package report

import (
	"fmt"
	"slices"
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
)

// runLines words each trial of a real client, as in "Ran Codex 0.177.3: 14 of 15 tools reached the model; lost tool 7".
func runLines(probe *record.Probe, score *record.Score) (lines []string) {
	if probe == nil || probe.Refusal != nil {
		return nil
	}
	for _, run := range probe.Clients {
		title := phrase.Join([]string{clients.Named(run.Client).Title, run.Version}, " ")
		switch run.Fault {
		case "":
			parts := []string{arrivals(run.ToolsOf(probe)), wholeResults(run.Calls)}
			if score != nil {
				parts = append(parts, observed(score.Clients[run.Client].Reasons)...)
			}
			lines = append(lines, "Ran "+title+": "+phrase.Join(parts, "; "))
		case record.RunNotAllowed, record.RunNotInstalled, record.RunNoServer:
			lines = append(lines, "Did not run "+title+": "+verdict.RunFaultWords(&run))
		default:
			lines = append(lines, "Ran "+title+", with no verdict: "+verdict.RunFaultWords(&run))
		}
	}
	return lines
}

func arrivals(tools []record.RunTool) string {
	meant := count(tools, func(t record.RunTool) bool { return t.Fate != record.ToolWithheld })
	switch reached := count(tools, func(t record.RunTool) bool { return t.Fate == record.ToolReached }); {
	case meant == 0:
		return "no tool reached the model"
	case meant == 1 && reached == 1:
		return "the one tool reached the model"
	case meant == reached:
		return fmt.Sprintf("all %d tools reached the model", reached)
	default:
		return fmt.Sprintf("%d of %s reached the model", reached, text.Plural(meant, "tool"))
	}
}

func wholeResults(calls []record.RunCall) string {
	ordered := count(calls, func(c record.RunCall) bool { return c != record.RunCallSkipped && c != record.RunCallNoText })
	whole := count(calls, func(c record.RunCall) bool { return c == record.RunCallWhole })
	results := phrase.If(ordered > 0, fmt.Sprintf("%d of %s came back whole", whole, text.Plural(ordered, "result")))
	return phrase.Join([]string{results, phrase.If(ordered < len(calls), text.Plural(len(calls)-ordered, "call")+" not compared")}, ", ")
}

// observed gives the reasons that the run itself showed, each with its cause.
func observed(reasons []record.ClientReason) (parts []string) {
	for _, reason := range reasons {
		if strings.HasPrefix(reason.Limit, "run.") {
			parts = append(parts, reason.Message+phrase.Brackets(strings.TrimSuffix(reason.Detail, ".")))
		}
	}
	return parts
}

// BasisNote follows the line about clients, and says which of its verdicts come from a run.
func (s *Subject) BasisNote() string {
	if slices.ContainsFunc(s.Clients, func(c Client) bool { return c.Basis == record.BasisRun }) {
		return "The other clients were judged by profile, and not run"
	}
	return "Judged by profile; --try-client runs a real client"
}
