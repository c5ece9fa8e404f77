package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"time"

	"mcplumb/pkg/record"
)

// positionVariable is set by the mcplumb wrapper to a stage's place in its
// pipeline: "first", "later" or "last". The stages share one terminal there,
// so only the stage that meets a fault reports it.
const positionVariable = "MCPLUMB_PIPELINE"

// Wrapper is what the mcplumb wrapper tells its first and last stage about the rest of its command line.
type Wrapper struct {
	Reads  []string `long:"wrapper-reads" unquote:"false" hidden:"true"`
	Writes []string `long:"wrapper-writes" unquote:"false" hidden:"true"`
	// Baseline is read too, but a run that passes may replace it.
	Baseline  string `long:"wrapper-baseline" unquote:"false" hidden:"true"`
	OutputDir string `long:"wrapper-output-dir" unquote:"false" hidden:"true"`
	// Narrowed says that only what changed was planned.
	Narrowed bool `long:"wrapper-narrowed" hidden:"true"`
	// Consent is "given", "missing", or "unneeded" under --plan-only.
	Consent string `long:"wrapper-consent" hidden:"true"`
}

type wrapperKey struct{}

// Wrapped returns nil unless the wrapper started the stage.
func Wrapped(ctx context.Context) *Wrapper {
	wrapper, _ := ctx.Value(wrapperKey{}).(*Wrapper)
	return wrapper
}

// Inherited marks an error that only repeats the fault of an earlier stage.
func Inherited(err error) error { return inherited{err} }

type inherited struct{ error }

func (e inherited) Unwrap() error { return e.error }

// alreadySaid reports whether the wrapper's user has seen the cause of err.
func alreadySaid(err error) bool {
	_, isInherited := errors.AsType[inherited](err)
	position := os.Getenv(positionVariable)
	return position != "" && (err == record.ErrIncomplete || isInherited && position != "first")
}

// pipeline is a stage's standard input under the wrapper. A stage is ready when
// it first reads, as it has accepted its flags and their files by then. The first
// stage starts when all are ready, so that no mistake shows after a server was contacted.
type pipeline struct {
	stage, position string
	// events go to the wrapper, one a line, until the stage is ready.
	events *os.File
	input  *bufio.Reader
	ready  sync.Once
	empty  bool
}

// joinPipeline returns nil outside the wrapper.
func joinPipeline(stage string) *pipeline {
	const eventsDescriptor = 3
	position := os.Getenv(positionVariable)
	if position == "" {
		return nil
	}
	syscall.CloseOnExec(eventsDescriptor)
	p := &pipeline{stage: stage, position: position, events: os.NewFile(eventsDescriptor, "events"), input: bufio.NewReader(os.Stdin)}
	p.report("started")
	return p
}

func (p *pipeline) report(event string) (heard bool) {
	_, err := fmt.Fprintln(p.events, event, p.stage, os.Getpid())
	return err == nil
}

// awaitOthers reports false when the wrapper has called the run off.
func (p *pipeline) awaitOthers(ctx context.Context) bool {
	start := make(chan os.Signal, 1)
	signal.Notify(start, syscall.SIGUSR2)
	defer p.events.Close()
	// A signal can end the wrapper, or make its shell drop a line, so it is reminded of this stage.
	for heard := p.report("ready"); heard; heard = p.report("started") {
		select {
		case <-start:
			return true
		case <-ctx.Done():
			return false
		case <-time.After(250 * time.Millisecond):
		}
	}
	return false
}

func (p *pipeline) awaitInput() {
	p.ready.Do(func() {
		p.report("ready")
		_ = p.events.Close()
		_, err := p.input.Peek(1)
		// Nothing has begun, and the stage that failed has said why. Only the last has reports to write.
		if p.empty = err != nil; p.empty && p.position != "last" {
			os.Exit(2)
		}
	})
}

func (p *pipeline) Read(buffer []byte) (int, error) {
	p.awaitInput()
	return p.input.Read(buffer)
}

// say hands a mistake in the flags to the wrapper, which prints it once however many stages find it.
func (p *pipeline) say(err error) {
	var message strings.Builder
	Say(&message, p.stage, err)
	for line := range strings.Lines(message.String()) {
		if _, err := io.WriteString(p.events, "mistake "+line); err != nil {
			fmt.Fprint(os.Stderr, line)
		}
	}
}

// CalledOff waits for input, and reports whether the wrapper's run ended before its first record.
func CalledOff(stdin io.Reader) bool {
	p, wrapped := stdin.(*pipeline)
	if wrapped {
		p.awaitInput()
	}
	return wrapped && p.empty
}
