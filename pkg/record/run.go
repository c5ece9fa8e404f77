package record

import "slices"

// ClientRun is what a real client made of a server, under plan --try-client.
type ClientRun struct {
	Client ClientName `json:"client"`
	// Version is the one that the client gave in its handshake. It has only digits and dots.
	Version string `json:"version,omitempty"`
	// Fault says why the run shows nothing about the server. Tools and Calls are then absent.
	Fault RunFault `json:"fault,omitempty"`
	// Isolated says that the client ran in a network namespace of its own.
	Isolated bool `json:"isolated,omitempty"`
	// Configured says that the client took the config and contacted the server,
	// Connected that it went on after the handshake, and Listed that it asked for the tools.
	Configured bool `json:"configured"`
	Connected  bool `json:"connected"`
	Listed     bool `json:"listed"`
	// Tools follows the order of [Probe.Tools]. Those that only this client was offered come last.
	Tools []RunTool `json:"tools,omitempty"`
	// Calls has an outcome for each call of the plan.
	Calls []RunCall `json:"calls,omitempty"`
	// SessionsLeftOpen counts the client's sessions that the server was not asked to delete.
	SessionsLeftOpen int     `json:"sessionsLeftOpen,omitempty"`
	Millis           float64 `json:"ms,omitempty"`
}

// RunFault is why a client was not run, or why its run cannot be believed.
type RunFault string

// The reasons for which a client was not started.
const (
	// RunNotAllowed lacked --allow-exec.
	RunNotAllowed   RunFault = "not_allowed"
	RunNotInstalled RunFault = "not_installed"
	// RunNoServer says that probe itself could not reach the server, or was not let in.
	RunNoServer RunFault = "no_server"
)

// The ways in which a run breaks.
const (
	RunNotStarted RunFault = "not_started"
	// RunExited is a client that ended before the stand-in model had seen enough.
	RunExited  RunFault = "exited"
	RunTimeout RunFault = "timeout"
	// RunNoControl is a client that did not show the model the tool of a healthy server either.
	RunNoControl RunFault = "no_control"
	// RunSignIn is a client that was told to sign in, which the relay does not carry.
	RunSignIn RunFault = "sign_in"
	// RunRelay says that the relay held something back, for a bound or for the address policy.
	RunRelay RunFault = "relay"
)

// RunTool is what became of one tool on its way to the model.
type RunTool struct {
	Fate ToolFate `json:"fate"`
	// Renamed leaves out the prefix that a client puts before every name.
	Renamed            bool `json:"renamed,omitempty"`
	SchemaChanged      bool `json:"schemaChanged,omitempty"`
	DescriptionChanged bool `json:"descriptionChanged,omitempty"`
}

// ToolFate says whether a tool reached the model.
type ToolFate string

// The fates of a tool.
const (
	ToolReached ToolFate = "reached"
	// ToolDropped was served to the client, and ToolNotFetched never was.
	ToolDropped    ToolFate = "dropped"
	ToolNotFetched ToolFate = "not_fetched"
	// ToolWithheld is not meant for this client's model: the server left it out of
	// the client's list, or marked it as only for an app.
	ToolWithheld ToolFate = "withheld"
)

// Lost reports whether the client is the reason that the model lacks the tool.
func (f ToolFate) Lost() bool { return f != ToolReached && f != ToolWithheld }

// RunCall is what came of a planned call that the stand-in model ordered.
type RunCall string

// The outcomes of a call through a client. They concern the text and structuredContent of its result.
const (
	RunCallWhole RunCall = "whole"
	// RunCallStructured is a result of which the model got the structuredContent, and not the text.
	RunCallStructured RunCall = "structured_only"
	RunCallPartial    RunCall = "partial"
	RunCallLost       RunCall = "lost"
	// RunCallNoText is a result with nothing to compare, such as an image.
	RunCallNoText RunCall = "no_text"
	// RunCallNotSent is a call that the client did not pass on, and RunCallNoResult one for which it got no result.
	RunCallNotSent  RunCall = "not_sent"
	RunCallNoResult RunCall = "no_result"
	// RunCallSkipped was not ordered: it mutates, is no tool call, was not sent by probe either, or its tool was lost.
	RunCallSkipped RunCall = "skipped"
)

// RunOf finds a client's run. It is nil when the plan does not try that client, or probe did not reach the server.
func (p *Probe) RunOf(client ClientName) *ClientRun {
	for i := 0; p != nil && i < len(p.Clients); i++ {
		if run := &p.Clients[i]; run.Client == client && run.Fault != RunNoServer {
			return run
		}
	}
	return nil
}

// ToolsOf is Tools, with an entry for every tool that probe listed.
func (r *ClientRun) ToolsOf(p *Probe) []RunTool {
	return slices.Concat(r.Tools, slices.Repeat([]RunTool{{Fate: ToolNotFetched}}, max(len(p.Tools)-len(r.Tools), 0)))
}

// Basis says what a client's verdict rests on.
type Basis string

// A profile is the client's known limits, held against what probe saw.
const (
	BasisRun     Basis = "run"
	BasisProfile Basis = "profile"
)
