package plan

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/edit"
	"mcplumb/pkg/internal/safefile"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/plan/internal/export"
	"mcplumb/pkg/record"
)

// ExportOptions are the flags and arguments of plan export.
type ExportOptions struct {
	Client    string   `long:"client" value-name:"NAME" description:"The client to write for; --into tells it from the path"`
	Into      string   `long:"into" value-name:"FILE" description:"Merge the servers into this config, after a backup, instead of printing them"`
	Name      string   `long:"name" value-name:"NAME" description:"Give the one server this name"`
	From      string   `long:"from" value-name:"NAME" description:"Read the input as this client does, instead of telling it from its path and shape"`
	Installed bool     `long:"installed" description:"Also export the servers of your own client configs"`
	Where     string   `long:"where" value-name:"JQ" unquote:"false" description:"Export only the servers for which this jq expression is true"`
	Headers   []string `long:"header" short:"H" value-name:"'NAME: VALUE'" unquote:"false" description:"Add this header to every remote server; write a secret as ${VARIABLE}"`
	Env       []string `long:"env" value-name:"NAME=VALUE" unquote:"false" description:"Set a variable for the command after --; write a secret as ${VARIABLE}"`
	ExpandEnv []string `long:"expand-env" value-name:"NAME" description:"Declare this variable public, and write its value in place of the reference"`
	KeepURL   bool     `long:"keep-url" description:"Declare URL paths and queries public, and copy them as written"`

	// Files and Command are the input, as in [Options].
	Files, Command []string
}

func exportCommand() cli.Program {
	var opts ExportOptions
	return cli.Program{
		Name:    "plan export",
		Summary: "write servers in a client's own config format",
		Usage:   "(--client NAME | --into FILE) [OPTIONS] [URL | FILE | DIR]... [-- COMMAND [ARG]...]",
		Description: "Takes the input that plan takes. Variables stay references. Denied entries and\n" +
			"secrets are never copied. The exit code is 1 when a server had to be left out.",
		Example:      "plan export --into .cursor/mcp.json .mcp.json",
		Options:      &opts,
		TakesCommand: true,
		Run: func(ctx context.Context, args []string, streams cli.Streams) error {
			opts.Files = args
			if i := slices.Index(args, "--"); i >= 0 {
				opts.Files, opts.Command = args[:i], args[i+1:]
			}
			return Export(ctx, opts, streams.In, streams.Out, streams.Err)
		},
	}
}

// Export writes the servers of the input for a client. It returns
// [record.ErrGateFailed] when it wrote the others, but had to leave one out.
func Export(ctx context.Context, opts ExportOptions, stdin io.Reader, stdout, stderr io.Writer) error {
	// A pipe can be read only once, and only after the target is known to be sound.
	input := sync.OnceValues(func() ([]*record.Server, error) { return opts.servers(ctx, stdin, stderr) })
	var result export.Result
	var backup string
	err := edit.Retry(func() error {
		target, err := export.Open(opts.Client, opts.Into)
		if err != nil {
			return err
		}
		servers, err := input()
		if err != nil {
			return err
		}
		switch result, err = target.Add(servers, opts.Name); {
		case err != nil:
		case result.Written == 0:
			err = fmt.Errorf("%w: no server could be exported", record.ErrGateFailed)
		case opts.Into == "":
			_, err = stdout.Write(target.Bytes())
		default:
			backup, err = save(ctx, target.Text, opts.guards(servers, stdin))
		}
		return err
	})
	for _, note := range result.Notes {
		tell(stderr, note)
	}
	if err == nil && opts.Into != "" {
		tell(stderr, opts.Into+": added "+text.Plural(result.Written, "server")+backup)
	}
	if err == nil && result.Refused > 0 {
		return record.ErrGateFailed
	}
	return err
}

// guards keep the files that the servers come from as they are, and a new file as private as they are.
func (o *ExportOptions) guards(servers []*record.Server, stdin io.Reader) (rules safefile.File) {
	rules.Sources = slices.Clone(o.Files)
	for _, s := range servers {
		if s.Source != nil {
			rules.Sources = append(rules.Sources, s.Source.Path)
		}
	}
	if rules.Inputs.AddStream(stdin); len(rules.Inputs) > 0 {
		rules.Sources = append(rules.Sources, "/dev/stdin")
	}
	rules.Sources = slices.Compact(rules.Sources)
	rules.Inputs.Add(rules.Sources...)
	return rules
}

func (o *ExportOptions) servers(ctx context.Context, stdin io.Reader, stderr io.Writer) (servers []*record.Server, err error) {
	opts := Options{
		Client: o.From, Installed: o.Installed, Headers: o.Headers, Env: o.Env, ExpandEnv: o.ExpandEnv, KeepURL: o.KeepURL,
		Files: o.Files, Command: o.Command,
	}
	opts.Where = o.Where
	var planned bytes.Buffer
	if err := Run(ctx, opts, stdin, &planned, stderr); err != nil {
		return nil, fmt.Errorf("nothing was exported: %w", err)
	}
	for r := range recordsOf(planned.Bytes(), record.KindServer) {
		s, _ := r.Server() // Run has decoded it
		servers = append(servers, s)
	}
	return servers, nil
}
