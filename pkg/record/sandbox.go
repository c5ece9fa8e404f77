package record

// Sandbox contains a stdio server.
type Sandbox struct {
	Kind SandboxKind `json:"kind"`
	// Image is pinned by digest, and only used by Docker.
	Image string `json:"image,omitempty"`
}

// SandboxKind is the program that does the containing.
type SandboxKind string

// The sandboxes.
const (
	SandboxBwrap  SandboxKind = "bwrap"
	SandboxDocker SandboxKind = "docker"
)
