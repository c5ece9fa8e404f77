package rules

import (
	"cmp"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

type fixes = map[spec.Requirement]string

// withFixes gives the deviations from some requirements a fix of their own.
func (r Rule) withFixes(own fixes) Rule {
	return r.adjusted(func(_ *view, h *hit) { h.fix = cmp.Or(own[spec.Requirement{Name: h.evidence.Requirement}], h.fix) })
}

type effects = map[spec.Requirement]Effect

// withEffects gives the deviations from some requirements an effect of their own.
func (r Rule) withEffects(own effects) Rule {
	return r.adjusted(func(_ *view, h *hit) {
		if effect := own[spec.Requirement{Name: h.evidence.Requirement}]; effect != nil {
			h.clients = effect
		}
	})
}

// warnsWhen lowers the severity of the findings that clients tolerate.
func (r Rule) warnsWhen(tolerated func(*view, record.Evidence) bool) Rule {
	return r.adjusted(func(v *view, h *hit) {
		if tolerated(v, h.evidence) {
			h.severity, h.clients = warn, harmless
			h.why = "Clients of 2026-07-28 fall back to initialize, or wait for a timeout first, and so lose that revision."
		}
	})
}

func (r Rule) adjusted(adjust func(*view, *hit)) Rule {
	check := r.seen
	r.seen = func(v *view) []hit {
		hits := check(v)
		for i := range hits {
			adjust(v, &hits[i])
		}
		return hits
	}
	return r
}
