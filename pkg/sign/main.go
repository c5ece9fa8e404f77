package sign

import (
	"context"
	"errors"

	"mcplumb/pkg/internal/cli"
)

// Main runs the sign program, and returns its exit code.
func Main() int {
	var opts Options
	return cli.Program{
		Name:    "sign",
		Summary: "sign a stream of records as evidence",
		Usage:   "(--key FILE | --key-env NAME | --sign-key-env NAME) [OPTIONS] [FILE...]",
		Description: "Passes the stream on, and appends an attestation record that covers all of it.\n" +
			"An incomplete stream is never signed. A failed gate is, and then the exit code is 1.",
		Example: "plan https://mcp.example.com/mcp | probe --allow-network | score | sign --key release.key > evidence.ndjson",
		Options: &opts,
		Run: func(ctx context.Context, args []string, streams cli.Streams) error {
			opts.Files = args
			return Run(ctx, opts, streams.In, streams.Out, streams.Err)
		},
		Subcommands: []cli.Program{verifyCommand(), keygenCommand()},
	}.Main()
}

func verifyCommand() cli.Program {
	var opts VerifyOptions
	return cli.Program{
		Name:    "sign verify",
		Summary: "check that evidence is as it was signed",
		Usage:   "(--key FILE | --key-env NAME | --sign-key-env NAME) [OPTIONS] [FILE...]",
		Description: "Checks each file, or standard input, and names every check that fails.\n" +
			"Without further flags it judges the signature alone, whatever the gate says.",
		Example: "cat evidence.ndjson | sign verify --key release.pub --require-pass --max-age 7d",
		Options: &opts,
		Run: func(ctx context.Context, args []string, streams cli.Streams) error {
			opts.Files = args
			return Verify(ctx, opts, streams.In, streams.Out, streams.Err)
		},
	}
}

func keygenCommand() cli.Program {
	var opts struct {
		Type keyType `long:"type" value-name:"ed25519|p256" default:"ed25519" description:"The kind of key"`
	}
	return cli.Program{
		Name:        "sign keygen",
		Summary:     "make a key pair",
		Usage:       "[OPTIONS] [NAME]",
		Description: "Writes NAME.key, readable by its owner alone, and NAME.pub. NAME defaults to mcplumb.\nNo file is ever overwritten.",
		Example:     "sign keygen release && sign --key release.key < run.ndjson | sign verify --key release.pub",
		Options:     &opts,
		Run: func(_ context.Context, args []string, streams cli.Streams) error {
			if len(args) > 1 {
				return errors.New("give one name for the pair")
			}
			name := "mcplumb"
			if len(args) == 1 {
				name = args[0]
			}
			return generatePair(opts.Type, name, streams.Out)
		},
	}
}
