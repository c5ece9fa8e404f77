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
	// StrayedLate says that it wrote a line that is no message, after one that was.
	StrayedLate bool `json:"strayedLate,omitempty"`
	// WroteHeaders says that it wrote a Content-Length header, as a language
	// server does, and NeedsHeaders that it answered only after it was sent one.
	WroteHeaders bool `json:"wroteHeaders,omitempty"`
	NeedsHeaders bool `json:"needsHeaders,omitempty"`
	// Cause is what its output points to, when it ended by itself or never answered.
	Cause Cause `json:"cause,omitempty"`
	// Port is the TCP port on which it listened instead of reading stdin.
	Port int `json:"port,omitempty"`
	// DiedAfterMillis is how long it outlived the handshake, when it ended with no request waiting.
	DiedAfterMillis float64 `json:"diedAfterMs,omitempty"`
}

// Cause is why a server died, or never answered.
type Cause string

// The causes. Silent wrote nothing at all, and Unknown nothing that is recognised.
const (
	CauseNoModule     Cause = "module_not_found"
	CauseNoPackage    Cause = "package_not_found"
	CauseNoProgram    Cause = "program_not_found"
	CauseNoFile       Cause = "file_not_found"
	CauseOldRuntime   Cause = "runtime_too_old"
	CauseWrongBuild   Cause = "wrong_build"
	CauseNoVariable   Cause = "variable_missing"
	CauseBadArgument  Cause = "bad_argument"
	CausePortInUse    Cause = "port_in_use"
	CauseNoPermission Cause = "no_permission"
	CauseDownloading  Cause = "downloading"
	CauseNoDownload   Cause = "download_failed"
	CauseNoEngine     Cause = "engine_not_running"
	CauseNoService    Cause = "service_unreachable"
	CauseNoMemory     Cause = "out_of_memory"
	CauseLineEnds     Cause = "crlf_script"
	CauseSyntax       Cause = "syntax_error"
	CauseException    Cause = "exception"
	CausePrompt       Cause = "waits_for_person"
	CauseServesHTTP   Cause = "serves_http"
	CauseSilent       Cause = "silent"
	CauseUnknown      Cause = "unknown"
)

// Stop is what it took to end a process.
type Stop string

// The ways a process ends.
const (
	StopEarly Stop = "early"
	StopStdin Stop = "stdin"
	StopTerm  Stop = "sigterm"
	StopKill  Stop = "sigkill"
)
