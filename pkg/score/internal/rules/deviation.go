package rules

import (
	"cmp"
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
	return r.withAdjusted(method, func(record.Deviation, *hit) {}, breaches...)
}

// withAdjusted is withDeviations for a rule whose severity, message or fix depends on the deviation.
func (r Rule) withAdjusted(method string, adjust func(record.Deviation, *hit), breaches ...breach) Rule {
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
			if i < 0 || method != "" && method != d.Method {
				continue
			}
			h := deviationHit(d, breaches[i].message)
			adjust(d, &h)
			if d.More > 0 {
				h.message += fmt.Sprintf(" (and %d more)", d.More)
			}
			if lacksName(d) && v.probe.ServerName == "" {
				h.message += namesHint
			}
			hits = append(hits, h)
		}
		return hits
	}
	return r
}

// lowered gives the deviations from some requirements a milder severity than their rule's, since no client minds.
func (r Rule) lowered(severity record.Severity, requirements ...spec.Requirement) Rule {
	return r.adjusted(func(_ *view, h *hit) {
		if slices.Contains(requirements, spec.Requirement{Name: h.evidence.Requirement}) {
			h.severity, h.clients = severity, harmless
		}
	})
}

// namesHint ends a message that shows a position in place of a name.
const namesHint = "; --record-names gives the name"

// lacksName reports whether a deviation lies in a list's item, or in a called tool, whose name was not recorded.
func lacksName(d record.Deviation) bool {
	inItem := slices.ContainsFunc([]string{"/tools/", "/prompts/", "/resources/", "/resourceTemplates/"}, func(list string) bool {
		return strings.HasPrefix(d.Pointer, list)
	})
	return d.ToolName == "" && d.ItemName == "" && (d.Tool != "" || inItem)
}

func deviationHit(d record.Deviation, problem string) hit {
	h := hit{subject: d.Requirement + d.Tool, message: problem, evidence: record.Evidence{
		Method: d.Method, Requirement: d.Requirement, Pointer: d.Pointer, Tool: d.Tool, OutputLine: d.Line, Count: d.More + 1,
	}}
	rest, isTool := strings.CutPrefix(d.Pointer, "/tools/")
	position, _, _ := strings.Cut(rest, "/")
	switch name := cmp.Or(d.ToolName, d.ItemName); {
	case isTool && name != "":
		h.message = fmt.Sprintf("the tool %q (index %s) %s", name, position, problem)
	case isTool:
		h.message = fmt.Sprintf("the tool at index %s %s", position, problem)
	case name != "":
		h.message = fmt.Sprintf("%s, %q: %s", d.Method, name, problem)
	case d.Method != "":
		h.message = d.Method + ": " + problem
	}
	switch {
	case d.Line > 0:
		h.message += fmt.Sprintf(", on line %d", d.Line)
	case d.Pointer != "":
		h.message += ", at " + d.Pointer
	}
	return h
}

// explainMember says what stood where a member of another type was due, and how to mend that.
func explainMember(d record.Deviation, h *hit) {
	isProperty := d.Requirement == spec.ToolSchemaMembers.Name && strings.Contains(d.Pointer, "Schema/properties/")
	if strings.HasPrefix(d.Method, "tools/") {
		h.clients = malformedTool(d)
	}
	switch {
	case d.Found == record.JSONArray && isProperty: // the TypeScript SDKs take it for an object
		h.severity, h.clients, h.fix = warn, refusedByModels, "Make the property's schema an object. Some languages write an empty one as []."
	case d.Found == record.JSONBoolean && isProperty:
		h.message += ", where a property's schema is a boolean"
		h.fix = `Write {} in place of true, and {"not": {}} in place of false. JSON Schema allows booleans, but the TypeScript 1.x client does not.`
	case d.Requirement == spec.TaskIDUnique.Name:
		h.severity, h.clients, h.fix = warn, harmless, "Give each task its own id."
	case d.Requirement == spec.TaskTimestamps.Name && d.Found == record.JSONString: // clients take any string
		h.severity, h.clients, h.fix = warn, harmless, "Write the time as RFC 3339 does: 2026-01-31T12:00:00Z."
	case d.Found == record.JSONNull:
		h.message += ", which is null"
		h.fix = "Leave an optional member out instead of sending null, and give a required one a value: [] for an empty list."
	case d.Found == record.JSONAbsent:
		h.message += ", which is missing"
		h.fix = "Add the member that the pointer names."
	default:
		h.fix = "Give the member that the pointer names the type and value that the specification asks for."
	}
}
