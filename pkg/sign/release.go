package sign

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"mcplumb/pkg/internal/git"
	"mcplumb/pkg/internal/paths"
)

// release is the state of the git checkout in which a stream was signed.
type release struct {
	Commit string   `json:"commit"`
	Tags   []string `json:"tags,omitempty"`
	Dirty  bool     `json:"dirty"`
}

func describeRelease(ctx context.Context, opts Options, inUse paths.FileSet) (*release, error) {
	root, err := git.Output(ctx, ".", "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, fmt.Errorf("--release: %w", err)
	}
	commit, err := git.Output(ctx, ".", "rev-parse", "--verify", "--quiet", "HEAD^{commit}")
	if err != nil {
		return nil, errors.New("--release: the repository has no commit")
	}
	tags, err := git.Output(ctx, ".", "tag", "--no-column", "--sort=refname", "--points-at", commit)
	if err != nil {
		return nil, fmt.Errorf("--release: %w", err)
	}
	inUse.Add(opts.Bundle)
	changed, err := firstChange(ctx, root, inUse)
	if err != nil {
		return nil, fmt.Errorf("--release: %w", err)
	}
	var refusals []error
	if changed != "" && !opts.AllowDirty {
		refusals = append(refusals, fmt.Errorf("--release: the tree is dirty (%s); commit or ignore the change, or pass --allow-dirty", changed))
	}
	if tags == "" && !opts.AllowUntagged {
		refusals = append(refusals, fmt.Errorf("--release: commit %.12s is untagged; tag it, or pass --allow-untagged", commit))
	}
	return &release{Commit: commit, Tags: strings.Fields(tags), Dirty: changed != ""}, errors.Join(refusals...)
}

// firstChange names a file that differs from the commit. An untracked file
// counts, unless this very command uses it: the shell creates the output first.
func firstChange(ctx context.Context, root string, inUse paths.FileSet) (string, error) {
	status, err := git.Output(ctx, ".", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none")
	for entry := range strings.SplitSeq(status, "\x00") {
		path, untracked := strings.CutPrefix(entry, "?? ")
		switch {
		case untracked && !inUse.Contains(filepath.Join(root, path)):
			return path + " is untracked", nil
		case !untracked && len(entry) > len("XY "):
			return entry[len("XY "):] + " was changed", nil
		}
	}
	return "", err
}
