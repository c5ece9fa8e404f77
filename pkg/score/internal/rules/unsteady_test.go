package rules

import (
	"testing"

	"mcplumb/pkg/record"
)

// failedAttempts adds so many to 40 requests, a number of successes apart.
func failedAttempts(count, apart int, attempt record.Attempt) func(*record.Server) {
	return func(s *record.Server) {
		s.Probe.Requests, s.Probe.Retries = 35, new(record.Retries)
		for i := range count {
			attempt.Request, attempt.Served = "ping", i*apart
			s.Probe.Retries.Attempts = append(s.Probe.Retries.Attempts, attempt)
		}
	}
}

func TestUnsteadyRules(t *testing.T) {
	blip := record.Attempt{Exchange: *httpStatus(502), Recovered: true}
	checkFacts(t, healthyRemote, []factsCase{
		{name: "a few", change: failedAttempts(6, 1, blip), want: "info mcp.deployment.recovered", says: "6 of 40 requests"},
		{name: "many", change: failedAttempts(7, 1, blip), want: "fail mcp.deployment.intermittent"},
		{name: "many, in one outage", change: failedAttempts(12, 0, blip), want: "info mcp.deployment.recovered"},
		{name: "many, while starting", change: failedAttempts(12, 1, record.Attempt{Exchange: *httpStatus(502), Recovered: true, Starting: true})},
		{name: "a limiter's 503s", change: failedAttempts(8, 1, record.Attempt{Exchange: *httpStatus(503), Recovered: true}), want: "info mcp.deployment.recovered"},
		{name: "out of time", change: func(s *record.Server) { s.Probe.OutOfBudget = true }, want: "fail mcp.check.out_of_budget"},
		{name: "a slow start", change: func(s *record.Server) { s.Probe.StartMillis = 6040 }, want: "info mcp.deployment.slow_start", says: "took 6s"},
		{name: "429s that were waited out", want: "info mcp.http.rate_limited", change: func(s *record.Server) {
			s.Probe.Throttled, s.Probe.Retries = 2, &record.Retries{WaitedOut: 2}
		}},
		{name: "429s in an older capture", change: func(s *record.Server) { s.Probe.Throttled = 2 }, want: "warn mcp.http.rate_limited"},
	})
}
