package record

// GateCause is one reason for a failed gate.
type GateCause struct {
	Kind GateKind `json:"kind"`
	// Rule and Baseline are those of the findings that are the cause.
	Rule     string  `json:"rule,omitempty"`
	Baseline Novelty `json:"baseline,omitempty"`
}

// GateKind is what failed a gate.
type GateKind string

// The kinds.
const (
	GateFinding GateKind = "finding"
	// GateUnchecked is a server that no stage got through to.
	GateUnchecked GateKind = "unchecked"
	// GateIncomplete is a run that left out checks, servers or input.
	GateIncomplete GateKind = "incomplete"
	// GateRequirement is a flag that starts with --require.
	GateRequirement GateKind = "requirement"
	GateDrift       GateKind = "drift"
	GateExpression  GateKind = "expression"
)
