package report

import (
	"cmp"
	"slices"
)

// Change is a piece of drift, or a finding that is gone.
type Change struct{ Server, Message string }

func (r *Report) Changes() []Change {
	var drifted, resolved []Change
	for _, s := range r.Subjects() {
		for _, drift := range s.drift {
			drifted = append(drifted, Change{cmp.Or(drift.Server, s.Name), cmp.Or(drift.Message, string(drift.Kind))})
		}
		for _, f := range s.Resolved {
			resolved = append(resolved, Change{s.Name, "resolved: " + f.Title + " (" + f.ID + ")"})
		}
	}
	return slices.Concat(drifted, resolved)
}
