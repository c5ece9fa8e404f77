package report

import (
	"strings"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// pool shares the texts that most servers of a fleet have in common.
//
// A decoded string is a slice of its member's whole JSON text, and keeps that
// alive. So whatever is kept of .probe and .score, which are large, is copied.
type pool struct {
	texts map[string]string
	rules map[Rule]*Rule
}

func newPool() *pool {
	return &pool{texts: map[string]string{}, rules: map[Rule]*Rule{}}
}

// share replaces each text with the pool's copy.
func share[Text ~string](p *pool, texts ...*Text) {
	for _, text := range texts {
		shared, ok := p.texts[string(*text)]
		if !ok {
			shared = strings.Clone(string(*text))
			p.texts[shared] = shared
		}
		*text = Text(shared)
	}
}

func (p *pool) rule(key Rule) *Rule {
	if p.rules[key] == nil {
		shared := new(key)
		share(p, &shared.ID, &shared.Title, &shared.Impact, &shared.Fix, &shared.Reference)
		share(p, &shared.Severity)
		p.rules[*shared] = shared
	}
	return p.rules[key]
}

func (p *pool) shareFacts(f *Facts) {
	share(p, &f.spokenRevisions)
	if c := f.Connection; c != nil {
		c.Address, c.HTTP, c.TLS = "", "", ""
	}
	for i := range f.revisions {
		share(p, &f.revisions[i].Revision)
	}
	for i := range f.Steps {
		share(p, &f.Steps[i].Label)
	}
}

func (p *pool) shareScore(score *record.Score) {
	share(p, &score.Status)
	for i := range score.GateReasons {
		share(p, &score.GateReasons[i])
	}
	for i := range score.Drift {
		drift := &score.Drift[i]
		share(p, &drift.Message, &drift.Server, &drift.Subject)
		share(p, &drift.Kind)
	}
	card := score.Scorecard
	if card == nil {
		return
	}
	share(p, &card.Session)
	share(p, &card.Overall)
	if card.Reliability != nil {
		share(p, &card.Reliability.Overall)
	}
	for _, part := range spec.Parts {
		if status := part.Status(card); status != "" {
			share(p, &status)
			part.Set(card, status)
		}
	}
}

func (p *pool) shareFinding(f *Finding) {
	f.Fingerprint = strings.Clone(f.Fingerprint)
	share(p, &f.Message, &f.Evidence)
	share(p, &f.Baseline)
	if f.Suppression != nil {
		share(p, &f.Suppression.Reason, &f.Suppression.Expires)
	}
}
