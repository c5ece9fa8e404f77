package record

import (
	"bytes"
	"cmp"
	"encoding/json"
)

// PlannedCall is a call that the operator wrote. Exactly one of Tool, Resource
// and Prompt is set.
type PlannedCall struct {
	Tool     string `json:"tool,omitempty"`
	Resource string `json:"resource,omitempty"`
	Prompt   string `json:"prompt,omitempty"`
	// Arguments is a JSON object.
	Arguments json.RawMessage `json:"arguments,omitempty"`
	// Expect is a jq expression over the result, which must be true.
	Expect string `json:"expect,omitempty"`
	// ExpectError says that the tool's result must have isError.
	ExpectError bool `json:"expectError,omitempty"`
	// Mutates permits a tool that does not declare readOnlyHint.
	Mutates      bool    `json:"mutates,omitempty"`
	WithinMillis float64 `json:"withinMs,omitempty"`
}

// Method is the request that makes the call.
func (c PlannedCall) Method() string {
	switch {
	case c.Tool != "":
		return "tools/call"
	case c.Resource != "":
		return "resources/read"
	}
	return "prompts/get"
}

// Target is the name of the tool or prompt, or the URI of the resource.
func (c PlannedCall) Target() string { return cmp.Or(c.Tool, c.Resource, c.Prompt) }

// Canonical returns the call with its arguments in the one form that is digested
// and sent: compact, with sorted keys and no key twice.
func (c PlannedCall) Canonical() PlannedCall {
	var arguments any
	decoder := json.NewDecoder(bytes.NewReader(c.Arguments))
	decoder.UseNumber()
	if decoder.Decode(&arguments) == nil {
		c.Arguments, _ = json.Marshal(arguments) // what was just decoded encodes
	}
	return c
}

// String is the canonical call as JSON, for digests and comparisons.
func (c PlannedCall) String() string {
	encoded, _ := json.Marshal(c.Canonical()) // a record holds only valid JSON
	return string(encoded)
}

// CallReport is what came of the planned call at the same index. It never holds the result.
type CallReport struct {
	Outcome CallOutcome `json:"outcome"`
	// Exchange has the time. It is absent when the call was not sent.
	Exchange *Exchange `json:"exchange,omitempty"`
	Revision string    `json:"revision,omitempty"`
	// Bytes is the size of the result.
	Bytes int `json:"bytes,omitempty"`
	// Pointer is the place of a fault: in the result when that is malformed, and
	// in the outputSchema when that is not met.
	Pointer  string    `json:"pointer,omitempty"`
	Progress *Progress `json:"progress,omitempty"`
}

// Progress describes the progress notifications of one call.
type Progress struct {
	Count int `json:"count"`
	// LeadMillis is how long before the response the first one came.
	LeadMillis float64 `json:"leadMs"`
}

// CallOutcome is how a planned call went. Only CallOK is a success.
type CallOutcome string

// The outcomes of a call that was not sent.
const (
	// CallNotAllowed lacked --allow-calls.
	CallNotAllowed CallOutcome = "not_allowed"
	// CallNotReached lacked a handshake, or the list that would show the tool.
	CallNotReached  CallOutcome = "not_reached"
	CallMissing     CallOutcome = "missing"
	CallNotReadOnly CallOutcome = "not_read_only"
)

// The outcomes of a call that was sent.
const (
	CallOK CallOutcome = "ok"
	// CallFailed got no result, and its Exchange says why.
	CallFailed        CallOutcome = "failed"
	CallInputRequired CallOutcome = "input_required"
	CallMalformed     CallOutcome = "malformed"
	CallIsError       CallOutcome = "is_error"
	// CallNoError succeeded, though the plan expects an error.
	CallNoError CallOutcome = "no_error"
	// These three concern structuredContent and the tool's outputSchema.
	CallOutputMissing   CallOutcome = "output_missing"
	CallOutputMismatch  CallOutcome = "output_mismatch"
	CallOutputUnchecked CallOutcome = "output_unchecked"
	CallExpectFalse     CallOutcome = "expect_false"
	// CallExpectFailed is an expression that raised an error, or gave no boolean.
	CallExpectFailed CallOutcome = "expect_failed"
	CallLate         CallOutcome = "late"
)

// CallOutcomes lists the outcomes that this release knows.
func CallOutcomes() []CallOutcome {
	return []CallOutcome{
		CallNotAllowed, CallNotReached, CallMissing, CallNotReadOnly, CallOK, CallFailed, CallInputRequired, CallMalformed, CallIsError,
		CallNoError, CallOutputMissing, CallOutputMismatch, CallOutputUnchecked, CallExpectFalse, CallExpectFailed, CallLate,
	}
}
