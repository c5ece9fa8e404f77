// Package observe is the sse-observe stage: it watches each server's event
// stream through its life, and records facts about it, never its content.
package observe

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"mcplumb/pkg/internal/act"
	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/record"
)

const (
	name          = "sse-observe"
	defaultWindow = 300 * time.Millisecond
	maxWindow     = time.Hour
)

// Options are sse-observe's flags. The zero value consents to nothing.
//
// The embedded Settings adds these fields, each set by the flag of that name:
//   - input: Files, Where, AllowEmpty
//   - consent: AllowNetwork, AllowLocalNetwork, AllowCIDR, AllowSessionLifecycle, AllowEnv, AllowConfigSecrets, AllowLogin
//   - credentials: EnvFile, ClientCert, ClientKey, TokenFile, LoginTimeout, ShowErrors
//   - approval: ApprovedPlan, ApprovalDigest (--runtime-approval-digest), RequireApproval (--require-runtime-approval)
//   - network: Timeout, Retries, Wait, CAFile, Resolve, Proxy, Concurrency, PerHost, Verbose (--verbose-runtime)
type Options struct {
	act.Settings

	Window      time.Duration `long:"window" value-name:"DURATION" description:"How long a stream is watched; above the default, the watch runs its full length (default: 300ms)"`
	ExpectEvent bool          `long:"expect-event" description:"Wait the whole timeout for an event, and count a quiet stream as inconclusive"`
	Raw         bool          `long:"raw" description:"Read a captured event stream, and write one record for each frame"`
}

// Run reads plans, probed or not, and writes each with its .stream member.
func Run(ctx context.Context, opts Options, stdin io.Reader, stdout, stderr io.Writer) error {
	if opts.Raw {
		return describeCaptures(ctx, opts, stdin, stdout)
	}
	if opts.Window = cmp.Or(opts.Window, defaultWindow); opts.Window < 0 || opts.Window > maxWindow {
		return errors.New("--window must be above 0 and at most 1h")
	}
	stage := act.Stage[record.Stream]{
		Name: name, Member: "stream", Column: 26,
		Wants:     func(s *record.Server) bool { return s.Plan.Remote() && (s.Probe == nil || s.Probe.Connected()) },
		ExtraTime: func(*record.Server) time.Duration { return 3 * opts.Window },
		Visit: func(ctx context.Context, target *act.Target) (*record.Stream, *record.Visit) {
			o := &observer{Target: target, opts: &opts, facts: &record.Stream{ExpectEvent: opts.ExpectEvent}}
			o.observe(ctx)
			return o.facts, &o.facts.Visit
		},
	}
	return stage.Run(ctx, opts.Settings, cli.Streams{In: stdin, Out: stdout, Err: stderr})
}
