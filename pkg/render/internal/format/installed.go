package format

import (
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/report"
)

// writeInstalled answers, for each of the user's clients, which servers it loads and what stops the others.
func (d document) writeInstalled() {
	for _, setup := range d.Setups() {
		d.section(setup.Heading())
		for _, s := range setup.Subjects {
			state, why := s.Loading()
			spans := []span{toned(string(state), loadingTones[state]), prose(" "), code(s.Name)}
			if s.Plan != nil {
				spans = append(spans, faint(" ("+s.Place()+")"))
			}
			if why != "" {
				spans = append(spans, prose(": "+why))
			}
			d.item(0, spans...)
		}
	}
}

var loadingTones = map[report.Loading]record.Status{report.Loads: record.StatusPass, report.Fails: record.StatusFail, report.NotLoaded: record.StatusWarn}
