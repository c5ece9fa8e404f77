package report

import (
	"cmp"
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

var gapNames = map[record.Gap]string{
	record.GapProbe: "some servers", record.GapSignIn: "sign-in", record.GapLists: "lists", record.GapStream: "stream", record.GapCutShort: "some requests",
	record.GapClients: "real clients",
}

// GapName is for a badge or a table, where there is little room.
func GapName(gap record.Gap) string { return cmp.Or(gapNames[gap], "more") }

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

// NotChecked words the server's gaps. It leaves one that was not contacted to WhyUnchecked.
func (s *Subject) NotChecked() string { return s.listGaps(verdict.GapWords) }

func (s *Subject) listGaps(word func(record.Gap) string) string {
	var words []string
	for _, gap := range s.Gaps {
		if gap != record.GapProbe {
			words = append(words, word(gap))
		}
	}
	return phrase.Labelled("not checked: ", phrase.List(words))
}
