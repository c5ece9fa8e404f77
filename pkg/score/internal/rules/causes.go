package rules

import (
	"slices"
	"strings"
)

// separateEffects keeps one finding for one cause. A match is an effect when a
// cause explains it, wherever the two rules stand in the catalog.
func separateEffects(matches []match) (causes, effects []match) {
	var broken []*Rule
	for _, m := range matches {
		if !slices.Contains(broken, m.rule) {
			broken = append(broken, m.rule)
		}
	}
	for _, m := range matches {
		if isEffect(m.rule, broken) {
			effects = append(effects, m)
		} else {
			causes = append(causes, m)
		}
	}
	return causes, effects
}

// isEffect ends because no rule explains itself, even through others. A test checks that.
func isEffect(rule *Rule, broken []*Rule) bool {
	return slices.ContainsFunc(broken, func(other *Rule) bool { return other.accountsFor(rule) && !isEffect(other, broken) })
}

func (r *Rule) accountsFor(other *Rule) bool {
	return slices.Contains(r.explains, other.ID) || r.preventsContact && strings.HasPrefix(string(other.ID), runtime)
}
