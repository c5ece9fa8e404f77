package rules

import (
	"fmt"
	"slices"
	"strings"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// The rules that others refer to.
const (
	disconnectFailedID     ID = reliability + "disconnect.failed"
	restartFailedID        ID = reliability + "session_restart.failed"
	terminationFailedID    ID = reliability + "termination.failed"
	sessionRefusedID       ID = "mcp.session.refused"
	sessionLeftOpenID      ID = "mcp.session.left_open"
	streamBlocksRequestsID ID = "mcp.stream.blocks_requests"
	responseOnGetID        ID = "mcp.stream.response_on_get"
	streamCutID            ID = "mcp.stream.cut"
)

func sessionRules() []Rule {
	return []Rule{{
		ID: streamBlocksRequestsID, Severity: fail, Clients: stopsAll, parts: parts{spec.PartGetSSE}, explains: []ID{disconnectFailedID, terminationFailedID},
		Summary:  "A request waits while the stream is open",
		Why:      "Clients keep the stream open, so each of their requests hangs.",
		Fix:      "Serve requests concurrently: the stream must not hold the only worker, or a lock on the session.",
		Example:  "A single-threaded server",
		Citation: legacySpec + "basic/transports#multiple-connections",
		seen: eachStream(func(v *view, w *record.Watch) []hit {
			blocked := w.Beside != nil && w.Beside.Failure == record.FailureTimeout && w.Responses == 0 && (alive(w.After) || v.answersWithoutStream(w))
			return when(blocked, "POST", w.Beside, "a POST got no answer while the "+v.streamMethod(w)+" stream was open")
		}),
	}, {
		ID: responseOnGetID, Severity: warn, Clients: hampersAll, parts: parts{spec.PartGetSSE}, explains: []ID{disconnectFailedID, sessionRefusedID, pingFailedID},
		Summary:  "A response arrived on the GET stream",
		Why:      "Clients expect it on the POST that asked. The official ones take or ignore it here, and others wait in vain.",
		Fix:      "Send each response as the reply to its own POST.",
		Example:  "POST answers 202, as in HTTP+SSE",
		Citation: listeningSpec, Requirements: []string{"sse.get-no-response"},
		seen: eachStream(func(v *view, w *record.Watch) []hit {
			return when(w.Responses > 0 && w != v.stream.Listen && v.thorough(), "GET", &w.Exchange,
				"a JSON-RPC response arrived on a GET stream that is not a resume")
		}),
	}, {
		ID: disconnectFailedID, Severity: fail, Clients: hampersAll, parts: parts{spec.PartDisconnectSafety}, explains: []ID{terminationFailedID, sessionRefusedID},
		Summary:  "The session or the server dies when the client drops the stream",
		Why:      "Any network hiccup ends the client's session, or takes the server down for everybody.",
		Fix:      "On a disconnect, close only the stream. Keep the session, and handle the write error.",
		Example:  `res.on("close", () => transport.close()) on the GET route`,
		Citation: listeningSpec,
		seen:     eachStream(diedOnDisconnect),
	}, {
		ID: restartFailedID, Severity: fail, Clients: stopsAll, parts: parts{spec.PartSessionRestart}, explains: []ID{terminationFailedID},
		Summary:  "A new session did not help after a 404",
		Why:      "A 404 tells clients that their session is gone. If it is, they fail, and otherwise they go without notifications.",
		Fix:      "Route GET to the MCP handler, or answer it with 405. Check that all replicas know each session.",
		Example:  "Every GET answers 404",
		Citation: sessionSpec,
		seen:     restartFailed,
	}, {
		ID: sessionRefusedID, Severity: fail, Clients: stopsAll, parts: parts{spec.PartSessionPropagation}, explains: []ID{pingFailedID, terminationFailedID},
		Summary:  "The server refuses the session that it issued",
		Why:      "Clients connect, and then every request fails.",
		Fix:      "Keep sessions between requests, and let the Mcp-Session-Id header through every proxy.",
		Example:  "A serverless function that keeps its sessions in memory",
		Citation: sessionSpec,
		seen:     sessionRefused,
	}, {
		ID: terminationFailedID, Severity: warn, Clients: harmless, parts: parts{spec.PartTermination},
		Summary:  "DELETE did not end the session cleanly",
		Why:      "Clients report an error on closing, and sessions pile up.",
		Fix:      "Answer DELETE with 2xx, or with 405 if clients may not end sessions.",
		Example:  "DELETE answers 500",
		Citation: sessionSpec,
		seen: func(v *view) (hits []hit) {
			for _, visit := range v.visits {
				if s := visit.Sessions; s != nil && (conclusive(s.Delete) || v.refusedUnduly(s.Delete)) && !terminated(s.Delete) {
					hits = append(hits, about("DELETE", s.Delete, "DELETE "+outcome(s.Delete)))
				}
			}
			return hits
		},
	}, {
		ID: sessionLeftOpenID, Severity: info, Clients: harmless,
		Summary:  "Sessions were left open",
		Why:      "They take up memory on the server until they expire, and termination was not checked.",
		Fix:      "Give --allow-session-lifecycle to probe and sse-observe.",
		Example:  "A stateful server, checked without that flag",
		Citation: sessionSpec,
		seen:     sessionsLeftOpen,
	}, {
		ID: streamCutID, Severity: info, Clients: harmless,
		Summary:  "The stream ended during a long watch",
		Why:      "A server may close its stream, but clients miss notifications until they reconnect.",
		Fix:      "If this is not intended, raise the proxy's idle timeout or send keep-alive comments more often.",
		Example:  "A load balancer closes streams after 30 s",
		Citation: listeningSpec,
		seen: eachStream(func(v *view, w *record.Watch) []hit {
			return when(w.Cut && w.Failure == "" && w.Events > 0, v.streamMethod(w), &w.Exchange,
				fmt.Sprintf("the stream was cut after %v; its longest silence was %v", duration(w.OpenMillis), duration(w.LongestSilenceMillis)))
		}),
	}}
}

// answersWithoutStream reports whether the request that accompanies a stream works when no stream is open.
func (v *view) answersWithoutStream(w *record.Watch) bool {
	return w == v.stream.Listen || v.probe.Legacy != nil && alive(v.probe.Legacy.Trials[record.TrialPing])
}

func diedOnDisconnect(v *view, w *record.Watch) []hit {
	again := w.Recheck
	if !conclusive(w.After) || alive(w.After) || !alive(w.Beside) && !v.answersWithoutStream(w) || again != nil && alive(again.After) {
		return nil
	}
	if again != nil && !(alive(again.Beside) && conclusive(again.After)) {
		h := about("POST", w.After, "the request after the stream was dropped "+outcome(w.After)+"; the drop may be the cause, but could not be tried a second time")
		h.fix = "Look in the server's logs for what ended the session or the process. If it was the disconnect, close only the stream."
		return []hit{h}
	}
	return []hit{about("POST", w.After, "once the stream was dropped, the next request "+outcome(w.After))}
}

func sessionRefused(v *view) []hit {
	lostOnce := func(e *record.Exchange) []hit {
		h := about("ping", e, "a session that had worked was lost, and a second one was not: ping "+outcome(e))
		h.clients, h.fix = hampersAll, "Look for a restart in the server's logs, a short session lifetime, or replicas that do not share sessions."
		return []hit{h}
	}
	if first := v.probe.Legacy; spec.LostWithSecondClient(first) && alive(first.Trials[record.TrialAfterThird]) {
		return lostOnce(first.Trials[record.TrialAfterSecond])
	}
	get := v.stream.Get
	if !v.stream.Legacy.Ready() || v.stream.Legacy.Session != record.SessionValid || get == nil {
		return nil
	}
	if get.Recheck != nil && alive(get.Recheck.After) && spec.RefusesSession(get.After) {
		return lostOnce(get.After)
	}
	e := v.stream.Legacy.Trials[record.TrialPing]
	if e == nil && !alive(get.After) {
		e = get.Beside
	}
	hits := when(spec.RefusesSession(e), "ping", e, "a ping that carried the new session "+outcome(e))
	if hits != nil && v.probe.Tools != nil { // probe's own session lasted
		hits[0].clients = hampersAll
	}
	return hits
}

func sessionsLeftOpen(v *view) []hit {
	count, atLimit := 0, false
	for _, visit := range v.visits {
		if s := visit.Sessions; s != nil {
			count, atLimit = count+s.LeftOpen, atLimit || s.AtLimit
		}
	}
	unchecked := ""
	if skipped := v.skippedForSessions(); atLimit && len(skipped) > 0 {
		unchecked = "; to open no more, these were not checked: " + strings.Join(skipped, ", ")
	}
	switch {
	case count > 0:
		return []hit{{
			message:  text.Plural(count, "session") + " left open, without --allow-session-lifecycle" + unchecked,
			evidence: record.Evidence{Count: count, Flag: "--allow-session-lifecycle"},
		}}
	case unchecked != "":
		return []hit{{message: "the server does not end a session on DELETE" + unchecked, fix: "End the session on DELETE, and answer 2xx."}}
	}
	return nil
}

// skippedForSessions names the checks that need a further session, and have no facts.
func (v *view) skippedForSessions() (skipped []string) {
	add := func(missing bool, check string) {
		if missing {
			skipped = append(skipped, check)
		}
	}
	if first := v.probe.Legacy; first.Ready() && v.thorough() && v.probe.Sessions != nil && v.probe.Sessions.AtLimit {
		add(first.Trials[record.TrialSecondClient] == nil, "a second client")
		add(!slices.ContainsFunc(v.probe.Revisions, func(r record.Revision) bool { return r.Revision < first.Revision && r.Accepted != nil }), "older revisions")
		add(true, "whether a balancer loses some new sessions")
	}
	add(v.Stream != nil && v.probe.Legacy.Ready() && v.stream.Legacy == nil, "the stream")
	if get := v.stream.Get; get != nil {
		add(v.stream.Restart == nil && (get.Status == statusNotFound || v.stream.Resume != nil && v.stream.Resume.Status == statusNotFound), "a restart after the 404")
		add(get.Recheck != nil && get.Recheck.Beside == nil, "a second dropped stream")
	}
	return skipped
}

func terminated(e *record.Exchange) bool {
	return e.Accepted() || e != nil && e.Status == statusMethodNotAllowed
}

func restartFailed(v *view) []hit {
	restart := v.stream.Restart
	if restart == nil || restart.Legacy == nil {
		return nil
	}
	if second := restart.Get; second != nil {
		h := about("GET", &second.Exchange, "GET got HTTP 404 again, with a new session")
		switch {
		case second.Status != statusNotFound:
			return nil
		case alive(second.Ping):
			h.severity, h.clients, h.message = warn, harmless, h.message+" that other requests can use"
			h.why = "The session lives on, so clients work, but they go without notifications."
		case !conclusive(second.Ping):
			h.severity, h.clients = warn, unsure
		}
		return []hit{h}
	}
	e := &restart.Legacy.Handshake
	if restart.Legacy.Initialized != nil {
		e = restart.Legacy.Initialized
	}
	return when(conclusive(e) || e.Unauthorized(), "initialize", e, "after GET got HTTP 404, the new handshake did not complete: it "+outcome(e))
}
