package report

import (
	"maps"
	"slices"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
)

// Gap is something that applies to some servers, and was not checked on them.
type Gap struct {
	Kind    record.Gap
	Servers int
}

// Gaps is empty for a report of a plan, whose verdict already says that nothing was checked.
func (r *Report) Gaps() []Gap {
	if !r.Visited || r.Summary.PlanOnly {
		return nil
	}
	var gaps []Gap
	for _, kind := range slices.Sorted(maps.Keys(r.Summary.Gaps)) {
		gaps = append(gaps, Gap{kind, r.Summary.Gaps[kind]})
	}
	return gaps
}

// notChecked names the gaps of the whole run, and is empty when it has none.
func (r *Report) notChecked() string {
	var words []string
	for _, gap := range r.Gaps() {
		words = append(words, verdict.GapWords(gap.Kind)+phrase.Brackets(phrase.If(gap.Servers < len(r.Servers), text.Plural(gap.Servers, "server"))))
	}
	return phrase.Labelled("not checked: ", phrase.List(words))
}

// notChecked leaves a server that was not contacted to WhyUnchecked.
func (s *Subject) notChecked() string {
	var words []string
	for _, gap := range s.Gaps {
		if gap != record.GapProbe {
			words = append(words, verdict.GapWords(gap))
		}
	}
	return phrase.Labelled("not checked: ", phrase.List(words))
}
