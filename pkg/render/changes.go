package render

import (
	"cmp"
	"slices"
)

// change is a piece of drift, or a finding that is gone.
type change struct{ server, message string }

func (r *report) changes() []change {
	var drifted, resolved []change
	for _, s := range r.subjects() {
		for _, drift := range s.drift {
			drifted = append(drifted, change{cmp.Or(drift.Server, s.name), cmp.Or(drift.Message, string(drift.Kind))})
		}
		for _, f := range s.resolved {
			resolved = append(resolved, change{s.name, "resolved: " + f.title + " (" + f.id + ")"})
		}
	}
	return slices.Concat(drifted, resolved)
}
