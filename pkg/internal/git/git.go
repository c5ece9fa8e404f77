// Package git asks the git program about a repository.
package git

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// Output runs git in a folder. It neither writes to the repository nor starts its file monitor.
func Output(ctx context.Context, folder string, args ...string) (string, error) {
	output, err := exec.CommandContext(ctx, "git", append([]string{"-C", folder, "--no-optional-locks", "-c", "core.fsmonitor=false"}, args...)...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		cause, _, _ := strings.Cut(string(exit.Stderr), "\n")
		return "", fmt.Errorf("git %s: %s", args[0], strings.TrimPrefix(cause, "fatal: "))
	}
	return strings.TrimSuffix(string(output), "\n"), err
}
