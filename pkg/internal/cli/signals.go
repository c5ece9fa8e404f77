package cli

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// DrainTime is how long a stage keeps reading after an interrupt. Ctrl-C
// reaches the whole pipeline, and the later stages must outlive the earlier
// ones to report what those finished.
const DrainTime = 4 * time.Second

var exitHooks struct {
	sync.Mutex
	actions map[*func()]struct{}
}

// BeforeForcedExit registers quick work, such as killing a child, that must
// happen even when a second interrupt cuts the clean-up short.
func BeforeForcedExit(action func()) (withdraw func()) {
	exitHooks.Lock()
	defer exitHooks.Unlock()
	if exitHooks.actions == nil {
		exitHooks.actions = map[*func()]struct{}{}
	}
	exitHooks.actions[&action] = struct{}{}
	return func() {
		exitHooks.Lock()
		defer exitHooks.Unlock()
		delete(exitHooks.actions, &action)
	}
}

// watchSignals ends the context on the first signal. The second, or the end of
// the time to wind down, ends the process.
func watchSignals() (ctx context.Context, caught func() syscall.Signal) {
	const (
		windDown = 2 * DrainTime
		// timeout(1) and some CI runners signal both the process and its group.
		echo = 100 * time.Millisecond
	)
	ctx, cancel := context.WithCancel(context.Background())
	var first atomic.Int32
	signals := make(chan os.Signal, 4)
	for _, sig := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if sig != syscall.SIGHUP || !signal.Ignored(sig) { // respect nohup
			signal.Notify(signals, sig)
		}
	}
	// A closed pipe then shows as a write error, and leaves time to clean up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	// The wrapper passes a signal on as SIGUSR1. The stage may have had that
	// signal itself too, and must not take the two for a first and a second.
	passedOn := make(chan os.Signal, 1)
	signal.Notify(passedOn, syscall.SIGUSR1)
	go func() {
		sig := syscall.SIGTERM
		select {
		case received := <-signals:
			sig = received.(syscall.Signal)
		case <-passedOn:
		}
		first.Store(int32(sig))
		cancel()
		time.Sleep(echo)
		for len(signals) > 0 {
			<-signals
		}
		select {
		case <-signals:
		case <-time.After(windDown):
		}
		exitHooks.Lock()
		for action := range exitHooks.actions {
			(*action)()
		}
		os.Exit(dieBy(sig))
	}()
	return ctx, func() syscall.Signal { return syscall.Signal(first.Load()) }
}

// interruptIgnored is set where a shell started the program in the background.
var interruptIgnored = signal.Ignored(syscall.SIGINT)

// dieBy returns the exit code that a shell would show, if the parent had the signal
// ignored or is the wrapper, whose shell would print "Terminated" amid the report.
func dieBy(sig syscall.Signal) int {
	signal.Reset(sig)
	if sig == syscall.SIGPIPE {
		// The Go runtime dies by SIGPIPE only when a write to standard output raises it.
		_, _ = os.Stdout.WriteString("\n")
	} else if os.Getenv(positionVariable) == "" && (sig != syscall.SIGINT || !interruptIgnored) {
		_ = syscall.Kill(os.Getpid(), sig)
		time.Sleep(time.Second)
	}
	return 128 + int(sig)
}
