// Package probe is the stage that shakes hands with each planned server, and
// records what it answers. It judges nothing.
package probe

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"mcplumb/pkg/internal/act"
	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/probe/internal/trial"
	"mcplumb/pkg/record"
)

const (
	defaultStartupTimeout = 30 * time.Second
	defaultWindow         = 300 * time.Millisecond
	maxWindow             = time.Hour
)

// Options are probe's flags. The zero value consents to nothing.
//
// The embedded Settings adds these fields, each set by the flag of that name:
//   - input: Files, Where, AllowEmpty
//   - consent: AllowNetwork, AllowLocalNetwork, AllowCIDR, AllowSessionLifecycle, AllowEnv, AllowConfigSecrets, AllowLogin
//   - credentials: EnvFile, ClientCert, ClientKey, TokenFile, LoginTimeout, ShowErrors
//   - approval: ApprovedPlan, ApprovalDigest (--runtime-approval-digest), RequireApproval (--require-runtime-approval)
//   - network: Timeout, Retries, Wait, CAFile, Resolve, Proxy, Concurrency, PerHost, Verbose (--verbose-runtime)
type Options struct {
	act.Settings

	AllowExec      bool          `long:"allow-exec" description:"Permit starting stdio servers, and the clients of plan --try-client"`
	StartupTimeout time.Duration `long:"startup-timeout" value-name:"DURATION" description:"Time for a stdio server's first answer (default: 30s)"`
	Window         time.Duration `long:"window" value-name:"DURATION" description:"How long a stdio server must keep running after its handshake (default: 300ms, and none at the basic level)"`
	ShowStderr     bool          `long:"show-stderr" description:"Relay what stdio servers and tried clients write on standard error; only the credentials that they were given are masked"`
	RecordNames    bool          `long:"record-names" description:"Record the names of each server, its tools and their arguments"`
	RecordCatalog  bool          `long:"record-catalog" description:"Record the tools, prompts, resource templates and instructions as served; implies --record-names"`
	AllowCalls     bool          `long:"allow-calls" description:"Permit the calls of plan --calls and --call-read-only"`
	Call           []string      `long:"call" value-name:"'NAME JSON'" unquote:"false" description:"Permit this one call of plan --call, and print its result"`

	// patient says that StartupTimeout was raised, and so is waited out whatever the server seems to be.
	patient bool
	// typed holds each Call as a plan would.
	typed  []string
	trials *trial.Runner
}

// Run reads plans, and writes each with its .probe member.
func Run(ctx context.Context, opts Options, stdin io.Reader, stdout, stderr io.Writer) error {
	opts.patient = opts.StartupTimeout > defaultStartupTimeout
	if opts.Window < 0 || opts.Window > maxWindow {
		return errors.New("--window must be above 0 and at most 1h")
	}
	if opts.StartupTimeout = cmp.Or(opts.StartupTimeout, defaultStartupTimeout); opts.StartupTimeout < 0 {
		return errors.New("--startup-timeout must be above 0")
	}
	for _, flag := range opts.Call {
		call, err := planning.TypedCall(flag)
		if err != nil {
			return err
		}
		opts.typed = append(opts.typed, call.String())
	}
	opts.RecordNames = opts.RecordNames || opts.RecordCatalog
	opts.trials = trial.NewRunner()
	defer opts.trials.Close()
	stage := act.Stage[record.Probe]{
		Name: "probe", Member: "probe", SharesConnections: true, Derived: []string{"stream"},
		Wants: func(*record.Server) bool { return true },
		ExtraTime: func(s *record.Server) time.Duration {
			trials := time.Duration(len(s.Plan.TryClients)) * trialLimit(s, &opts)
			if s.Plan.Remote() {
				return trials + callTime(s, &opts)
			}
			return trials + 2*opts.StartupTimeout + opts.Window + callTime(s, &opts)
		},
		Visit: func(ctx context.Context, target *act.Target) (*record.Probe, *record.Visit) {
			p := &prober{Target: target, opts: &opts, facts: new(record.Probe)}
			if p.mayCallReadOnly() {
				ctx = mcp.ShowingWidgets(ctx)
			}
			p.prepareTrials()
			switch refusal := p.prepareCalls(); {
			case refusal != nil:
				p.facts.Refusal = refusal
			case target.Plan.Remote():
				p.probeRemote(ctx)
			default:
				p.probeCommand(ctx)
			}
			return p.facts, &p.facts.Visit
		},
	}
	return stage.Run(ctx, opts.Settings, cli.Streams{In: stdin, Out: stdout, Err: stderr})
}
