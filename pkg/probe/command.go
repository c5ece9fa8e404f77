package probe

import (
	"cmp"
	"context"
	"time"

	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/stdio"
	"mcplumb/pkg/probe/internal/trial"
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
		command.Stderr = func(line string) { p.Say("%s", p.Mask(line)) }
	}
	if p.Settings.Verbose {
		command.Transcript = p.Transcribe
	}
	p.facts.Transport = record.TransportStdio

	var legacy *record.Era
	failure := p.withProcess(ctx, command, false, func(process *stdio.Process) *record.Era {
		legacy = process.Handshake(ctx, p.opts.StartupTimeout, p.opts.patient)
		return legacy
	})
	p.facts.Legacy = legacy
	var discovery *mcp.Discovery
	var modern *record.Era
	if failure == "" && ctx.Err() == nil && p.facts.Processes[0].Port == 0 {
		exited := legacy.Handshake.Failure == record.FailureExited
		second := p.withProcess(ctx, command, true, func(process *stdio.Process) *record.Era {
			discovery = new(process.Conversation.Discover(ctx, p.discoverTimeout(legacy)))
			legacy, modern = mcp.Settle(*discovery, legacy)
			return discovery.Era
		})
		// An engine can lose the message of a container that ends at once. The second start then gives the cause.
		if exited && second == record.FailureNoSandbox {
			failure, p.facts.Processes[0].SandboxFault = second, p.facts.Processes[1].SandboxFault
		}
	}
	if failure != "" {
		p.facts.Legacy = &record.Era{Handshake: record.Exchange{Failure: failure}}
		return
	}
	p.noteOpening(discovery, legacy, modern)
	p.tryClients(ctx, trial.Server{Command: command})
}

func (p *prober) discoverTimeout(legacy *record.Era) time.Duration {
	startup := record.Duration(legacy.Handshake.Millis)
	if legacy.Handshake.Failure == record.FailureTimeout {
		startup = 0
	}
	return min(2*startup+p.Settings.Timeout, p.opts.StartupTimeout)
}

// withProcess runs one era's handshake and checks in a new process.
func (p *prober) withProcess(ctx context.Context, command *stdio.Command, modern bool, handshake func(*stdio.Process) *record.Era) record.Failure {
	process, failure := stdio.Start(ctx, *command, modern, p.Settings.Timeout)
	if process == nil {
		if failure.Sandbox != "" || failure.Cause != "" {
			p.facts.Processes = append(p.facts.Processes, record.Process{Stopped: record.StopEarly, SandboxFault: failure.Sandbox, Cause: failure.Cause})
		}
		return failure.Failure
	}
	facts := handshake(process)
	if !modern && facts.Handshake.Failure == record.FailureTimeout {
		process.TryHeaders(ctx)
	}
	e := p.enter(process.Conversation, facts)
	if e != nil {
		e.checkCommand(ctx, process)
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
	if !modern {
		p.showOutput(process, ending)
	}
	p.facts.Processes = append(p.facts.Processes, ending)
	p.facts.Requests += process.Requests()
	if e != nil {
		e.callReadOnlyApart(ctx, command)
		e.leave()
	} else if facts != nil {
		facts.Deviations = process.Conversation.Take()
	}
	return failure.Failure
}

// showOutput saves whoever typed the command a second run.
func (p *prober) showOutput(process *stdio.Process, ending record.Process) {
	if p.Source != nil {
		return
	}
	logged, stray := process.LastLines()
	if ending.Cause != "" && !p.opts.ShowStderr {
		p.ShowOnTerminal("stderr", logged)
	}
	p.ShowOnTerminal("stdout", stray)
}

// window is how long the first era's process must outlive its handshake.
func (e *era) window() time.Duration {
	switch {
	case e.watched:
		return 0
	case e.at(record.LevelStandard):
		return cmp.Or(e.opts.Window, defaultWindow)
	}
	return e.opts.Window
}

// checkCommand makes the planned calls before any request that is made up, or wrong on purpose.
func (e *era) checkCommand(ctx context.Context, process *stdio.Process) {
	opened := time.Now()
	if e.at(record.LevelStandard) {
		runInOrder(e.ordinaryChecks(ctx)...)
	}
	e.makeCalls(ctx)
	if e.at(record.LevelStandard) {
		e.callSamples(ctx)
	}
	process.Watch(ctx, opened, e.window())
	e.watched = true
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
