package record

// Sandbox contains a stdio server.
type Sandbox struct {
	Kind SandboxKind `json:"kind"`
	// Image is pinned by digest, and only used by a container engine.
	Image string `json:"image,omitempty"`
}

// SandboxKind is the program that does the containing.
type SandboxKind string

// The sandboxes.
const (
	SandboxBwrap  SandboxKind = "bwrap"
	SandboxDocker SandboxKind = "docker"
	SandboxPodman SandboxKind = "podman"
)

// Container reports whether the sandbox is a container engine, which needs an image.
func (k SandboxKind) Container() bool { return k == SandboxDocker || k == SandboxPodman }

// SandboxFault is why a sandbox did not run the server.
type SandboxFault string

// The sandbox faults.
const (
	SandboxNotInstalled SandboxFault = "not_installed"
	SandboxTooOld       SandboxFault = "too_old"
	SandboxAppArmor     SandboxFault = "apparmor"
	SandboxNoNamespaces SandboxFault = "no_namespaces"
	SandboxBadPackage   SandboxFault = "bad_package"
	SandboxNoImage      SandboxFault = "no_image"
	SandboxNoContainer  SandboxFault = "no_container"
	SandboxNoCommand    SandboxFault = "no_command"
	SandboxOther        SandboxFault = "other"
)
