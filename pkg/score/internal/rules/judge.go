package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

// Verdict is what the catalog makes of one server.
type Verdict struct {
	Findings []record.Finding
	Harms    []Harm
	// Scorecard is nil for a server that is switched off or has nothing to probe.
	Scorecard *record.Scorecard
	// Contacted says that a stage sent the server something, or started it.
	Contacted bool
	// Checked says that a handshake completed, or OAuth discovery did where no
	// credential is configured. Without it no gate passes.
	Checked bool
}

type match struct {
	rule *Rule
	hit
}

// Judge applies the catalog to a server.
func Judge(s *record.Server) Verdict {
	var matches []match
	catalog, v := Catalog(), newView(s)
	for i := range catalog {
		var hits []hit
		rule := &catalog[i]
		if rule.server != nil {
			hits = rule.server(s)
		}
		if rule.seen != nil && len(v.visits) > 0 {
			hits = append(hits, rule.seen(v)...)
		}
		for _, h := range hits {
			matches = append(matches, match{rule, h})
		}
	}
	causes, effects := separateEffects(matches)
	judged := Verdict{
		Findings:  findings(causes, s),
		Harms:     v.harms(causes),
		Contacted: contacted(s),
		Checked:   v.checked(),
	}
	if s.Plan.Active() {
		judged.Scorecard = v.scorecard(causes, effects)
	}
	return judged
}

// JudgeSource applies the catalog to a config file.
func JudgeSource(s *record.Source) []record.Finding {
	var matches []match
	catalog := Catalog()
	for i := range catalog {
		if rule := &catalog[i]; rule.source != nil {
			for _, h := range rule.source(s) {
				matches = append(matches, match{rule, h})
			}
		}
	}
	return findings(matches, &record.Server{Source: &record.Location{Path: s.Path}})
}

// Fingerprint identifies a finding across runs and checkouts.
func Fingerprint(rule string, s *record.Server, subject string) string {
	var source record.Location
	if s.Source != nil {
		source = *s.Source
	}
	return record.Digest([]byte(strings.Join([]string{rule, source.Path, source.Scope, s.Name, s.Plan.Destination(), subject}, "\x00")))
}

// reason never lets a hit of another severity than its rule's keep a Why that says the opposite.
func (m match) reason() string {
	if m.why != "" || m.severity == "" || m.severity == m.rule.Severity {
		return cmp.Or(m.why, m.rule.Why)
	}
	switch graver := verdict.Weight(m.severity) > verdict.Weight(m.rule.Severity); {
	case graver && maps.Equal(m.clients, stopsAll):
		return "In this form the fault stops every client."
	case !graver && maps.Equal(m.clients, harmless):
		return "No client is known to fail on the fault in this form, though a strict one may."
	case !graver && maps.Equal(m.clients, refusedByModels):
		return modelsRefuse
	}
	return m.rule.Why
}

const modelsRefuse = "Clients pass the schema on, and model APIs refuse the request."

// findings puts failures first, and gives one finding for a fault that several eras share.
func findings(matches []match, s *record.Server) []record.Finding {
	list := make([]record.Finding, len(matches))
	for i, m := range matches {
		list[i] = record.Finding{
			ID: string(m.rule.ID), Severity: cmp.Or(m.severity, m.rule.Severity), Title: m.rule.Summary,
			Message: m.message, Impact: m.reason(), SuggestedFix: cmp.Or(m.fix, m.rule.Fix),
			Evidence: m.evidence, Reference: m.rule.Citation, Fingerprint: Fingerprint(string(m.rule.ID), s, m.subject),
			Fixable: m.fixable,
		}
	}
	slices.SortStableFunc(list, verdict.WorstFirst)
	return verdict.Distinct(list, func(f record.Finding) string { return f.Fingerprint })
}
