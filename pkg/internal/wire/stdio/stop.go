package stdio

import (
	"cmp"
	"context"
	"strings"
	"syscall"
	"time"

	"mcplumb/pkg/record"
)

// How long a server has to end after each request to, and after an interrupt.
const (
	stdinGrace    = 2 * time.Second
	termGrace     = time.Second
	childrenGrace = 500 * time.Millisecond
	hurriedGrace  = 400 * time.Millisecond
)

// Stop closes stdin, then sends SIGTERM, then SIGKILL, and kills whatever the
// server left behind. The failure is set when its sandbox never ran the server.
func (p *Process) Stop(ctx context.Context) (record.Process, StartFailure) {
	defer p.withdraw()
	hungUp, unanswered := p.HungUp() || p.brokePipe.Load(), !p.heard.Load()
	if hungUp { // its exit is reported a moment after its output ends
		p.exitsWithin(ctx, hurriedGrace)
	} else if unanswered {
		p.logged.freeze() // what it says about being stopped is no cause
	}
	facts := record.Process{Stopped: p.endLeader(ctx), NeedsHeaders: p.needsHeaders}
	hungUp = hungUp || facts.Stopped == record.StopEarly
	if facts.Stopped == record.StopEarly || p.HungUp() && p.exitCode > 0 {
		facts.ExitCode = &p.exitCode
	}
	family := p.supervisor.family
	facts.LeftChildren = p.launch.Container == nil && !family.endsWithin(childrenGrace)
	family.kill()
	p.finishReading()
	facts.StrayedLate = p.strayedLate.Load()
	facts.WroteHeaders, facts.AskedLate = p.wroteHeaders.Load(), p.askedLate.Load()
	facts.Port, facts.DiedAfterMillis = p.port, record.Millis(p.diedAfter)
	facts.Cause = p.cause(hungUp, unanswered)
	failure := p.sandboxFailure(ctx)
	cleanedUp := p.cleanUp()
	if failure.Failure != "" {
		facts = record.Process{Stopped: record.StopEarly}
	}
	facts.CleanupFailed = !cleanedUp && p.launch.Container != nil && failure.Sandbox != record.SandboxNoContainer
	return facts, failure
}

func (p *Process) finishReading() {
	deadline := time.Now().Add(250 * time.Millisecond) // in case an unknown process holds a pipe
	_ = p.stdout.SetReadDeadline(deadline)
	_ = p.stderr.SetReadDeadline(deadline)
	p.reading.Wait()
	p.closePipes()
}

func (p *Process) sandboxFailure(ctx context.Context) StartFailure {
	if p.sandbox == nil || p.wroteOutput.Load() {
		return StartFailure{}
	}
	stderr := *cmp.Or(p.stderrStart.Load(), new(string))
	if p.launch.Container != nil {
		return p.launch.Container.startFailure(ctx, stderr, p.exitCode)
	}
	if strings.HasPrefix(stderr, "bwrap: ") {
		return noSandbox(bubblewrapFault(stderr))
	}
	return StartFailure{}
}

func (p *Process) endLeader(ctx context.Context) record.Stop {
	select {
	case <-p.exited:
		return record.StopEarly
	default:
	}
	p.stdin.Close()
	if p.port == 0 && p.exitsWithin(ctx, stdinGrace) {
		return record.StopStdin
	}
	p.supervisor.family.signal(syscall.SIGTERM)
	if p.exitsWithin(ctx, termGrace) {
		return record.StopTerm
	}
	p.supervisor.family.signal(syscall.SIGKILL)
	<-p.exited
	return record.StopKill
}

func (p *Process) exitsWithin(ctx context.Context, grace time.Duration) bool {
	deadline, interrupted := time.After(grace), ctx.Done()
	for {
		select {
		case <-p.exited:
			return true
		case <-deadline:
			return false
		case <-interrupted:
			deadline, interrupted = time.After(hurriedGrace), nil
		}
	}
}
