package stdio

import (
	"context"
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

// Stop closes stdin, then sends SIGTERM, then SIGKILL, and kills whatever the server left behind.
func (p *Process) Stop(ctx context.Context) record.Process {
	defer p.withdraw()
	facts := record.Process{Stopped: p.endLeader(ctx)}
	code := p.cmd.ProcessState.ExitCode()
	if facts.Stopped == record.StopEarly || p.HungUp() && code > 0 {
		facts.ExitCode = &code
	}
	facts.LeftChildren = !p.family.endsWithin(childrenGrace)
	p.family.cleanUp()
	if p.launch.remove != nil {
		facts.CleanupFailed = !p.launch.remove()
	}
	for _, output := range p.outputs {
		_ = output.SetReadDeadline(time.Now().Add(100 * time.Millisecond)) // in case an unknown process holds it
	}
	p.reading.Wait()
	p.closePipes()
	return facts
}

func (p *Process) endLeader(ctx context.Context) record.Stop {
	select {
	case <-p.exited:
		return record.StopEarly
	default:
	}
	p.family.noteMembers()
	p.stdin.Close()
	if p.exitsWithin(ctx, stdinGrace) {
		return record.StopStdin
	}
	p.family.signal(syscall.SIGTERM)
	if p.exitsWithin(ctx, termGrace) {
		return record.StopTerm
	}
	p.family.signal(syscall.SIGKILL)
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

func (f *family) endsWithin(grace time.Duration) bool {
	for deadline := time.Now().Add(grace); f.alive(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// kill repeats itself, since a process may fork while its family is being killed.
func (f *family) kill() {
	for attempt := 0; attempt < 100 && f.alive(); attempt++ {
		f.signal(syscall.SIGKILL)
		time.Sleep(5 * time.Millisecond)
	}
}
