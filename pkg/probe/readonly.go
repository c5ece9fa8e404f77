package probe

import (
	"context"
	"net/http"
	"slices"
	"time"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/steady"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/stdio"
	"mcplumb/pkg/probe/internal/lists"
	"mcplumb/pkg/record"
)

// mayCallReadOnly reports whether the plan has --call-read-only, and probe the consent to it.
func (p *prober) mayCallReadOnly() bool { return p.Plan.CallReadOnly && p.opts.AllowCalls }

// readOnlyTime is how long one era goes on starting such calls.
func readOnlyTime(timeout time.Duration) time.Duration {
	const hangs = 12
	return hangs * lists.Patience(record.PlannedCall{}, timeout)
}

// toolQueue holds the tools that an era has yet to call.
type toolQueue struct {
	tools    []lists.ReadOnlyTool
	deadline time.Time
}

// queueReadOnly leaves out a tool that has a planned call, or that gave the first era no answer.
func (e *era) queueReadOnly() *toolQueue {
	if !e.mayCallReadOnly() {
		return new(toolQueue)
	}
	skipped := map[string]bool{}
	for _, call := range e.Plan.Calls {
		skipped[record.Digest([]byte(call.Tool))] = true
	}
	for _, call := range e.facts.ReadOnlyCalls {
		skipped[call.Tool] = call.ServerGone || wentUnanswered(call.CallReport)
	}
	tools := slices.DeleteFunc(e.catalog.ReadOnlyTools(), func(t lists.ReadOnlyTool) bool { return skipped[t.Digest] })
	return &toolQueue{tools, steady.Now().Add(readOnlyTime(e.Settings.Timeout))}
}

func (q *toolQueue) more(ctx context.Context) bool {
	return len(q.tools) > 0 && ctx.Err() == nil && steady.Until(q.deadline) > 0
}

func (q *toolQueue) next() (tool lists.ReadOnlyTool) {
	tool, q.tools = q.tools[0], q.tools[1:]
	return tool
}

// callReadOnly calls a remote server's tools one at a time, so that a fault is that of one tool. It stops once the server is gone.
func (e *era) callReadOnly(ctx context.Context) {
	calls, queue := &e.facts.ReadOnlyCalls, e.queueReadOnly()
	if !queue.more(ctx) || slices.ContainsFunc(*calls, func(c record.ReadOnlyCall) bool { return c.ServerGone }) {
		return
	}
	defer e.Attend(ctx)()
	for queue.more(ctx) {
		call := e.catalog.CallReadOnly(ctx, e.Conversation, queue.next())
		if call.Exchange.Failure != "" || call.Exchange.Status > http.StatusForbidden {
			ping := e.Request(ctx, e.LivenessCall()).Fact()
			call.ServerGone = spec.Conclusive(ping) && !spec.Alive(ping) && (ping.Failure != "" || ping.Status >= http.StatusBadRequest)
		}
		if last := len(*calls) - 1; call.ServerGone && call.Exchange.Failure == record.FailureRefused && last >= 0 {
			(*calls)[last].ServerGone = true // this call never arrived
			return
		}
		if *calls = append(*calls, call); call.ServerGone || call.Exchange.Status == http.StatusTooManyRequests {
			return
		}
	}
}

// callReadOnlyApart calls a stdio server's tools in a process of their own, so that they cannot spoil
// the other checks. A tool that ends or stalls it leaves a new one to the tools that follow.
func (e *era) callReadOnlyApart(ctx context.Context, command *stdio.Command) {
	queue := e.queueReadOnly()
	for restarts := 0; queue.more(ctx) && restarts <= spec.MaxRestarts; restarts++ {
		process, _ := stdio.Start(ctx, *command, e.Modern, e.Settings.Timeout)
		if process == nil {
			return
		}
		made := e.callUntilLost(ctx, process, queue)
		ending, _ := process.Stop(ctx)
		e.facts.Requests += process.Requests()
		if ending.CleanupFailed {
			e.facts.Processes[0].CleanupFailed = true
		}
		if len(made) == 0 {
			return
		}
		if last := &made[len(made)-1]; last.ServerGone || ending.Stopped == record.StopEarly {
			last.ServerGone, last.Ended = true, &ending
			e.showOutput(process, ending)
		}
		e.facts.ReadOnlyCalls = append(e.facts.ReadOnlyCalls, made...)
		for _, deviation := range process.Conversation.Take() { // what it held back until it ended
			e.Add(deviation)
		}
	}
}

func (e *era) callUntilLost(ctx context.Context, process *stdio.Process, queue *toolQueue) (made []record.ReadOnlyCall) {
	c := process.Conversation
	opened := e.Modern && c.Discover(ctx, e.opts.StartupTimeout).Era.Ready() || !e.Modern && c.Handshake(ctx, e.opts.StartupTimeout).Ready()
	// A server may count on clients listing the tools first.
	if !opened || !c.Request(ctx, mcp.Call{Method: "tools/list", Limit: mcp.MaxPageBytes}).Fact().Answered() {
		return nil
	}
	c.Take() // the era's first process has shown the same
	ping := c.LivenessCall()
	ping.Patience = 250 * time.Millisecond // only an exit matters, and some servers never answer
	for queue.more(ctx) {
		call := e.catalog.CallReadOnly(ctx, c, queue.next())
		stalled := call.Exchange.Failure == record.FailureTimeout
		call.ServerGone = !stalled && c.Request(ctx, ping).Failure == record.FailureExited
		for _, deviation := range c.Take() {
			deviation.Tool, deviation.ToolName = call.Tool, call.Name
			e.Add(deviation)
		}
		if made = append(made, call); stalled || call.ServerGone {
			break
		}
	}
	return made
}
