package record

// Retries holds the attempts that a stage made in vain, and then repeated.
type Retries struct {
	// Attempts holds the first 100.
	Attempts []Attempt `json:"attempts"`
	// WaitedOut counts the replies with status 429 after which the request was sent again.
	WaitedOut int `json:"waitedOut,omitempty"`
}

// Attempt is one try at a request that was then repeated.
type Attempt struct {
	Exchange
	// Request is the JSON-RPC method, or the HTTP method and what it was for.
	Request string `json:"request"`
	// Served counts the requests that had succeeded before. Attempts that share it met one outage.
	Served int `json:"served"`
	// Recovered says that a later attempt got through.
	Recovered bool `json:"recovered,omitempty"`
	// Starting says that the server was still being given time to come up.
	Starting bool `json:"starting,omitempty"`
}

// Transient reports whether the outcome is one that an unsteady network causes:
// a lost connection, a timeout, or a gateway's 502, 503 or 504.
func (e *Exchange) Transient() bool {
	if e == nil {
		return false
	}
	switch e.Failure {
	case FailureReset, FailureTimeout, FailureRefused, FailureUnreachable, FailureProxy:
		if e.Status < 300 {
			return true
		}
	}
	return e.Status >= 502 && e.Status <= 504
}

// RateLimited counts the requests that got 429 and were not sent again.
func (v *Visit) RateLimited() int {
	if v.Retries == nil {
		return v.Throttled
	}
	return v.Throttled - v.Retries.WaitedOut
}

// CutShort reports whether a rate limit, the deadline or the request ceiling left something unchecked.
func (v *Visit) CutShort() bool { return v.RateLimited() > 0 || v.OutOfBudget }
