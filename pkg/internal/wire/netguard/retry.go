package netguard

import (
	"context"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"mcplumb/pkg/record"
)

const (
	maxAttemptsRecorded = 100
	// maxRetryAfter bounds the time for which one server's 429 replies are waited out, in all.
	maxRetryAfter = time.Minute
	// maxThrottles bounds the 429 replies that one request waits out. One that names no delay counts twice.
	maxThrottles = 8
	// The lowest rates, in requests a second, after a 429 and after a 503 that may be a rate limit.
	lowestRate, lowestGuessedRate = 0.5, 2
)

// repeat makes the attempts of a request that was due at began.
func (c *Client) repeat(ctx context.Context, request Request, began time.Time) *Response {
	t := &tries{Client: c, request: request, began: began, cold: c.start.pending()}
	for {
		response := t.follow(ctx)
		if request.Read != nil {
			request.Read(response)
		}
		wait, again := t.decide(response)
		if again {
			response.Close()
			t.noteFailure(response)
		}
		if !again || !t.sleep(ctx, wait) {
			t.finish(response)
			return response
		}
		if request.Renew != nil {
			t.request.Body = request.Renew()
		}
	}
}

// tries is the course of one request through its attempts.
type tries struct {
	*Client
	request Request
	began   time.Time
	// cold says that the server had not answered anything when the request began.
	cold bool
	// polling says that the latest failure is put down to a server that is still coming up.
	polling            bool
	retries, throttles int
	failed             []record.Attempt
	// unavailableAt is when the attempt was sent that last got 503.
	unavailableAt time.Time
}

func (t *tries) patience() time.Duration {
	switch {
	case t.request.Patience > 0:
		return t.request.Patience
	case t.cold && t.guard.Retries > 0:
		return t.start.patience(t.guard.Timeout)
	}
	return t.guard.Timeout
}

// decide says whether the request is sent again, and after what delay.
func (t *tries) decide(r *Response) (wait time.Duration, again bool) {
	mayRepeat := !t.request.Once && r.sent() && t.hasRoom(t.request.Method)
	t.polling = r.transient() && t.cold && t.start.pending() && time.Now().Before(t.guard.WaitUntil)
	switch {
	case r.Status == http.StatusTooManyRequests, t.request.HeedsRetryAfter && r.Status == http.StatusServiceUnavailable && r.Header.Get("Retry-After") != "":
		return 0, t.guard.Retries > 0 && t.obeyRateLimit(r) && mayRepeat
	case !mayRepeat || !r.transient():
		return 0, false
	case t.polling:
		return t.start.nextPoll(t.guard.WaitUntil), true
	case t.retries >= t.guard.Retries, r.Failure == record.FailureTimeout && !t.worthAnotherTimeout():
		return 0, false
	}
	wait = backoff(t.retries)
	if r.Status == http.StatusServiceUnavailable {
		// This is also how nginx limits a rate, so the wait must be long enough for that.
		asked, _ := retryAfter(r.Header)
		wait, t.unavailableAt = max(3*wait, min(asked, t.guard.Timeout)), r.start
	}
	t.retries++
	return wait, true
}

// worthAnotherTimeout is false for a costly request, and for a kind that has already timed out on every attempt.
func (t *tries) worthAnotherTimeout() bool {
	if t.cold {
		return !t.start.over()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return !t.request.Costly && !t.hanging[t.request.label()]
}

// backoff is about 150 ms, 450 ms, 1.3 s, and from then on 2 s.
func backoff(retries int) time.Duration {
	delays := []time.Duration{150, 450, 1300, 2000}
	delay := delays[min(retries, len(delays)-1)] * time.Millisecond
	return delay*9/10 + rand.N(delay/5)
}

// obeyRateLimit pauses the origin for as long as a 429 asks. When that is too
// long it returns false, and the server gets nothing more but its DELETEs.
func (t *tries) obeyRateLimit(r *Response) bool {
	if t.throttles == 0 {
		r.origin.slowDown(r.start, lowestRate)
	}
	wait, named := retryAfter(r.Header)
	if !named {
		wait = backoff(t.throttles/2 + 1)
		t.throttles++
	}
	t.throttles++
	t.mu.Lock()
	defer t.mu.Unlock()
	// Requests that wait side by side are charged once.
	added := max(wait-max(time.Until(t.pausedUntil), 0), 0)
	if (t.paused + added).Truncate(time.Second) > maxRetryAfter {
		t.sentAway = true
		return false
	}
	if added > 0 {
		t.paused, t.pausedUntil = t.paused+added, time.Now().Add(wait)
	}
	r.origin.pause(wait)
	return t.throttles <= maxThrottles
}

// retryAfter reads seconds or a date, which is measured against the server's own clock.
func retryAfter(header http.Header) (wait time.Duration, named bool) {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, 1e6) * float64(time.Second)), true
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0, false
	}
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(until.Sub(now), 0), true
}

func (t *tries) sleep(ctx context.Context, wait time.Duration) bool {
	if t.polling {
		return t.start.sleep(ctx, wait)
	}
	return Sleep(ctx, wait)
}

// noteFailure records an attempt that is to be repeated, and makes the client more careful.
func (t *tries) noteFailure(r *Response) {
	starting := t.polling || t.cold && r.Failure == record.FailureTimeout
	t.mu.Lock()
	t.failed = append(t.failed, record.Attempt{Exchange: r.Exchange, Request: t.request.label(), Served: t.served, Starting: starting})
	if r.Status == http.StatusTooManyRequests {
		t.history.WaitedOut++
	}
	t.mu.Unlock()
	if starting || !r.transient() {
		return
	}
	if r.Failure != record.FailureTimeout {
		t.refusals.Add(1)
		t.spares.abandon()
	}
	if r.Failure != "" {
		t.distrustsConnections.Store(true)
		// Each time, since requests that were under way have left theirs idle, where a proxy still counts them.
		t.pool.CloseIdleConnections()
	}
}

func (t *tries) finish(r *Response) {
	served := r.Status != 0 && r.Status != http.StatusTooManyRequests && !r.transient()
	if len(t.failed) > 0 {
		r.Attempts = len(t.failed) + 1
	}
	if served && !t.unavailableAt.IsZero() {
		r.origin.slowDown(t.unavailableAt, lowestGuessedRate)
	}
	if served {
		r.origin.noteServed()
	}
	if served && t.cold {
		t.start.noteAnswer(r, t.failed, t.guard.Timeout)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if served {
		t.served++
	} else if r.Failure == record.FailureTimeout && t.retries > 0 {
		t.hanging[t.request.label()] = true
	}
	for _, attempt := range t.failed[:min(len(t.failed), maxAttemptsRecorded-len(t.history.Attempts))] {
		attempt.Recovered = served
		t.history.Attempts = append(t.history.Attempts, attempt)
	}
}
