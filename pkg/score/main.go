package score

import (
	"context"

	"mcplumb/pkg/internal/cli"
)

// Main runs the score program, and returns its exit code.
func Main() int {
	cli.Pace{Bytes: 16 << 20, LeastPercent: 100, MostPercent: 400}.Apply()
	var opts Options
	return cli.Program{
		Name:    "score",
		Summary: "apply the rules and the gates to what was planned and observed",
		Usage:   "[OPTIONS] [FILE...]",
		Description: "Adds .score to each server and config file, and the summary to the end record.\n" +
			"It contacts nothing, so a capture can be scored again under other rules.\n" +
			"Exits 0 when the gate passes, 1 when it fails, and 2 on bad usage or input.",
		Example: "plan https://mcp.example.com/mcp | probe --allow-network | sse-observe --allow-network | score --fail-on warn | render",
		Options: &opts,
		Run: func(ctx context.Context, args []string, streams cli.Streams) error {
			opts.Files = args
			return Run(ctx, opts, streams.In, streams.Out, streams.Err)
		},
		Subcommands: append(catalogCommands(), suppressCommand(), metricsCommand()),
	}.Main()
}
