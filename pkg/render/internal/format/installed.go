package format

import (
	"slices"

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

// answeredByClient reports whether writeInstalled has listed every server, so that a review of the plan would repeat them.
func (d document) answeredByClient() bool {
	return d.Scored && !d.all && !d.wholePlan && len(d.Servers) > 0 && !slices.ContainsFunc(d.Servers, func(s *report.Subject) bool { return s.Source.Origin == "" })
}
