package rules

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

const statusServiceUnavailable = 503

// unsteadyRules are about requests that had to be repeated, or waited for.
func unsteadyRules() []Rule {
	return []Rule{{
		ID: "mcp.deployment.intermittent", Severity: fail, Clients: stopsAll, Blocking: true, parts: parts{spec.PartTransport},
		explains: slices.Concat([]ID{recoveredID, wentDownID, singleClientID, compressedStreamID, badStatusID}, transportFaults(), invalidListIDs(), sessionEffects()),
		Summary:  "Requests fail again and again, and work when repeated",
		Why:      "Most clients repeat nothing, so each such failure ends a connection or a tool call.",
		Fix:      "Look for a dead or overloaded replica behind the balancer, and take it out with a health check.",
		Example:  "Every second request answers 502",
		Citation: httpSemantics + "#section-15.6.3",
		seen: func(v *view) []hit {
			if b := v.blips(); b.frequent() {
				return b.hits("; perhaps one replica is dead")
			}
			return nil
		},
	}, {
		ID: recoveredID, Severity: info, Clients: hampersAll,
		Summary:  "A request failed, and worked when repeated",
		Why:      "Every network does this now and then. A client that repeats nothing shows an error.",
		Fix:      "If it shows in run after run, look in the logs of the proxy, and compare its keep-alive time with the server's.",
		Example:  "One request in a run answers 502",
		Citation: httpSemantics + "#section-15.6.3",
		seen:     recovered,
	}, {
		ID: "mcp.deployment.slow_start", Severity: info, Clients: harmless,
		Summary:  "The first answer took long",
		Why:      "The first client after a pause or a deploy waits as long, and some give up.",
		Fix:      "Unless the server was just deployed, keep an instance warm or load less before the first answer.",
		Example:  "A serverless function that needs 6 s to start",
		Citation: legacySpec + "basic/lifecycle#timeouts",
		seen: func(v *view) []hit {
			for _, visit := range v.visits {
				if visit.StartMillis > 0 {
					took := record.Duration(visit.StartMillis).Round(100 * time.Millisecond)
					h := hit{message: fmt.Sprintf("the first request took %v, as after a cold start or a deploy", took)}
					if visit.Retries != nil && slices.ContainsFunc(visit.Retries.Attempts, func(a record.Attempt) bool { return a.Starting && a.Failure != record.FailureTimeout }) {
						h.clients = hampersAll // one that came meanwhile got an error
					}
					return []hit{h}
				}
			}
			return nil
		},
	}}
}

func recovered(v *view) []hit {
	hits := v.blips().hits("")
	if restart := v.stream.Restart; restart != nil && restart.Get != nil && restart.Get.Status != statusNotFound {
		if ping := cmp.Or(v.stream.Resume, v.stream.Get, restart.Get).Ping; spec.RefusesSession(ping) {
			hits = append(hits, about("ping", ping, "a session was lost when its stream was opened, and a new one was not"))
		}
	}
	if first := v.probe.Legacy; first != nil {
		if e := first.Trials[record.TrialSecondClient]; e.Answered() && e.Attempts > 1 && v.probe.Retries == nil {
			hits = append(hits, hit{message: "a second client's initialize failed, and worked when repeated"})
		}
	}
	return hits
}

// blips sums up the attempts that failed where a later one got through.
type blips struct {
	first record.Attempt
	// requests leaves out those that met a rate limit or a starting server.
	failures, requests int
	// outages counts once the failures that had no success between them.
	outages int
}

func (v *view) blips() (b blips) {
	for _, visit := range v.visits {
		b.requests += visit.Requests
		if visit.Retries != nil {
			b.add(visit.Retries.Attempts)
		}
	}
	return b
}

func (b *blips) add(attempts []record.Attempt) {
	outages := map[int]bool{}
	// A stage needs this many 503s to find the pace of a rate limiter that answers so.
	pacing := 2
	for _, a := range attempts {
		if a.Starting || a.Status == statusTooManyRequests {
			b.requests--
			continue
		}
		if !a.Recovered {
			continue
		}
		if b.failures == 0 {
			b.first = a
		}
		b.failures++
		if !outages[a.Served] && a.Status == statusServiceUnavailable && pacing > 0 {
			pacing--
			b.outages--
		}
		outages[a.Served] = true
	}
	b.outages += len(outages)
}

// frequent is reached by less than one run in a thousand when one request in thirty fails.
func (b blips) frequent() bool { return 10*b.outages >= 30+b.requests }

func (b blips) hits(guess string) []hit {
	if b.failures == 0 {
		return nil
	}
	h := about(b.first.Request, &b.first.Exchange, fmt.Sprintf("%d of %s failed and worked when repeated; first, %s %s%s",
		b.failures, text.Plural(b.requests, "request"), b.first.Request, outcome(&b.first.Exchange), guess))
	h.evidence.Count = b.failures
	return []hit{h}
}
