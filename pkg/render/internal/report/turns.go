package report

import (
	"slices"

	"mcplumb/pkg/record"
)

// Turn is a server that did worse or better than in the run before.
type Turn struct {
	Name     string
	From, To record.Status
	// Findings has the titles of the faults that came, or that went.
	Findings []string
}

// turnsSince compares the servers that both runs have.
func (r *Report) turnsSince(before *Report) (worse, better []Turn) {
	type identity struct{ name, file, scope string }
	identify := func(s *Subject) identity { return identity{s.Name, s.Source.Path, s.Source.Scope} }
	earlier := map[identity]*Subject{}
	for _, s := range before.Servers {
		earlier[identify(s)] = s
	}
	for _, now := range r.Servers {
		was := earlier[identify(now)]
		if was == nil {
			continue
		}
		came, went := now.faultsBeyond(was), was.faultsBeyond(now)
		eased := now.Status != now.Status.Worst(was.Status)
		switch {
		case now.Status == record.StatusSkipped && eased: // its findings are gone, but only unseen
			worse = append(worse, Turn{now.Name, was.Status, now.Status, nil})
		case len(came) > 0 && !eased:
			worse = append(worse, Turn{now.Name, was.Status, now.Status, came})
		case len(went) > 0:
			better = append(better, Turn{now.Name, was.Status, now.Status, went})
		}
	}
	return worse, better
}

// faultsBeyond has the titles of the failures and warnings that other lacks.
func (s *Subject) faultsBeyond(other *Subject) []string {
	counts := func(f Finding) bool { return f.Severity != record.SeverityInfo && f.Suppression == nil }
	var titles []string
	for _, f := range s.Findings {
		same := func(g Finding) bool { return g.ID == f.ID && g.Severity == f.Severity && counts(g) }
		if counts(f) && !slices.ContainsFunc(other.Findings, same) && !slices.Contains(titles, f.Title) {
			titles = append(titles, f.Title)
		}
	}
	return titles
}
