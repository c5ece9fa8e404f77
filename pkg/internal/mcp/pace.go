package mcp

import (
	"context"
	"sync"
	"time"

	"mcplumb/pkg/internal/netguard"
)

// SideBySide runs independent checks of one server, a few at a time.
func SideBySide(checks ...func()) {
	if len(checks) == 1 {
		checks[0]()
		return
	}
	var running sync.WaitGroup
	slots := make(chan struct{}, netguard.Parallel)
	for _, check := range checks {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			check()
		})
	}
	running.Wait()
}

// InTurn runs checks one after the other, for a server that may serve only one request at a time.
func InTurn(checks ...func()) {
	for _, check := range checks {
		check()
	}
}

// Sleep reports false when ctx ended first.
func Sleep(ctx context.Context, d time.Duration) bool {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return true
	case <-ctx.Done():
		return false
	}
}
