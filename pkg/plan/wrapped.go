package plan

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/outputs"
	"mcplumb/pkg/internal/safefile"
	"mcplumb/pkg/record"
)

// runWrapped holds the plan back until it is known that the wrapper's run may go ahead.
func runWrapped(ctx context.Context, opts Options, wrapper *cli.Wrapper, streams cli.Streams) error {
	var held bytes.Buffer
	planErr := Run(ctx, opts, streams.In, &held, streams.Err)
	if planErr == record.ErrIncomplete && len(opts.Call) > 0 {
		planErr = errors.New("--call was not made, since the server that it means may be among those that could not be read")
	}
	// A faulty entry or file costs only its own servers.
	goesAhead := planErr == nil || planErr == record.ErrIncomplete
	if planErr == errMistyped {
		planErr = record.ErrIncomplete
	}
	if held.Len() == 0 || ctx.Err() != nil {
		return planErr
	}
	if wrapper.Consent == "missing" {
		if err := requireConsent(opts, held.Bytes()); err != nil {
			return err
		}
	}
	for _, output := range wrapper.Writes {
		if output == "-" {
			continue
		}
		if err := protectInputs(output, opts, wrapper, held.Bytes()); err != nil {
			return err
		}
	}
	if wrapper.OutputDir != "" && goesAhead {
		file := safefile.File{Path: filepath.Join(wrapper.OutputDir, outputs.Plan), MakeFolder: true}
		if err := file.WriteBytes(held.Bytes()); err != nil {
			return err
		}
	}
	if !goesAhead && wrapper.Consent == "given" && holdsServers(held.Bytes()) {
		return planErr
	}
	_, err := held.WriteTo(streams.Out)
	return cmp.Or(err, planErr)
}

func holdsServers(plan []byte) bool {
	for range recordsOf(plan, record.KindServer) {
		return true
	}
	return false
}

func recordsOf(plan []byte, kind record.Kind) iter.Seq[*record.Record] {
	return func(yield func(*record.Record) bool) {
		reader := record.NewReader(bytes.NewReader(plan), "the plan")
		for {
			r, err := reader.Next()
			if errors.Is(err, io.EOF) || err == nil && r.Kind == kind && !yield(r) {
				return
			}
		}
	}
}

// requireConsent refuses a URL, command or --call that would not be checked. Only a file is worth reviewing unasked.
func requireConsent(opts Options, plan []byte) error {
	onlyFiles := !slices.ContainsFunc(opts.Files, func(name string) bool {
		info, err := os.Stat(name)
		return err != nil || !info.IsDir() && !info.Mode().IsRegular()
	})
	if onlyFiles && len(opts.Files) > 0 && len(opts.Command)+len(opts.Call) == 0 {
		return nil
	}
	var flags []string
	for r := range recordsOf(plan, record.KindServer) {
		if s, err := r.Server(); err == nil && (s.Source == nil || len(opts.Call) > 0 && s.Plan.Active()) {
			needed := "--allow-exec"
			if s.Plan.Remote() {
				needed = "--allow-network"
			}
			flags = append(append(flags, needed), s.Plan.ApprovalRequirements...)
		}
	}
	if flags == nil {
		return nil
	}
	// Under the wrapper, --login and --call are their own consent.
	flags = slices.DeleteFunc(flags, func(flag string) bool {
		return flag == "--allow-login" && opts.Login || flag == "--allow-calls" && len(opts.Call) > 0 && opts.Calls == "" && !opts.CallReadOnly
	})
	slices.Sort(flags)
	return fmt.Errorf("nothing was checked, as no consent flag was given; add %s, or --plan-only to check only the plan", strings.Join(slices.Compact(flags), " "))
}

// protectInputs refuses an output that leads to a file of the command line, or to one that was found from there.
func protectInputs(output string, opts Options, wrapper *cli.Wrapper, plan []byte) error {
	file := safefile.File{Path: output}
	file.Inputs.Add(append(wrapper.Reads, wrapper.Baseline)...)
	if outputs.IsForeign(output) {
		configs := foundConfigs(opts)
		file.Inputs.Add(configs...)
		for r := range recordsOf(plan, record.KindSource) {
			if source, err := r.Source(); err == nil {
				configs = append(configs, source.Path)
				file.Inputs.Add(source.Path)
			}
		}
		for _, name := range configs {
			if loaded, err := config.Load(config.Path{Name: name}); err == nil && loaded.DependsOn(output) {
				file.Inputs.Add(output)
			}
		}
		for r := range recordsOf(plan, record.KindServer) {
			if s, err := r.Server(); err == nil {
				for _, word := range append(s.Plan.Args, s.Plan.Command) {
					value := word[strings.LastIndex(word, "=")+1:] // as in --env-file=.env
					file.Inputs.Add(word, filepath.Join(s.Plan.Cwd, word), value, filepath.Join(s.Plan.Cwd, value))
				}
			}
		}
	}
	return file.Check()
}

// foundConfigs includes those that hold no server or cannot be parsed. Planning has reported any error.
func foundConfigs(opts Options) (configs []string) {
	if opts.Installed {
		setup, _ := config.Installed("")
		configs = setup.Paths()
	}
	folders := opts.Files
	if len(folders) == 0 && opts.ChangedSince != "" {
		folders = []string{"."}
	}
	for _, folder := range folders {
		found, _ := config.Discover(folder)
		configs = append(configs, found...)
	}
	return configs
}
