package stdio

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// What every sandbox grants.
const (
	sandboxUser = "65532"
	tmpBytes    = "16777216"
)

// systemPaths leave out the rest of /etc, which holds a machine's secrets.
var systemPaths = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store",
	"/etc/alternatives", "/etc/ld.so.cache", "/etc/ld.so.conf", "/etc/ld.so.conf.d", "/etc/localtime", "/etc/ssl/certs", "/etc/ssl/openssl.cnf",
}

func isolation() []string {
	args := []string{"--unshare-all", "--unshare-user", "--die-with-parent", "--uid", sandboxUser, "--gid", sandboxUser, "--cap-drop", "ALL"}
	for _, path := range systemPaths {
		args = append(args, "--ro-bind-try", path, path)
	}
	return append(args, "--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev", "--size", tmpBytes, "--tmpfs", "/tmp")
}

// tryBubblewrap returns why no sandbox can be set up on this machine, if none can.
var tryBubblewrap = sync.OnceValue(func() record.SandboxFault {
	trial := exec.Command("bwrap", append(isolation(), "--", "/bin/sh", "-c", ":")...)
	trial.Env = []string{}
	if output, err := trial.CombinedOutput(); err != nil {
		return bubblewrapFault(string(output))
	}
	return ""
})

// bubblewrapFault classifies bwrap's own error message.
func bubblewrapFault(message string) record.SandboxFault {
	switch {
	case text.ContainsAny(message, "Unknown option"):
		return record.SandboxTooOld
	// AppArmor lets the namespace be made, and then denies all that needs a capability in it.
	case text.ContainsAny(message, "setting up uid map: Permission denied", "loopback: Failed RTM_NEW"):
		return record.SandboxAppArmor
	case text.ContainsAny(message, "new namespace"):
		return record.SandboxNoNamespaces
	case text.ContainsAny(message, "execvp "):
		return record.SandboxNoCommand
	}
	return record.SandboxOther
}

func (c Command) inBubblewrap(program string) (launch, StartFailure) {
	bwrap, err := exec.LookPath("bwrap")
	if err != nil {
		return launch{}, noSandbox(record.SandboxNotInstalled)
	}
	root, err := filepath.EvalSymlinks(c.Root)
	if err != nil || root == "/" {
		return launch{}, noSandbox(record.SandboxBadPackage)
	}
	if fault := tryBubblewrap(); fault != "" {
		return launch{}, noSandbox(fault)
	}
	args := isolation()
	// Binding /tmp itself would replace the private one with everybody's.
	if root != "/tmp" {
		args = append(args, "--ro-bind", root, c.Root)
	}
	// A home folder that is the package, or lies inside it, is covered up.
	cover := ""
	if home, err := filepath.EvalSymlinks(os.Getenv("HOME")); err == nil && paths.Under(root, home) {
		cover = filepath.Join(c.Root, strings.TrimPrefix(home, root))
		args = append(args, "--tmpfs", cover)
	}
	inPackage := root != "/tmp" && paths.Under(c.Root, program) && (cover == "" || !paths.Under(cover, program))
	inSystem := slices.ContainsFunc(systemPaths, func(path string) bool { return paths.Under(path, program) })
	if !inPackage && !inSystem {
		args = append(args, "--ro-bind", program, program)
	}
	if cover != "" {
		args = append(args, "--remount-ro", cover)
	}
	args = append(args, "--remount-ro", "/", "--chdir", cmp.Or(c.Dir, c.Root), "--args", "3", "--", program)
	// The config's variables are set inside, so that none can change how bwrap itself loads.
	var private strings.Builder
	for name, value := range environment(sandboxed(c.Env)) {
		private.WriteString("--setenv\x00" + name + "\x00" + value + "\x00")
	}
	return launch{Path: bwrap, Args: append(args, c.Args...), Private: private.String()}, StartFailure{}
}
