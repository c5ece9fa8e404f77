package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/match"

	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/rules"
)

// FailOn lowers the threshold. It takes severities and rule globs, which may be joined by commas.
func (p *Policy) FailOn(values []string) error {
	for _, list := range values {
		for value := range strings.SplitSeq(list, ",") {
			value = strings.TrimSpace(value)
			if severity := record.Severity(value); verdict.Weight(severity) > 0 {
				p.failSeverities = append(p.failSeverities, severity)
				continue
			}
			matched, err := p.expand(value)
			if err != nil {
				return err
			}
			p.failRules = append(p.failRules, matched...)
		}
	}
	return nil
}

// expand refuses a glob that matches nothing: a misspelt rule must not leave a gate open.
func (p *Policy) expand(glob string) ([]string, error) {
	matched := slices.DeleteFunc(p.RuleIDs(), func(id string) bool { return !match.Match(id, glob) })
	if len(matched) == 0 {
		return nil, fmt.Errorf("%q matches no rule; score rules lists them", glob)
	}
	return matched, nil
}

// Gate fails a score's gate for the findings that reach the threshold.
func (p *Policy) Gate(score *record.Score) {
	for i := range score.Findings {
		if f := &score.Findings[i]; p.failsGate(f) {
			verdict.Fail(score, verdict.ForFinding(f.ID, f.Severity, f.Baseline))
		}
	}
}

func (p *Policy) failsGate(f *record.Finding) bool {
	reaches := func(s record.Severity) bool { return verdict.Weight(f.Severity) >= verdict.Weight(s) }
	counts := reaches(record.SeverityFail) || slices.ContainsFunc(p.failSeverities, reaches) || slices.Contains(p.failRules, f.ID)
	waived := f.Suppression != nil || f.Baseline == record.NoveltyKnown && !rules.Blocking(f.ID)
	return counts && !waived
}
