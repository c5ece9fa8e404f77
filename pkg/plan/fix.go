package plan

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/edit"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/safefile"
	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/plan/internal/archive"
	"mcplumb/pkg/plan/internal/fix"
)

// FixOptions are the flags and arguments of plan fix.
type FixOptions struct {
	Apply  bool   `long:"apply" description:"Write the repairs, after a backup of each file, instead of printing a diff"`
	Client string `long:"client" value-name:"NAME" description:"Repair the configs for this client, instead of telling it from their path and shape"`
	// Files holds configs and folders.
	Files []string
}

func fixCommand() cli.Program {
	var opts FixOptions
	return cli.Program{
		Name:    "plan fix",
		Summary: "repair configs and plugin packages",
		Usage:   "[OPTIONS] (FILE | DIR)...",
		Description: "Prints a unified diff, and writes nothing without --apply. Comments, order and\n" +
			"layout stay as they are. What has no safe repair is named, and left alone.",
		Example: "plan fix . | git apply",
		Options: &opts,
		Run: func(ctx context.Context, args []string, streams cli.Streams) error {
			opts.Files = args
			return Fix(ctx, opts, streams.Out, streams.Err)
		},
	}
}

// Fix repairs what it can, even when some file cannot be read.
func Fix(ctx context.Context, opts FixOptions, stdout, stderr io.Writer) error {
	if len(opts.Files) == 0 {
		return errors.New("name a config or a folder; see plan fix --help")
	}
	if _, err := (&Options{Client: opts.Client}).settings(); err != nil {
		return err
	}
	fixer, seen := fix.New(!opts.Apply), map[string]bool{}
	var errs []error
	for _, argument := range opts.Files {
		errs = append(errs, fixArgument(fixer, config.Path{Name: argument, Client: opts.Client}, seen)...)
	}
	for _, note := range fixer.Notes {
		tell(stderr, note)
	}
	if opts.Apply {
		for _, file := range fixer.Changes {
			backup, err := save(ctx, file, safefile.File{})
			if errs = append(errs, err); err == nil {
				tell(stderr, file.Name+": written"+backup)
			}
		}
	} else {
		errs = append(errs, writeDiffs(fixer, stdout, stderr))
	}
	err := errors.Join(errs...)
	switch {
	case err != nil:
	case fixer.Repaired == 0 && fixer.Left == 0:
		tell(stderr, "nothing to fix")
	case fixer.Repaired == 0:
		tell(stderr, "nothing to fix here; "+text.Plural(fixer.Left, "problem")+" left, as listed above")
	case !opts.Apply:
		tell(stderr, text.Plural(fixer.Repaired, "repair")+" shown, and nothing written; pass --apply, or pipe the diff to git apply")
	}
	return err
}

func fixArgument(fixer *fix.Fixer, argument config.Path, seen map[string]bool) (errs []error) {
	info, err := os.Stat(argument.Name)
	switch {
	case err != nil:
		return []error{fmt.Errorf("%s: %w; plan fix takes a config or a folder", secret.Argument("", argument.Name, false).Text, errors.Unwrap(err))}
	case !info.IsDir() && archive.IsArchive(argument.Name):
		return []error{fmt.Errorf("%s: an archive cannot be repaired; fix the folder that it was packed from", argument.Name)}
	}
	pending := []config.Path{argument}
	if info.IsDir() {
		found, err := config.Discover(argument.Name)
		if pending = nil; err != nil {
			errs = append(errs, err)
		} else if len(found) == 0 {
			errs = append(errs, fmt.Errorf("%s: no MCP config was found", argument.Name))
		}
		for _, name := range found {
			pending = append(pending, config.Path{Name: paths.Display(name), Client: argument.Client})
		}
	}
	for len(pending) > 0 {
		path := pending[0]
		pending = pending[1:]
		real := paths.Resolve(path.Name)
		if seen[real] {
			continue
		}
		seen[real] = true
		if info.IsDir() && !paths.Under(paths.Resolve(argument.Name), real) {
			fixer.Leave(path.Name, "left as it is, because it is a link that leads out of the folder; name the file itself to repair it")
			continue
		}
		refers, err := fixer.Config(path, !info.IsDir())
		if err != nil {
			errs = append(errs, err)
		}
		for _, refer := range refers {
			pending = append(pending, config.Path{Name: paths.Display(refer.Name), Client: refer.Client})
		}
	}
	return errs
}

// writeDiffs names files from the working directory. git apply takes no
// path that leaves it, so for files elsewhere the names start at their project.
func writeDiffs(fixer *fix.Fixer, stdout, stderr io.Writer) error {
	base := paths.Resolve(".")
	holdsAll := func(folder string) bool {
		return !slices.ContainsFunc(fixer.Changes, func(file *edit.Text) bool { return !paths.Under(folder, paths.Resolve(file.Name)) })
	}
	if !holdsAll(base) {
		for base = filepath.Dir(paths.Resolve(fixer.Changes[0].Name)); !holdsAll(base) || strings.HasPrefix(filepath.Base(base), "."); {
			base = filepath.Dir(base)
		}
		tell(stderr, "the paths in the diff start at "+base)
	}
	for _, file := range fixer.Changes {
		name, _ := filepath.Rel(base, paths.Resolve(file.Name)) // both are absolute
		diff, err := fixer.Diff(file, name)
		if err == nil {
			_, err = io.WriteString(stdout, diff)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// save begins no write after an interrupt. Its result says where the backup is, to end a message with.
func save(ctx context.Context, file *edit.Text, rules safefile.File) (backup string, err error) {
	if ctx.Err() != nil {
		return "", fmt.Errorf("%s was left as it is: interrupted", file.Name)
	}
	if file.Exists() {
		if backup, err = backUp(file); err != nil {
			return "", fmt.Errorf("%s was left as it is, for lack of a backup: %w", file.Name, err)
		}
		backup = "; the old file is " + backup
	}
	return backup, file.Save(rules)
}

func tell(stderr io.Writer, message string) { cli.Say(stderr, "plan", errors.New(message)) }
