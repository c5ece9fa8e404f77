package netguard

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"
)

// Concurrently runs independent checks of one server, [Parallel] at a time.
func Concurrently(checks ...func()) {
	var running errgroup.Group
	running.SetLimit(Parallel)
	for _, check := range checks {
		running.Go(func() error { check(); return nil })
	}
	_ = running.Wait() // a check records its outcome, and returns no error
}

// Sleep reports false when ctx ended first.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
