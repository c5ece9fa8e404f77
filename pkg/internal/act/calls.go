package act

import (
	"cmp"
	"slices"

	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

// Calls gives the planned calls with their variables filled in, or the reason why one cannot be.
func (t *Target) Calls() (calls []record.PlannedCall, _ *record.Refusal) {
	f := filler{variables: t.run.variables}
	if t.Plan.Remote() {
		f.origin = t.PlannedURL().Origin()
	}
	// Going by name makes each run refuse the same variable.
	references := planning.CallReferences(&t.Plan)
	slices.SortFunc(references, func(a, b template.Part) int { return cmp.Compare(a.Name, b.Name) })
	for _, reference := range references {
		f.fill(reference.String(), nil)
	}
	if f.refusal != nil {
		return nil, f.refusal
	}
	for _, value := range f.values {
		t.sent.addHeader(value)
	}
	for _, call := range t.Plan.Calls {
		calls = append(calls, planning.FillCall(call, func(value string) string { return f.fill(value, nil) }))
	}
	return calls, nil
}
