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
	// Answers is a JSON object, whose members fill in the forms by which the server asks for input.
	Answers json.RawMessage `json:"answers,omitempty"`
	// Expect is a jq expression over the result, which must be true.
	Expect string `json:"expect,omitempty"`
	// ExpectError says that the tool's result must have isError.
	ExpectError bool `json:"expectError,omitempty"`
	// Mutates permits a tool that does not declare readOnlyHint. Such a call is made once, in the first era.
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

// Canonical returns the call with its arguments and answers in the one form that is digested
// and sent: compact, with sorted keys and no key twice.
func (c PlannedCall) Canonical() PlannedCall {
	for _, object := range []*json.RawMessage{&c.Arguments, &c.Answers} {
		var value any
		decoder := json.NewDecoder(bytes.NewReader(*object))
		decoder.UseNumber()
		if decoder.Decode(&value) == nil {
			*object, _ = json.Marshal(value) // what was just decoded encodes
		}
	}
	return c
}

// String is the canonical call as JSON, for digests and comparisons.
func (c PlannedCall) String() string {
	encoded, _ := json.Marshal(c.Canonical()) // a record holds only valid JSON
	return string(encoded)
}

// CallReport is what came of a call. It never holds the result.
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
	// NewerPointer is a place in the outputSchema that the result meets as draft 7, but not in the schema's own, newer draft.
	NewerPointer string `json:"newerPointer,omitempty"`
	// Characters counts the part of the result that a model reads.
	Characters int `json:"characters,omitempty"`
	// Structured says how the structuredContent stands to the text. It is absent for a result without any.
	Structured Structured `json:"structured,omitempty"`
	// BareJSON marks a result without structuredContent whose first text is JSON, and no object.
	BareJSON bool `json:"bareJson,omitempty"`
	// Error is what the text of an error points to.
	Error CallError `json:"error,omitempty"`
	// Questions counts the server's requests for input, and Task says that the call ran as a task.
	Questions int  `json:"questions,omitempty"`
	Task      bool `json:"task,omitempty"`
}

// Structured matters since some clients show the model only a result's text, and others only its structuredContent.
type Structured string

// A result has no text, has JSON as its text, or has other text beside its structuredContent.
const (
	StructuredAlone    Structured = "alone"
	StructuredRepeated Structured = "repeated"
	StructuredApart    Structured = "apart"
)

// CallError is the class of an error's text.
type CallError string

// The classes. CallErrorOutput is the server's own SDK refusing a result that breaks
// the outputSchema, and CallErrorException reads like a bug, such as a null dereference.
const (
	CallErrorOutput    CallError = "output_invalid"
	CallErrorException CallError = "exception"
)

// ReadOnlyCall is a call under plan --call-read-only.
type ReadOnlyCall struct {
	CallReport
	// Tool is the digest of the tool's name, and Name the name under --record-names.
	Tool     string `json:"tool"`
	Name     string `json:"name,omitempty"`
	Position int    `json:"position"`
	// NoArguments says that the call failed with none, although the schema allows that.
	NoArguments bool `json:"noArguments,omitempty"`
	// ServerGone says that the server answered nothing more after the call, and Ended how a stdio server then ended.
	ServerGone bool     `json:"serverGone,omitempty"`
	Ended      *Process `json:"ended,omitempty"`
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
	// CallNotRepeated is a call that mutates, or that went unanswered, in the second era.
	CallNotRepeated CallOutcome = "not_repeated"
)

// The outcomes of a call that was sent.
const (
	CallOK CallOutcome = "ok"
	// CallFailed got no result, and its Exchange says why.
	CallFailed CallOutcome = "failed"
	// CallInputRequired asked for what its answers do not give, and CallEndless never stopped asking.
	CallInputRequired CallOutcome = "input_required"
	CallEndless       CallOutcome = "endless"
	// CallTaskFailed became a task that failed or was cancelled, and CallTaskUnfinished one that outlasted the wait.
	CallTaskFailed     CallOutcome = "task_failed"
	CallTaskUnfinished CallOutcome = "task_unfinished"
	CallMalformed      CallOutcome = "malformed"
	CallIsError        CallOutcome = "is_error"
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
		CallNotRepeated, CallEndless, CallTaskFailed, CallTaskUnfinished,
	}
}
