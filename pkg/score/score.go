// Package score is the stage that judges: it applies the rule catalog, a
// policy, a baseline and the gates to recorded facts. It contacts nothing.
package score

import (
	"context"
	"errors"
	"fmt"
	"io"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/record"
)

// Options are the flags of score. The zero value gives the defaults.
// The embedded Selection adds Where (--where) and AllowEmpty (--allow-empty).
type Options struct {
	cli.Selection
	PlanOnly                 bool     `long:"plan-only" description:"Gate on the plan alone; without this, a server that was not checked fails"`
	FailOn                   []string `long:"fail-on" value-name:"warn|RULE" description:"Also fail the gate on warnings, or on the rules that match this glob (repeatable)"`
	Gates                    []string `long:"gate" value-name:"JQ" unquote:"false" description:"A jq expression that must be true for every scored server (repeatable)"`
	RequireRemoteReliability bool     `long:"require-remote-reliability" description:"Fail the gate unless every enabled remote server's reliability is pass"`
	RequireCoverage          bool     `long:"require-coverage" description:"Fail the gate when the stream, the sign-in or anything else that applies went unchecked"`
	RequireClient            []string `long:"require-client" value-name:"NAME" description:"Fail the gate when a server is blocked or unknown in this client; score clients lists them (repeatable)"`
	RequireAuthorization     bool     `long:"require-authorization" description:"Fail a remote server that serves a client without a credential"`
	RequireWhole             bool     `long:"require-whole" description:"Fail the gate when servers were filtered out or shards are missing"`
	Listing                  []string `long:"listing" value-name:"claude|chatgpt|registry" description:"Add the checklist of this directory; a requirement that is not met fails the gate (repeatable)"`
	Policy                   string   `long:"policy" value-name:"FILE|NAME" description:"A YAML or JSON policy, or one of mcp-strict, security and codex-publish"`
	Now                      string   `long:"now" value-name:"YYYY-MM-DD" description:"The date against which suppressions expire, instead of today in UTC"`
	Baseline                 string   `long:"baseline" value-name:"FILE" description:"An earlier scored capture: only new findings fail the gate, and drift is reported"`
	FailOnDrift              string   `long:"fail-on-drift" value-name:"breaking|any" description:"Fail the gate on such changes since the baseline, and when no server could be compared"`
	Advisories               []string `long:"advisories" value-name:"FILE" description:"The JSON of npm audit or osv-scanner, whose advisories become findings (repeatable)"`
	ExitZero                 bool     `long:"exit-zero" description:"Exit 0 even when the gate fails"`
	// Files are read in turn. With none, standard input is.
	Files []string
}

// Run scores a stream. It returns [record.ErrGateFailed] when the gate fails.
func Run(ctx context.Context, opts Options, stdin io.Reader, stdout, stderr io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	judge, err := newJudge(opts)
	if err != nil {
		return err
	}
	defer judge.close()
	in, err := stream.NewInput(ctx, "score", opts.Selection, cli.Streams{In: stdin, Out: stdout, Err: stderr})
	if err != nil {
		return err
	}
	out := record.NewWriter(stdout)
	var totals totals
	emit := func(o outcome) error {
		switch {
		case o.record == nil:
			return nil
		case o.postponed:
			totals.postponed = append(totals.postponed, o)
			return nil
		}
		totals.add(o)
		return out.Write(o.record)
	}
	if err := inOrder(in.Relayed(opts.Files), judge.score, out.Flush, emit); err != nil {
		return err
	}
	for _, o := range judge.lastSources(&totals) {
		if err := emit(o); err != nil {
			return err
		}
	}
	for _, problem := range totals.problems {
		in.Complain(problem)
	}
	end, inputErr := in.Finish()
	end.Summary = judge.summarize(&totals, end, inputErr)
	for _, notice := range end.Summary.Notices {
		cli.Say(stderr, "score", errors.New(notice))
	}
	if err := out.Write(in.EndRecord(end)); err != nil {
		return err
	}
	if err := out.Flush(); err != nil {
		return err
	}
	if inputErr != nil || opts.ExitZero {
		return inputErr
	}
	return gateError(end.Summary)
}

// gateError spells out only a reason that no server's record shows.
func gateError(summary *record.Summary) error {
	switch {
	case summary.Gate == record.StatusPass:
		return nil
	case len(summary.GateReasons) > 0:
		return fmt.Errorf("%w: %s", record.ErrGateFailed, summary.GateReasons[0])
	}
	return record.ErrGateFailed
}
