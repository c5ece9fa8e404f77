package record

// ClientName names an MCP client, a model API or an official SDK.
type ClientName string

// Fit is how well a server suits a client.
type Fit string

// The fits.
const (
	// FitWorks means that no known limit of the client is broken.
	FitWorks Fit = "works"
	// FitDegraded means that the client alters something, or that one weak report says it fails.
	FitDegraded Fit = "degraded"
	// FitBlocked means that the client cannot connect, or cannot use some tool.
	FitBlocked Fit = "blocked"
	// FitUnknown means that facts are missing, about the server or about the client.
	FitUnknown Fit = "unknown"
)

// ClientVerdict is what one client makes of a server.
type ClientVerdict struct {
	Verdict Fit   `json:"verdict"`
	Basis   Basis `json:"basis,omitempty"`
	// Version is the one that was run, or else the one that the profile was checked against.
	Version string `json:"version,omitempty"`
	// Required says that the user named the client, with --require-client.
	Required bool `json:"required,omitempty"`
	// Reasons has the worst first.
	Reasons []ClientReason `json:"reasons,omitempty"`
	// Widgets is set for an application that is not blocked, when the server has any.
	Widgets Rendering `json:"widgets,omitempty"`
}

// ClientReason is one limit of a client that a server breaks, or a fact that is missing.
type ClientReason struct {
	// Limit is an id that score clients lists, or the id of a rule. A missing fact has none.
	Limit   string `json:"limit,omitempty"`
	Verdict Fit    `json:"verdict"`
	// Message is a few words on what was seen, and Detail the limit as a sentence.
	Message string `json:"message"`
	Detail  string `json:"detail,omitempty"`
	// Fix is a few words on what to change. A rule's fix is in its finding.
	Fix string `json:"fix,omitempty"`
	// Minor marks what is not worth acting on: harmless rewriting, a passing blip, or weak evidence.
	Minor bool `json:"minor,omitempty"`
	// Tool is the first tool concerned: its name, or else "index" and its position from 0.
	Tool string `json:"tool,omitempty"`
}

// ClientTally counts servers by their verdict for one client.
type ClientTally struct {
	Works    int `json:"works"`
	Degraded int `json:"degraded"`
	Blocked  int `json:"blocked"`
	Unknown  int `json:"unknown"`
}
