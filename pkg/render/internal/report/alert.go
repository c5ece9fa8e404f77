package report

import (
	"cmp"
	"slices"
	"strings"

	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
)

// The rules of the alerts that render makes itself.
var (
	gateRule = Rule{
		ID: "mcplumb.gate", Title: "The gate failed", Severity: record.SeverityFail,
		Impact: "A condition that was set for this run is not met.",
		Fix:    "Meet the condition that the message names, or change the flags of score.",
	}
	driftRule = Rule{
		ID: "mcplumb.drift", Title: "Changed since the baseline", Severity: record.SeverityInfo,
		Impact: "Clients that were tested against the baseline now meet a different server.",
		Fix:    "Check that the change was meant, then capture a new baseline.",
	}
)

// Alerts are the findings, plus a failed gate and drift in the form of findings,
// for the formats that can show only findings.
func (s *Subject) Alerts() []Finding {
	alerts := slices.Clip(s.Findings)
	if reasons := s.unexplainedGate(); len(reasons) > 0 {
		alerts = append(alerts, Finding{Rule: &gateRule, Message: "The gate failed: " + strings.Join(reasons, "; "), Fingerprint: s.Fingerprint(gateRule.ID)})
	}
	for _, drift := range s.drift {
		alerts = append(alerts, Finding{
			Rule: &driftRule, Message: phrase.Join([]string{drift.Server, cmp.Or(drift.Message, string(drift.Kind))}, ": "),
			Fingerprint: s.Fingerprint(driftRule.ID, string(drift.Kind), drift.Server, drift.Subject),
		})
	}
	return alerts
}

func (s *Subject) Fingerprint(about ...string) string {
	return record.Digest([]byte(strings.Join(append(about, s.Source.Path, s.Source.Scope, s.Name, s.Destination()), "\x00")))
}

// Position is where in the config file the finding points. Zero is unknown.
func (f Finding) Position(of *Subject) (line, column int) {
	if f.line > 0 {
		return f.line, max(f.column, 0)
	}
	return max(of.Source.Line, 0), 0
}

// Note is a note on the run that is no finding.
type Note struct {
	Severity record.Severity
	Text     string
}

// Notes give the verdict, and all that qualifies it.
func (r *Report) Notes() []Note {
	outcome, severity := r.Outcome(), record.SeverityInfo
	if outcome.Tone() == record.StatusFail || r.Fault != nil {
		severity = record.SeverityFail
	}
	remarks := []Note{{severity, outcome.Word() + ": " + r.Headline() + phrase.Brackets(phrase.If(r.Scored, r.Totals()))}}
	for _, text := range slices.Concat(r.Caveats(), r.Summary.Notices) {
		remarks = append(remarks, Note{record.SeverityWarn, text})
	}
	return remarks
}

// skipped says what was not checked on a server, and is empty when everything was.
func (s *Subject) skipped() string {
	if why := s.WhyUnchecked(); why != "" {
		return why
	}
	var names []string
	for _, c := range AllChecks(s.Scorecard) {
		if c.Status == record.StatusSkipped {
			names = append(names, c.Name)
		}
	}
	return strings.Join(names, ", ")
}

// SkipNotes words what was skipped, once for all the servers that it is true of.
func (r *Report) SkipNotes() []string {
	names := map[string][]string{}
	var order []string
	for _, s := range r.Servers {
		if what := s.skipped(); what != "" {
			if names[what] == nil {
				order = append(order, what)
			}
			names[what] = append(names[what], s.Name)
		}
	}
	for i, what := range order {
		order[i] = "Skipped for " + names[what][0] + phrase.Others(len(names[what])) + ": " + what
	}
	return order
}
