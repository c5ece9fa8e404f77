package probe

import (
	"cmp"
	"context"
	"slices"
	"time"

	"mcplumb/pkg/internal/act"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/probe/internal/lists"
	"mcplumb/pkg/record"
)

// prepareCalls gives each planned call the outcome that it has until it is made, and fills in its variables.
func (p *prober) prepareCalls() (refusal *record.Refusal) {
	unsent := record.CallReport{Outcome: record.CallNotAllowed}
	if p.opts.AllowCalls {
		unsent.Outcome = record.CallNotReached
	}
	p.facts.CallsAllowed = p.mayCallReadOnly()
	p.facts.Calls = slices.Repeat([]record.CallReport{unsent}, len(p.Plan.Calls))
	if p.opts.AllowCalls && len(p.Plan.Calls) > 0 && p.Plan.Refusal == nil {
		p.calls, refusal = p.Calls()
	}
	return refusal
}

// callTime is what the planned calls add to a server's deadline.
func callTime(s *record.Server, opts *Options) (total time.Duration) {
	const attempts = 3
	if !opts.AllowCalls {
		return 0
	}
	for _, call := range s.Plan.Calls {
		total += attempts * lists.Patience(call, cmp.Or(opts.Timeout, act.DefaultTimeout))
	}
	return total
}

// makeCalls makes the planned calls, if they are allowed and no other era has made them.
func (e *era) makeCalls(ctx context.Context) {
	if !e.opts.AllowCalls || len(e.Plan.Calls) == 0 || e.madeCalls {
		return
	}
	e.madeCalls = true
	if spec.ListsToolsForCalls(&e.Plan) {
		e.catalog.ReadTools(ctx)
	}
	e.facts.Calls = e.catalog.MakeCalls(ctx)
}

// callSamples makes the made-up calls that a stdio server gets, unless another era has.
func (e *era) callSamples(ctx context.Context) {
	if !e.madeSampleCalls {
		e.madeSampleCalls = true
		e.era.Calls = e.catalog.CallSamples(ctx)
	}
}

// mayCallReadOnly reports whether the plan has --call-read-only, and probe the consent to it.
func (p *prober) mayCallReadOnly() bool { return p.Plan.CallReadOnly && p.opts.AllowCalls }
