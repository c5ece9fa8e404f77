package rules

import (
	"fmt"
	"slices"
	"strings"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// breach is a requirement, and what a finding says when it is broken.
type breach struct {
	requirement spec.Requirement
	message     string
}

// withDeviations makes the rule report the recorded deviations from some requirements,
// beside any check that it has. With a method, only that method's count.
func (r Rule) withDeviations(method string, breaches ...breach) Rule {
	for _, b := range breaches {
		r.Requirements = append(r.Requirements, b.requirement.Name)
	}
	own := r.seen
	r.seen = func(v *view) (hits []hit) {
		if own != nil {
			hits = own(v)
		}
		for _, d := range v.deviations {
			i := slices.IndexFunc(breaches, func(b breach) bool { return b.requirement.Name == d.Requirement })
			if i >= 0 && (method == "" || method == d.Method) {
				hits = append(hits, deviationHit(d, breaches[i].message))
			}
		}
		return hits
	}
	return r
}

func deviationHit(d record.Deviation, problem string) hit {
	h := hit{subject: d.Requirement + d.Tool, message: problem, evidence: record.Evidence{
		Method: d.Method, Requirement: d.Requirement, Pointer: d.Pointer, Tool: d.Tool, OutputLine: d.Line, Count: d.More + 1,
	}}
	if position, isTool := strings.CutPrefix(d.Pointer, "/tools/"); isTool {
		position, _, _ = strings.Cut(position, "/")
		h.message = fmt.Sprintf("the tool at index %s %s", position, problem)
		if d.ToolName != "" {
			h.message = fmt.Sprintf("the tool %q (index %s) %s", d.ToolName, position, problem)
		}
	} else if d.Method != "" {
		h.message = d.Method + ": " + problem
	}
	switch {
	case d.Line > 0:
		h.message += fmt.Sprintf(", on line %d", d.Line)
	case d.Pointer != "":
		h.message += ", at " + d.Pointer
	}
	if d.More > 0 {
		h.message += fmt.Sprintf(" (and %d more)", d.More)
	}
	return h
}
