// Package steady is a clock that stands still while this process cannot run, so
// that a stage which is stopped or starved of processor time blames no server.
package steady

import (
	"runtime"
	"sync"
	"time"
)

const (
	beatInterval = 20 * time.Millisecond
	// longestGap is how far apart two beats may be before the rest counts as a stall.
	longestGap = 2 * beatInterval
)

// The process has one clock, since a stall hits all of it.
var clock struct {
	sync.Mutex
	watchers int
	lastBeat time.Time
	stalled  time.Duration
}

// Watch looks out for stalls until stop is called. Unwatched, the clock keeps ordinary time.
func Watch() (stop func()) {
	beat(1)
	stopped := make(chan struct{})
	go func() {
		defer beat(-1)
		for ticks := time.Tick(beatInterval); ; beat(0) {
			select {
			case <-ticks:
				runtime.Gosched() // queue behind the other goroutines, as a reply must
			case <-stopped:
				return
			}
		}
	}()
	return func() { close(stopped) }
}

func beat(newWatchers int) {
	clock.Lock()
	defer clock.Unlock()
	now := time.Now()
	clock.stalled = stalledAt(now)
	clock.lastBeat = now
	clock.watchers += newWatchers
}

// stalledAt includes the stall that no beat has ended yet.
func stalledAt(now time.Time) time.Duration {
	if clock.watchers == 0 {
		return clock.stalled
	}
	return clock.stalled + max(now.Sub(clock.lastBeat)-longestGap, 0)
}

// Now may be compared only with other times of this clock.
func Now() time.Time {
	clock.Lock()
	defer clock.Unlock()
	now := time.Now()
	return now.Add(-stalledAt(now))
}

// Since is [time.Since] on this clock.
func Since(t time.Time) time.Duration { return Now().Sub(t) }

// Until is [time.Until] on this clock.
func Until(t time.Time) time.Duration { return t.Sub(Now()) }
