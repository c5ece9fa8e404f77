package score

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/tidwall/match"

	"mcplumb/pkg/internal/jq"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/rules"
)

// policy is a team's adjustments to the catalog. The zero value changes nothing.
type policy struct {
	identity     *record.Policy
	failOn       threshold
	severities   map[string]record.Severity // by rule id
	teamRules    []teamRule
	suppressions []*suppression
}

// teamRule is broken by each server for which its query is false.
type teamRule struct {
	finding record.Finding
	query   *jq.Query
}

// suppression waives the findings that match all of its selectors.
type suppression struct {
	record.Suppression
	rule, server, fingerprint string
	// label tells the user which one is meant.
	label string
	used  atomic.Bool
}

// ruleIDs lists the catalog's rules and the team's.
func (p *policy) ruleIDs() []string {
	var ids []string
	for _, rule := range rules.Catalog() {
		ids = append(ids, string(rule.ID))
	}
	for _, rule := range p.teamRules {
		ids = append(ids, rule.finding.ID)
	}
	return ids
}

func (j *judge) addTeamFindings(r *record.Record, server *record.Server, score *record.Score) error {
	if len(j.policy.teamRules) == 0 {
		return nil
	}
	input, err := j.jqInput(r)
	if err != nil {
		return err
	}
	for _, rule := range j.policy.teamRules {
		holds, err := rule.query.Holds(input)
		if err != nil {
			return fmt.Errorf("policy rule %s: %w", rule.finding.ID, err)
		}
		if !holds {
			finding := rule.finding
			finding.Fingerprint = rules.Fingerprint(finding.ID, server, "")
			score.Findings = append(score.Findings, finding)
		}
	}
	return nil
}

// apply overrides severities and marks what is suppressed. The server is nil
// for the findings of a config file.
func (p *policy) apply(findings []record.Finding, server *record.Server, today string) {
	if p.identity == nil {
		return
	}
	for i := range findings {
		f := &findings[i]
		if severity, overridden := p.severities[f.ID]; overridden {
			f.Severity = severity
		}
		for _, s := range p.suppressions {
			if !s.expired(today) && s.matches(f, server) {
				s.used.Store(true)
				if f.Suppression == nil || s.Expires > f.Suppression.Expires {
					f.Suppression = &s.Suppression
				}
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b record.Finding) int { return verdict.Weight(b.Severity) - verdict.Weight(a.Severity) })
}

// expired relies on YYYY-MM-DD sorting as text.
func (s *suppression) expired(today string) bool { return today > s.Expires }

func (s *suppression) matches(f *record.Finding, server *record.Server) bool {
	return (s.rule == "" || match.Match(f.ID, s.rule)) &&
		(s.fingerprint == "" || s.fingerprint == f.Fingerprint) &&
		(s.server == "" || server != nil && (s.server == server.Name || match.Match(server.Name, s.server)))
}

// notices reports the suppressions that did nothing.
func (p *policy) notices(today string, whole bool) []string {
	var notices []string
	for _, s := range p.suppressions {
		switch {
		case s.expired(today):
			notices = append(notices, s.label+" expired after "+s.Expires+", and no longer applies")
		case s.used.Load():
		case whole:
			notices = append(notices, s.label+" is unused: it matches no finding")
		default:
			notices = append(notices, s.label+" is unused in this part of the plan")
		}
	}
	return notices
}
