package observe

import (
	"context"

	"mcplumb/pkg/internal/act"
	"mcplumb/pkg/internal/cli"
)

// Main runs the sse-observe program, and returns its exit code.
func Main() int {
	act.TuneProcess()
	var opts Options
	return cli.Program{
		Name: name, Summary: "watch each server's event stream, and record the facts", Usage: "[OPTIONS] [FILE...]",
		Description: "Reads the records of plan or probe, and adds .stream to each remote server: how its stream opens,\n" +
			"resumes, survives a disconnect, restarts and ends. It opens a session of its own.",
		Example: "plan https://mcp.example.com/mcp | probe --allow-network | sse-observe --allow-network | score | render",
		Options: &opts,
		Run: func(ctx context.Context, files []string, streams cli.Streams) error {
			opts.Files = files
			return Run(ctx, opts, streams.In, streams.Out, streams.Err)
		},
	}.Main()
}
