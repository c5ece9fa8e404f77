package verdict

import (
	"slices"

	"mcplumb/pkg/record"
)

// CallReports gives the reports that count for the planned call at an index: the first era's, if there is one, and then the second's.
func CallReports(s *record.Server, i int) []record.CallReport {
	if s.Probe == nil || i >= len(s.Probe.Calls) {
		return nil
	}
	reports := []record.CallReport{s.Probe.Calls[i]}
	if i >= len(s.Probe.ModernCalls) {
		return reports
	}
	// The second era makes no call that mutates, so its other calls may meet another state than they were written for.
	again := s.Probe.ModernCalls[i]
	otherState := slices.ContainsFunc(s.Plan.Calls, func(c record.PlannedCall) bool { return c.Mutates }) && dependsOnState(again)
	if again.Exchange != nil && !otherState {
		reports = append(reports, again)
	}
	return reports
}

func dependsOnState(report record.CallReport) bool {
	switch report.Outcome {
	case record.CallIsError, record.CallNoError, record.CallExpectFalse, record.CallExpectFailed, record.CallInputRequired, record.CallTaskFailed:
		return report.Error != record.CallErrorOutput
	}
	return report.Exchange != nil && report.Exchange.Reply == record.ReplyError && report.Error != record.CallErrorOutput
}

// ToolUse counts a server's tools, each once.
type ToolUse struct {
	Listed, Called int
	// Untried counts those that declare readOnlyHint, and were not called.
	Untried int
	// Unlisted says that the server has tools, and that their list was not read to its end.
	Unlisted bool
}

// CountTools is zero for a server that has no tools, or was not reached.
func CountTools(s *record.Server) (use ToolUse) {
	if s.Probe == nil {
		return use
	}
	tools, called := s.Probe.Tools, map[string]bool{}
	for i, call := range s.Plan.Calls {
		if call.Tool != "" && i < len(s.Probe.Calls) && s.Probe.Calls[i].Exchange != nil {
			called[record.Digest([]byte(call.Tool))] = true
		}
	}
	for _, call := range s.Probe.ReadOnlyCalls {
		called[call.Tool] = true
	}
	for _, era := range s.Probe.Eras() {
		use.Unlisted = use.Unlisted || tools == nil && slices.Contains(era.Capabilities, "tools")
		switch call := era.Calls["tools/call"]; {
		case call == nil || call.Exchange == nil:
		case call.Tool != "":
			called[call.Tool] = true
		case call.Position >= 0 && call.Position < len(tools): // an older capture
			called[tools[call.Position].NameDigest] = true
		}
	}
	if use.Unlisted {
		use.Called = len(called)
	}
	for _, tool := range tools {
		if use.Listed++; called[tool.NameDigest] {
			use.Called++
		} else if tool.Facts.Has(record.TraitReadOnly) {
			use.Untried++
		}
		delete(called, tool.NameDigest)
	}
	return use
}
