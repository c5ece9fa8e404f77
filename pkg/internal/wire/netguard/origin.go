package netguard

import (
	"context"
	"sync"
	"time"

	"mcplumb/pkg/internal/steady"
)

// The pace after a rate limit, in requests a second.
const (
	firstRate  = 4
	slowFactor = 0.7
	// The rate grows with each request that is served: fast while it is a first guess, and then slowly.
	firstGrowth, laterGrowth = 1.1, 1.02
)

// origin bounds and paces the requests of all the servers behind one host and port.
type origin struct {
	slots semaphore
	// head is held by the one request that waits for its time. The others queue behind it.
	head   semaphore
	spares spares

	mu sync.Mutex
	// rate is 0 until the origin has limited it.
	rate, growth   float64
	next, slowedAt time.Time
	// thisSecond counts the requests served since secondBegan, and lastSecond those of the second before.
	secondBegan            time.Time
	thisSecond, lastSecond float64
}

func newOrigin(slots int) *origin {
	return &origin{slots: make(semaphore, max(slots, 1)), head: make(semaphore, 1)}
}

// awaitPace reports false when the context ended first.
func (o *origin) awaitPace(ctx context.Context) bool {
	if !o.head.acquire(ctx) {
		return false
	}
	defer o.head.release()
	for wait := o.takeTurn(); wait > 0; wait = o.takeTurn() {
		if !sleepUncharged(ctx, wait) {
			return false
		}
	}
	return true
}

// takeTurn takes the next turn if it is due, and otherwise returns the time until then.
func (o *origin) takeTurn() time.Duration {
	o.mu.Lock()
	defer o.mu.Unlock()
	wait := time.Until(o.next)
	if wait <= 0 && o.rate > 0 {
		o.next = time.Now().Add(time.Duration(float64(time.Second) / o.rate))
	}
	return wait
}

func (o *origin) noteServed() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if time.Since(o.secondBegan) > time.Second {
		o.secondBegan, o.thisSecond, o.lastSecond = time.Now(), 0, o.thisSecond
	}
	o.thisSecond++
	o.rate = min(o.rate*o.growth, 1e6)
}

// pause holds back every request to the origin.
func (o *origin) pause(d time.Duration) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if until := time.Now().Add(d); until.After(o.next) {
		o.next = until
	}
}

// slowDown lowers the rate toward what was lately served. Requests that were
// sent before the last change say nothing about the new rate.
func (o *origin) slowDown(sent time.Time, lowest float64) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if sent.Before(o.slowedAt) {
		return
	}
	o.slowedAt = steady.Now()
	served := max(o.thisSecond, o.lastSecond)
	if o.rate == 0 {
		o.rate, o.growth = max(served*slowFactor, firstRate), firstGrowth
	} else {
		o.rate = max(min(o.rate, max(served, firstRate))*slowFactor, min(lowest, o.rate))
		o.growth = laterGrowth
	}
}

type semaphore chan struct{}

// acquire reports false when the context ended first. The wait does not count toward the server's deadline.
func (s semaphore) acquire(ctx context.Context) bool {
	select {
	case s <- struct{}{}:
		return true
	default:
	}
	defer steady.Pause(ctx)()
	select {
	case s <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

func (s semaphore) release() { <-s }

// sleepUncharged is a [Sleep] that does not count toward the server's deadline.
func sleepUncharged(ctx context.Context, d time.Duration) bool {
	defer steady.Pause(ctx)()
	return Sleep(ctx, d)
}
