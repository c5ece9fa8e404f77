package mcp

import (
	"sync"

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
