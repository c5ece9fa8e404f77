package plan

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/git"
	"mcplumb/pkg/internal/paths"
)

// runChanged plans the nearest package around each changed file, and the changed configs outside any.
func runChanged(ctx context.Context, opts Options, stdout, stderr io.Writer) error {
	if len(opts.Command) > 0 || opts.Installed {
		return errors.New("--changed-since takes folders and configs, not a command or --installed")
	}
	if len(opts.Files) == 0 {
		opts.Files = []string{"."}
	}
	changes, err := changedFiles(ctx, opts.ChangedSince)
	if err != nil {
		return fmt.Errorf("--changed-since: %w", err)
	}
	packages, configs, err := findTargets(opts.Files, opts.Client)
	if err != nil {
		return fmt.Errorf("--changed-since: %w", err)
	}
	picked := map[string]bool{}
	for _, change := range changes {
		root := filepath.Dir(change)
		for packages[root] == "" && root != "/" {
			root = filepath.Dir(root)
		}
		if packages[root] != "" {
			picked[packages[root]] = true
		} else if configs[change] != "" {
			picked[configs[change]] = true
		}
	}
	opts.ChangedSince, opts.AllowEmpty, opts.Files = "", true, slices.Sorted(maps.Keys(picked))
	if len(picked) == 0 {
		cli.Say(stderr, "plan", errors.New("no package or config has changed, so there is nothing to check"))
		stderr = io.Discard
	}
	return Run(ctx, opts, strings.NewReader(""), stdout, stderr)
}

// changedFiles gives the real paths of what differs from the revision, new files included.
func changedFiles(ctx context.Context, revision string) (changes []string, _ error) {
	top, err := git.Output(ctx, ".", "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	commit, err := git.Output(ctx, top, "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return nil, errors.New("it needs a git repository that has this revision; a shallow clone may lack it")
	}
	for _, args := range [][]string{{"diff", "-z", "--name-only", "--no-renames", commit, "--"}, {"ls-files", "-z", "--others", "--exclude-standard"}} {
		names, err := git.Output(ctx, top, args...)
		if err != nil {
			return nil, err
		}
		for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == 0 }) {
			path := filepath.Join(top, name)
			changes = append(changes, path, paths.Real(path)) // a link counts where it lies, and where it leads
		}
	}
	return changes, nil
}

// findTargets gives the packages and the other configs among the arguments, by their real paths.
func findTargets(arguments []string, client string) (packages, configs map[string]string, _ error) {
	packages, configs = map[string]string{}, map[string]string{}
	for _, argument := range arguments {
		info, err := os.Stat(argument)
		if err != nil && config.LooksLikeURL(argument) {
			return nil, nil, errors.New("it takes folders and configs, not a URL")
		} else if err != nil {
			return nil, nil, err
		}
		found := []string{argument}
		if info.IsDir() {
			if found, err = config.Discover(argument); err != nil {
				return nil, nil, err
			}
		}
		for _, name := range found {
			// A file that cannot be read stays a target, so that planning it says why.
			switch file, err := config.Load(config.Path{Name: name, Client: client}); {
			case err == nil && file.PackageRoot != "":
				packages[paths.Resolve(file.PackageRoot)] = file.PackageRoot
			case err != nil || !file.Unrelated:
				configs[paths.Resolve(name)] = name
			}
		}
	}
	return packages, configs, nil
}
