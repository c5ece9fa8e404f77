package record

// Process is one run of a stdio server.
type Process struct {
	Stopped Stop `json:"stopped"`
	// ExitCode is set when the process ended by itself before it was asked to.
	ExitCode *int `json:"exitCode,omitempty"`
	// AskedLate says that it sent a request after stdin closed, and so may have waited for the answer.
	AskedLate bool `json:"askedLate,omitempty"`
	// LeftChildren says that descendants outlived it, and were killed.
	LeftChildren bool `json:"leftChildren,omitempty"`
	// CleanupFailed says that its container could not be removed.
	CleanupFailed bool `json:"cleanupFailed,omitempty"`
	// SandboxFault is set when the sandbox never ran the server.
	SandboxFault SandboxFault `json:"sandboxFault,omitempty"`
	// WroteHeaders says that it wrote a Content-Length header, as a language
	// server does, and NeedsHeaders that it answered only after it was sent one.
	WroteHeaders bool `json:"wroteHeaders,omitempty"`
	NeedsHeaders bool `json:"needsHeaders,omitempty"`
}

// Stop is what it took to end a process.
type Stop string

// The ways a process ends.
const (
	StopEarly Stop = "early"
	StopStdin Stop = "stdin"
	StopTerm  Stop = "sigterm"
	StopKill  Stop = "sigkill"
)
