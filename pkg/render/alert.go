package render

import (
	"cmp"
	"slices"
	"strings"

	"mcplumb/pkg/record"
)

// The rules of the alerts that render makes itself.
var (
	gateRule = rule{
		id: "mcplumb.gate", title: "The gate failed", severity: record.SeverityFail,
		impact: "A condition that was set for this run is not met.",
		fix:    "Meet the condition that the message names, or change the flags of score.",
	}
	driftRule = rule{
		id: "mcplumb.drift", title: "Changed since the baseline", severity: record.SeverityInfo,
		impact: "Clients that were tested against the baseline now meet a different server.",
		fix:    "Check that the change was meant, then capture a new baseline.",
	}
)

// alerts are the findings, plus a failed gate and drift dressed as findings,
// for the formats that know nothing else.
func (s *subject) alerts() []finding {
	alerts := slices.Clip(s.findings)
	if reasons := s.unexplainedGate(); len(reasons) > 0 {
		alerts = append(alerts, finding{rule: &gateRule, message: "The gate failed: " + strings.Join(reasons, "; "), fingerprint: s.fingerprint(gateRule.id)})
	}
	for _, drift := range s.drift {
		alerts = append(alerts, finding{
			rule: &driftRule, message: joinSet([]string{drift.Server, cmp.Or(drift.Message, string(drift.Kind))}, ": "),
			fingerprint: s.fingerprint(driftRule.id, string(drift.Kind), drift.Server, drift.Subject),
		})
	}
	return alerts
}

func (s *subject) fingerprint(about ...string) string {
	return record.Digest([]byte(strings.Join(append(about, s.source.Path, s.source.Scope, s.name, s.destination()), "\x00")))
}

// position is where in the config file the finding points. Zero is unknown.
func (f finding) position(of *subject) (line, column int) {
	if f.line > 0 {
		return f.line, max(f.column, 0)
	}
	return max(of.source.Line, 0), 0
}

// details are the lines that follow a finding's message.
func (f finding) details() []string {
	var lines []string
	for _, detail := range [][2]string{{"Standing", f.standing()}, {"Evidence", f.evidence}, {"Why", f.impact}, {"Fix", f.fix}, {"See", f.reference}} {
		if detail[1] != "" {
			lines = append(lines, detail[0]+": "+plain(detail[1]))
		}
	}
	return lines
}

// remark is a note on the run that is no finding.
type remark struct {
	severity record.Severity
	text     string
}

// remarks give the verdict, and all that qualifies it.
func (r *report) remarks() []remark {
	outcome, severity := r.outcome(), record.SeverityInfo
	if outcome.tone() == record.StatusFail || r.fault != nil {
		severity = record.SeverityFail
	}
	remarks := []remark{{severity, outcome.word() + ": " + r.headline() + bracketed(ifTrue(r.scored, r.totals()))}}
	for _, text := range slices.Concat(r.caveats(), r.summary.Notices) {
		remarks = append(remarks, remark{record.SeverityWarn, text})
	}
	return remarks
}

// skipped says what was not checked on a server, and is empty when everything was.
func (s *subject) skipped() string {
	if why := s.whyUnchecked(); why != "" {
		return why
	}
	var names []string
	for _, c := range allChecks(s.scorecard) {
		if c.status == record.StatusSkipped {
			names = append(names, c.name)
		}
	}
	return strings.Join(names, ", ")
}

// skips words what was skipped, once for all the servers that it is true of.
func (r *report) skips() []string {
	names := map[string][]string{}
	var order []string
	for _, s := range r.servers {
		if what := s.skipped(); what != "" {
			if names[what] == nil {
				order = append(order, what)
			}
			names[what] = append(names[what], s.name)
		}
	}
	for i, what := range order {
		order[i] = "Skipped for " + names[what][0] + others(len(names[what])) + ": " + what
	}
	return order
}
