package plan

import (
	"context"
	"errors"
	"slices"

	"mcplumb/pkg/internal/cli"
)

// Main runs plan on the process's arguments, and returns its exit code.
func Main() int {
	var opts Options
	return cli.Program{
		Name:    "plan",
		Summary: "list exactly what would be done to each MCP server",
		Usage:   "[OPTIONS] [URL | FILE | DIR]... [-- COMMAND [ARG]...]",
		Description: "A FILE is a client config, a list of URLs, a CSV or TSV with a url column, or a\n" +
			"stream of records; with no argument, plan reads standard input.\n" +
			"A DIR is searched for configs and plugins, and so is a .tgz or .mcpb archive.\n" +
			"plan resolves no name and starts no server, and writes no secret.",
		Example:      "plan https://mcp.example.com/mcp | probe --allow-network | score | render",
		Options:      &opts,
		TakesCommand: true,
		Run: func(ctx context.Context, args []string, streams cli.Streams) error {
			opts.Files = args
			if i := slices.Index(args, "--"); i >= 0 {
				if opts.Files, opts.Command = args[:i], args[i+1:]; len(opts.Command) == 0 {
					return errors.New("-- must be followed by a command")
				}
			}
			if wrapper := cli.Wrapped(ctx); wrapper != nil {
				return runWrapped(ctx, opts, wrapper, streams)
			}
			return Run(ctx, opts, streams.In, streams.Out, streams.Err)
		},
		Subcommands: []cli.Program{fixCommand(), exportCommand(), initCommand()},
	}.Main()
}
