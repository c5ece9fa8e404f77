package clients

import (
	"slices"
	"strings"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// Fault is a message that breaks the protocol, as a finding's evidence describes it.
type Fault struct {
	record.Evidence
	// Found is what stood at the pointer.
	Found record.JSONType
	// Initializes says that the server's initialize works.
	Initializes bool
}

// Reaction is what the client does on a fault. It is empty where the fault's rule, or the client's SDK, decides.
func (c *Client) Reaction(f Fault) record.Fit {
	if c.Reacts == nil {
		return ""
	}
	return c.Reacts(f)
}

const (
	works = record.FitWorks
	// leftToLimits is for a fault that the client's limits tell apart more finely.
	leftToLimits = works
)

func (f Fault) breaks(requirements ...spec.Requirement) bool {
	return slices.Contains(requirements, spec.Requirement{Name: f.Requirement})
}

// discoverFailed reports a server/discover without a result, after which a client can fall back to initialize.
func (f Fault) discoverFailed() bool {
	return f.Method == "server/discover" && f.Pointer == "" && f.Initializes
}

// nullCursor also holds for an older capture, which does not say what the cursor was.
func (f Fault) nullCursor() bool {
	return f.breaks(spec.ListCursorType) && (f.Found == record.JSONNull || f.Found == "")
}

// toolMember names the member of a listed tool in which the fault lies, if it lies in one.
func (f Fault) toolMember() string {
	if steps := strings.Split(f.Pointer, "/"); len(steps) > 3 && steps[1] == "tools" {
		return steps[3]
	}
	return ""
}

func (f Fault) within(schema string) bool { return f.toolMember() == schema }

// inOptionalNull reports a null in a member that a tool need not have.
func (f Fault) inOptionalNull() bool {
	return f.Found == record.JSONNull && !slices.Contains([]string{"", "name"}, f.toolMember())
}

// rustReacts holds for Codex and Copilot CLI, which decode messages into fixed types: null
// stands for an absent member, unknown members are skipped, and a schema may be any object.
func rustReacts(f Fault) record.Fit {
	switch {
	case f.discoverFailed(), f.within("inputSchema"), f.within("outputSchema"), f.inOptionalNull():
		return works
	case f.nullCursor(), f.breaks(spec.RPCResultMembers, spec.CapabilityToolsDeclared):
		return works
	case f.Method == "initialize" && f.Pointer != "":
		// The facts do not say what stood there. Where a member is optional, that is nearly always null.
		needed := []string{"protocolVersion", "capabilities", "capabilities/tools", "serverInfo", "serverInfo/name", "serverInfo/version"}
		if !slices.Contains(needed, strings.TrimPrefix(f.Pointer, "/result/")) {
			return works
		}
		return blocked
	case f.toolMember() != "" && !f.breaks(spec.TaskCapabilityDeclared), f.Method == "tools/list" && f.breaks(spec.ListTools, spec.ListCursorType, spec.ListCursorRepeats):
		return blocked
	}
	return ""
}
