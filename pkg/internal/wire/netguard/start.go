package netguard

import (
	"context"
	"slices"
	"sync"
	"time"

	"mcplumb/pkg/internal/steady"
	"mcplumb/pkg/record"
)

// startTime is what a first request has in all: 15 s at the default timeout.
func (g *Guard) startTime() time.Duration { return max(min(5*g.Timeout, 15*time.Second), g.Timeout) }

// AllowSlowStart gives the first request time for a cold start, or for a server
// that is still coming up. It must be called before that request.
func (c *Client) AllowSlowStart() {
	now := steady.Now()
	c.start = &start{began: now, deadline: now.Add(c.guard.startTime()), answered: make(chan struct{})}
}

// start is the time until a server's first answer. A nil start is over.
type start struct {
	began, deadline time.Time
	answered        chan struct{}

	mu     sync.Mutex
	polls  int
	pollAt time.Time
	// took is set when the start was slow.
	took time.Duration
}

func (s *start) pending() bool {
	if s == nil {
		return false
	}
	select {
	case <-s.answered:
		return false
	default:
		return true
	}
}

func (s *start) over() bool { return steady.Until(s.deadline) <= 0 }

// patience is one long attempt, since giving up may restart a cold start, and
// then a short one, in case only the first was lost.
func (s *start) patience(timeout time.Duration) time.Duration {
	left := steady.Until(s.deadline)
	if left <= 0 {
		return timeout
	}
	return max(left-timeout, min(left, timeout))
}

// nextPoll returns the delay before the next attempt. The requests of a client
// share a dozen attempts or so, which must fit in the lowest request ceiling.
func (s *start) nextPoll(until time.Time) time.Duration {
	const steps = 8
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pollAt.Before(time.Now()) {
		s.pollAt = time.Now()
	}
	longest := (steady.Since(s.began) + time.Until(until)) / steps
	s.pollAt = s.pollAt.Add(min(time.Second/2<<min(s.polls, 16), longest))
	s.polls++
	return min(time.Until(s.pollAt), time.Until(until))
}

// sleep ends early once another request has been answered. It reports false when ctx ended first.
func (s *start) sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-s.answered:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

func (s *start) noteAnswer(r *Response, failed []record.Attempt, timeout time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if steady.Since(r.start) > timeout || slices.ContainsFunc(failed, func(a record.Attempt) bool { return a.Starting }) {
		s.took = steady.Since(s.began)
	}
	if s.pending() {
		close(s.answered)
	}
}

func (s *start) millis() float64 {
	if s == nil {
		return 0
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return record.Millis(s.took)
}
