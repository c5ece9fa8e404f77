// Package policy is a team's adjustments to the rule catalog: severities,
// rules of its own, waivers, and what fails the gate.
package policy

import (
	"fmt"
	"slices"

	"mcplumb/pkg/internal/jq"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/rules"
)

// Policy is safe for concurrent use once it is set up. The zero value changes nothing.
type Policy struct {
	Identity     *record.Policy
	Suppressions []*Suppression

	// failSeverities and failRules say which findings fail the gate, besides the failures.
	failSeverities []record.Severity
	failRules      []string
	severities     map[string]record.Severity // by rule id
	// raises picks the findings that are rated one step worse.
	raises    func(*record.Finding) bool
	teamRules []teamRule
}

// teamRule is broken by each server for which its query is false.
type teamRule struct {
	finding record.Finding
	query   *jq.Query
}

// RuleIDs lists the catalog's rules and the team's.
func (p *Policy) RuleIDs() []string {
	var ids []string
	for _, rule := range rules.Catalog() {
		ids = append(ids, string(rule.ID))
	}
	for _, rule := range p.teamRules {
		ids = append(ids, rule.finding.ID)
	}
	return ids
}

// Overrides reports whether the policy sets a rule's severity.
func (p *Policy) Overrides(ruleID string) bool { return p.severities[ruleID] != "" }

// HasRules reports whether the team has rules of its own.
func (p *Policy) HasRules() bool { return len(p.teamRules) > 0 }

// Judge applies the team's rules to a server. The input is its record, as jq sees it.
func (p *Policy) Judge(server *record.Server, input any) (findings []record.Finding, _ error) {
	for _, rule := range p.teamRules {
		holds, err := rule.query.Holds(input)
		if err != nil {
			return findings, fmt.Errorf("policy rule %s: %w", rule.finding.ID, err)
		}
		if !holds {
			finding := rule.finding
			finding.Fingerprint = rules.Fingerprint(finding.ID, server, "")
			findings = append(findings, finding)
		}
	}
	return findings, nil
}

// Apply overrides severities and marks what is suppressed. The server is nil
// for the findings of a config file.
func (p *Policy) Apply(findings []record.Finding, server *record.Server, today string) {
	if p.Identity == nil {
		return
	}
	for i := range findings {
		f := &findings[i]
		if severity, overridden := p.severities[f.ID]; overridden {
			f.Severity = severity
		} else if p.raises != nil && p.raises(f) {
			f.Severity = raised(f.Severity)
		}
		p.suppress(f, server, today)
	}
	slices.SortStableFunc(findings, verdict.WorstFirst)
}
