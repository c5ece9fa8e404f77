package probe

import (
	"context"

	"mcplumb/pkg/internal/act"
	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/probe/internal/doctor"
)

// Main runs the probe program, and returns its exit code.
func Main() int {
	act.TuneProcess()
	var opts Options
	return cli.Program{
		Name: "probe", Summary: "shake hands with each planned server, and record the facts", Usage: "[OPTIONS] [FILE...]",
		Description: "Reads the records of plan, and adds .probe to each server: the handshake, OAuth discovery and the\n" +
			"lists. Nothing is contacted or started without its --allow flag.",
		Example: "plan https://mcp.example.com/mcp | probe --allow-network | score | render",
		Options: &opts,
		Run: func(ctx context.Context, files []string, streams cli.Streams) error {
			opts.Files = files
			return Run(ctx, opts, streams.In, streams.Out, streams.Err)
		},
		Subcommands: []cli.Program{doctor.Command()},
	}.Main()
}
