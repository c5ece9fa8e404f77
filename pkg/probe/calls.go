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
	p.facts.CallsAllowed = p.mayCallReadOnly()
	unused := slices.Clone(p.opts.typed) // each --call permits one call, however often a record repeats it
	for _, call := range p.Plan.Calls {
		report, typed := record.CallReport{Outcome: record.CallNotAllowed}, slices.Index(unused, call.String())
		if typed >= 0 {
			unused = slices.Delete(unused, typed, typed+1)
		}
		if typed >= 0 || p.opts.AllowCalls {
			report.Outcome = record.CallNotReached
		}
		p.facts.Calls = append(p.facts.Calls, report)
	}
	if p.Plan.Refusal == nil && slices.ContainsFunc(p.facts.Calls, isDue) {
		p.calls, refusal = p.Calls()
	}
	return refusal
}

func isDue(report record.CallReport) bool { return report.Outcome == record.CallNotReached }

// wentUnanswered reports a call that hung, or that the server did not outlive.
func wentUnanswered(report record.CallReport) bool {
	return report.Exchange != nil && report.Exchange.Failure != ""
}

// callTime is what the calls add to a server's deadline.
func callTime(s *record.Server, opts *Options) (total time.Duration) {
	const eras, attempts = 2, 3
	if !opts.AllowCalls && len(opts.typed) == 0 {
		return 0
	}
	timeout := cmp.Or(opts.Timeout, act.DefaultTimeout)
	for _, call := range s.Plan.Calls {
		total += eras * attempts * lists.Patience(call, timeout)
	}
	if s.Plan.CallReadOnly { // the last call, and its process, may start just before the time is up
		total += eras * (readOnlyTime(timeout) + opts.StartupTimeout + attempts*lists.Patience(record.PlannedCall{}, timeout))
	}
	return total
}

// makeCalls makes the planned calls that are allowed, in their order, since one may rely on another.
func (e *era) makeCalls(ctx context.Context) {
	if spec.ListsToolsForCalls(&e.Plan) && (len(e.calls) > 0 || e.mayCallReadOnly()) {
		e.catalog.ReadTools(ctx)
	}
	if e.mayCallReadOnly() {
		e.catalog.ReadWidgets(ctx)
	}
	if len(e.calls) == 0 {
		return
	}
	reports := e.facts.Calls
	if e.Modern && e.facts.Legacy.Ready() {
		reports = e.prepareRepeats()
		e.facts.ModernCalls = reports
	}
	defer e.Attend(ctx)()
	for i, call := range e.calls {
		if !isDue(reports[i]) {
			continue
		}
		var answer string
		reports[i], answer = e.catalog.MakeCall(ctx, call.Canonical())
		if sent := reports[i].Exchange; sent != nil && sent.Failure == record.FailureExited {
			return // no later call would arrive
		}
		if answer != "" && slices.Contains(e.opts.typed, e.Plan.Calls[i].String()) {
			e.ShowResult(call.Tool, e.MaskSession(answer))
		}
	}
}

// prepareRepeats decides which calls the second era makes too.
func (e *era) prepareRepeats() (reports []record.CallReport) {
	for i, first := range e.facts.Calls {
		report := record.CallReport{Outcome: record.CallNotReached}
		if e.calls[i].Mutates || first.Exchange == nil || wentUnanswered(first) {
			report.Outcome = record.CallNotRepeated
		}
		reports = append(reports, report)
	}
	return reports
}

// callSamples makes the made-up calls that a stdio server gets, apart from those that gave the first era no answer.
func (e *era) callSamples(ctx context.Context) {
	skipped := map[string]bool{"tools/call": e.mayCallReadOnly()}
	if e.Modern && e.facts.Legacy.Ready() {
		for method, call := range e.facts.Legacy.Calls {
			skipped[method] = call.Exchange != nil && call.Exchange.Failure != ""
		}
	}
	e.era.Calls = e.catalog.CallSamples(ctx, skipped)
}
