package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
)

// Change is a piece of drift, or a finding that is gone.
type Change struct {
	Effect          Effect
	Server, Message string
	Member          string
	// Before and After are both empty unless a catalog was recorded on both sides.
	Before, After Excerpt
}

// Effect is what a change means for existing callers.
type Effect string

// The effects.
const (
	EffectBreaking   Effect = "breaking"
	EffectCompatible Effect = "compatible"
	EffectResolved   Effect = "resolved"
)

func effectOf(drift record.Drift) Effect {
	if drift.Breaks() {
		return EffectBreaking
	}
	return EffectCompatible
}

// Tone is the status whose colour the effect takes.
func (e Effect) Tone() record.Status {
	if e == EffectBreaking {
		return record.StatusFail
	}
	return record.StatusPass
}

// Changes lists the breaking changes, then the compatible ones, then the resolved findings.
func (r *Report) Changes() []Change {
	byEffect := map[Effect][]Change{}
	for _, s := range r.Subjects() {
		for _, drift := range s.drift {
			c := Change{Effect: effectOf(drift), Server: cmp.Or(drift.Server, s.Name), Message: cmp.Or(drift.Message, string(drift.Kind)), Member: drift.Member}
			c.Before, c.After = compareTexts(drift.Before, drift.After)
			byEffect[c.Effect] = append(byEffect[c.Effect], c)
		}
		for _, f := range s.Resolved {
			byEffect[EffectResolved] = append(byEffect[EffectResolved], Change{Effect: EffectResolved, Server: s.Name, Message: f.Title + " (" + f.ID + ")"})
		}
	}
	return slices.Concat(byEffect[EffectBreaking], byEffect[EffectCompatible], byEffect[EffectResolved])
}

// ChangeFigures counts the changes by their effect.
func ChangeFigures(changes []Change) []Figure {
	counts := map[Effect]int{}
	for _, c := range changes {
		counts[c.Effect]++
	}
	return []Figure{{string(EffectBreaking), counts[EffectBreaking]}, {string(EffectCompatible), counts[EffectCompatible]}}
}

// ChangeLine sums up the changes and how much was compared. It is empty when there is nothing to tell.
func (r *Report) ChangeLine(changes []Change) string {
	counted := ListFigures("", ChangeFigures(changes))
	compared := r.Summary.Changes
	switch {
	case compared == nil:
		return counted
	case compared.Compared == 0:
		return phrase.Join([]string{counted, "no server's tools could be compared"}, "; ")
	}
	return cmp.Or(counted, "no change") + "; " + text.Plural(compared.Compared, "server") + " compared"
}

// Excerpt is one side of a change: the words that differ, between those that both sides share.
type Excerpt struct{ Head, Changed, Tail string }

func (e Excerpt) String() string { return e.Head + e.Changed + e.Tail }

var wordOrMark = regexp.MustCompile(`(?s)[\pL\pN_]+|.`)

func compareTexts(before, after string) (Excerpt, Excerpt) {
	a, b := wordOrMark.FindAllString(before, -1), wordOrMark.FindAllString(after, -1)
	shorter := min(len(a), len(b))
	head, tail := 0, 0
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	excerpt := func(words []string) Excerpt {
		end := len(words) - tail
		return Excerpt{strings.Join(words[:head], ""), strings.Join(words[head:end], ""), strings.Join(words[end:], "")}
	}
	return excerpt(a), excerpt(b)
}

// Short keeps only the text near the difference, and bounds the difference itself.
func (e Excerpt) Short() string {
	const context, longest = 60, 400
	head := []rune(e.Head)
	if len(head) > context {
		head = append([]rune("…"), head[len(head)-context:]...)
	}
	return string(head) + text.Bounded(e.Changed, longest) + text.Bounded(e.Tail, context)
}
