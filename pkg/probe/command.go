package probe

import (
	"context"
	"time"

	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/stdio"
	"mcplumb/pkg/record"
)

// probeCommand starts the server once for each era, one after the other. The
// legacy era goes first: it shows how long the server takes to start, so that
// one which ignores server/discover does not cost the whole startup timeout.
func (p *prober) probeCommand(ctx context.Context) {
	command := p.Command(&p.facts.Visit, p.opts.AllowExec)
	if command == nil {
		return
	}
	command.MayPull = p.Settings.AllowNetwork
	if p.opts.ShowStderr {
		command.Stderr = func(line string) { p.Say("%s", line) }
	}
	if p.Settings.Verbose {
		command.Transcript = p.Transcribe
	}
	p.facts.Transport = record.TransportStdio

	var legacy *record.Era
	failure := p.withProcess(ctx, command, false, func(c *mcp.Conversation) *record.Era {
		legacy = c.Handshake(ctx, p.opts.StartupTimeout)
		return legacy
	})
	if failure != "" {
		p.facts.Legacy = &record.Era{Handshake: record.Exchange{Failure: failure}}
		return
	}
	var discovery *mcp.Discovery
	var modern *record.Era
	if ctx.Err() == nil {
		p.withProcess(ctx, command, true, func(c *mcp.Conversation) *record.Era {
			discovery = new(c.Discover(ctx, p.discoverTimeout(legacy)))
			legacy, modern = mcp.Settle(*discovery, legacy)
			return discovery.Era
		})
	}
	p.noteOpening(discovery, legacy, modern)
}

func (p *prober) discoverTimeout(legacy *record.Era) time.Duration {
	startup := record.Duration(legacy.Handshake.Millis)
	if legacy.Handshake.Failure == record.FailureTimeout {
		startup = 0
	}
	return min(2*startup+p.Settings.Timeout, p.opts.StartupTimeout)
}

// withProcess runs one era's handshake and checks in a new process.
func (p *prober) withProcess(ctx context.Context, command *stdio.Command, modern bool, handshake func(*mcp.Conversation) *record.Era) record.Failure {
	process, failure := stdio.Start(ctx, *command, modern, p.Settings.Timeout)
	if process == nil {
		if failure.Sandbox != "" {
			p.facts.Processes = append(p.facts.Processes, record.Process{Stopped: record.StopEarly, SandboxFault: failure.Sandbox})
		}
		return failure.Failure
	}
	facts := handshake(process.Conversation)
	if !modern && facts.Handshake.Failure == record.FailureTimeout {
		process.TryHeaders(ctx)
	}
	e := p.enter(process.Conversation, facts)
	if e != nil {
		e.checkCommand(ctx)
		if p.at(record.LevelStandard) && !process.HungUp() { // last, since it may end the process
			e.tryClientTraits(ctx, false)
		}
	}
	unanswered := !process.AnsweredLate()
	ending, failure := process.Stop(ctx)
	if !modern && facts.Handshake.Failure == record.FailureTimeout && unanswered && process.AnsweredLate() {
		facts.Handshake.Sign = record.SignAnsweredAtEnd
	}
	ending.SandboxFault = failure.Sandbox
	p.facts.Processes = append(p.facts.Processes, ending)
	p.facts.Requests += process.Requests()
	if e != nil {
		e.leave()
	} else if facts != nil {
		facts.Deviations = process.Conversation.Take()
	}
	return failure.Failure
}

// checkCommand makes the planned calls before any request that is made up, or wrong on purpose.
func (e *era) checkCommand(ctx context.Context) {
	if e.at(record.LevelStandard) {
		runInOrder(e.ordinaryChecks(ctx)...)
	}
	e.makeCalls(ctx)
	if e.at(record.LevelStandard) {
		e.callSamples(ctx)
	}
	if e.at(record.LevelFull) {
		runInOrder(e.messageTrials(ctx)...)
	}
}

// runInOrder runs checks one after the other, for a server that may serve only one request at a time.
func runInOrder(checks ...func()) {
	for _, check := range checks {
		check()
	}
}
