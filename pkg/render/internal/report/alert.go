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
		Fix:    "Meet the condition that the message names, or change the flag that sets it.",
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
		details := &Details{Rule: &gateRule, Message: "The gate failed: " + strings.Join(reasons, "; ")}
		alerts = append(alerts, Finding{Details: details, Fingerprint: s.Fingerprint(gateRule.ID)})
	}
	for _, drift := range s.drift {
		message := phrase.Join([]string{drift.Server, cmp.Or(drift.Message, string(drift.Kind))}, ": ")
		if drift.Breaking != nil {
			message += phrase.Brackets(string(effectOf(drift)))
		}
		alerts = append(alerts, Finding{
			Details:     &Details{Rule: &driftRule, Message: message},
			Fingerprint: s.Fingerprint(driftRule.ID, string(drift.Kind), drift.Server, drift.Subject+drift.Member),
		})
	}
	return alerts
}

func (s *Subject) Fingerprint(about ...string) string {
	return record.Digest([]byte(strings.Join(append(about, s.Source.Path, s.Source.Scope, s.Name, s.Destination()), "\x00")))
}

// Note is a remark on the run that is no finding.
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
	notes := []Note{{severity, outcome.Word() + ": " + r.Headline() + phrase.Brackets(phrase.If(r.Scored, r.Totals()))}}
	for _, text := range slices.Concat(r.Caveats(), r.Summary.Notices) {
		notes = append(notes, Note{record.SeverityWarn, text})
	}
	for _, text := range []string{r.TrustLine(), r.RepairLine()} {
		if text != "" {
			notes = append(notes, Note{record.SeverityInfo, text})
		}
	}
	groups := r.ClientGroups()
	for _, g := range groups[:min(len(groups), FewServers)] {
		notes = append(notes, Note{record.SeverityInfo, g.Servers[0].Name + phrase.Others(len(g.Servers)) + ": " + g.Line})
	}
	return notes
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
	var notes []string
	for what, servers := range groupBy(r.Servers, (*Subject).skipped) {
		if what != "" {
			notes = append(notes, "Skipped for "+servers[0].Name+phrase.Others(len(servers))+": "+what)
		}
	}
	return notes
}
