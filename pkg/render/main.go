package render

import (
	"context"

	"mcplumb/pkg/internal/cli"
)

// Main runs the render program and returns its exit code.
func Main() int {
	cli.Pace{Bytes: 12 << 20, LeastPercent: 50, MostPercent: 300}.Apply() // nearly all of a large heap is the report, which stays
	var opts Options
	return cli.Program{
		Name:    "render",
		Summary: "write a report of a plan or of scored results",
		Usage:   "[OPTIONS] [FILE...]",
		Description: "Reads records from the files or standard input, and repeats their verdict in its\n" +
			"exit code. A plan in markdown is the document to review before approving it.\n" +
			"Captures of several dates, given as files, make a trend in html.",
		Example: "plan https://mcp.example.com/mcp | probe --allow-network | sse-observe --allow-network | score | render",
		Options: &opts,
		Run: func(ctx context.Context, args []string, streams cli.Streams) error {
			opts.Files = args
			return Run(ctx, opts, streams.In, streams.Out, streams.Err)
		},
	}.Main()
}
