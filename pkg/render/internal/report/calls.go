package report

import (
	"cmp"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
)

// Call is a call that the operator planned, and what came of it.
type Call struct {
	Method, Target string
	// Outcome is empty when probe never got to the call.
	Outcome record.CallOutcome
	// Sent says that Millis and Bytes were measured.
	Sent   bool
	Millis float64
	Bytes  int
}

func newCalls(server *record.Server) []Call {
	var calls []Call
	for i, planned := range server.Plan.Calls {
		c := Call{Method: planned.Method(), Target: planned.Target()}
		for _, made := range verdict.CallReports(server, i) {
			if c.Outcome != "" && (c.Outcome != record.CallOK || made.Outcome == record.CallOK) {
				break // the second era shows only where it alone has a fault
			}
			c.Outcome, c.Bytes = made.Outcome, made.Bytes
			if made.Exchange != nil {
				c.Sent, c.Millis = true, made.Exchange.Millis
			}
		}
		calls = append(calls, c)
	}
	return calls
}

// Name tells the call from those of other tools.
func (c Call) Name() string { return c.Method + " " + c.Target }

// Status is skipped for a call that probe never got to.
func (c Call) Status() record.Status {
	switch c.Outcome {
	case record.CallOK:
		return record.StatusPass
	case "":
		return record.StatusSkipped
	case record.CallOutputUnchecked:
		return record.StatusWarn
	}
	return record.StatusFail
}

// Result words the outcome, with the time and the size.
func (c Call) Result() string {
	outcome := cmp.Or(strings.ReplaceAll(string(c.Outcome), "_", " "), "not made")
	return outcome + phrase.Brackets(phrase.If(c.Sent, phrase.Millis(c.Millis)), phrase.If(c.Bytes > 0, text.Plural(c.Bytes, "byte")))
}

// IsAboutCall reports whether the finding is the fault of the planned call at this index.
func (f Finding) IsAboutCall(index int) bool { return f.pointer == "/calls/"+strconv.Itoa(index) }
