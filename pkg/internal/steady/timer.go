package steady

import (
	"context"
	"sync"
	"time"
)

// Timer runs a function once its time has passed on the steady clock.
type Timer struct {
	mu       sync.Mutex
	timer    *time.Timer
	due      time.Time
	pauses   int
	pausedAt time.Time
	done     bool
}

// AfterFunc is [time.AfterFunc] on this clock.
func AfterFunc(d time.Duration, f func()) *Timer {
	t := &Timer{due: Now().Add(d)}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.timer = time.AfterFunc(d, func() {
		if t.expire() {
			f()
		}
	})
	return t
}

// After is [time.After] on this clock.
func After(d time.Duration) <-chan struct{} {
	passed := make(chan struct{})
	AfterFunc(d, func() { close(passed) })
	return passed
}

// expire ends the timer and returns true, or sets it again for the time that a stall took.
func (t *Timer) expire() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.done || t.pauses > 0 {
		return false
	}
	if left := Until(t.due); left > 0 {
		t.timer.Reset(max(left, time.Millisecond))
		return false
	}
	t.done = true
	return true
}

// Stop keeps the function from running. It returns false when the timer had already ended.
func (t *Timer) Stop() (stopped bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	stopped, t.done = !t.done, true
	t.timer.Stop()
	return stopped
}

// Pause holds the timer until resume is called. Pauses may overlap.
func (t *Timer) Pause() (resume func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.pauses == 0 {
		t.pausedAt = Now()
	}
	t.pauses++
	return t.resume
}

func (t *Timer) resume() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pauses--
	if t.pauses == 0 && !t.done {
		t.due = t.due.Add(Since(t.pausedAt))
		t.timer.Reset(Until(t.due))
	}
}

type timerKey struct{}

// WithTimeout returns a context that ends after d, with [context.DeadlineExceeded] as its cause.
func WithTimeout(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	t := AfterFunc(d, func() { cancel(context.DeadlineExceeded) })
	return context.WithValue(ctx, timerKey{}, t), func() {
		t.Stop()
		cancel(nil)
	}
}

// Pause holds the timeout of a context from [WithTimeout] until resume is called.
func Pause(ctx context.Context) (resume func()) {
	if t, ok := ctx.Value(timerKey{}).(*Timer); ok {
		return t.Pause()
	}
	return func() {}
}
