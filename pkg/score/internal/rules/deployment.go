package rules

import (
	"fmt"
	"slices"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

const (
	sessionSpec = legacySpec + "basic/transports#session-management"
	oldSSESpec  = "https://modelcontextprotocol.io/specification/2024-11-05/basic/transports#http-with-sse"
)

// The rules that others refer to.
const (
	wentDownID         ID = "mcp.deployment.went_down"
	recoveredID        ID = "mcp.deployment.recovered"
	singleClientID     ID = "mcp.deployment.single_client"
	compressedStreamID ID = "mcp.deployment.compressed_stream"
	deprecatedSSEID    ID = "mcp.transport.deprecated_sse"
)

func transportFaults() []ID { return []ID{transportTimeoutID, responseTooLargeID, transportFailedID} }

// sessionEffects are the rules that break when a session or its server is lost.
func sessionEffects() []ID {
	return slices.Concat(streamIDs("get"), streamIDs("resume"), []ID{
		initializedFailedID, disconnectFailedID, restartFailedID, terminationFailedID, sessionRefusedID, sessionLeftOpenID,
		deletedSessionAcceptedID, pingFailedID, streamBlocksRequestsID, responseOnGetID, streamCutID, replayRefusedID,
	})
}

func deploymentRules() []Rule {
	return append([]Rule{{
		ID: "mcp.deployment.no_session_affinity", Severity: fail, Clients: stopsAll, parts: parts{spec.PartSessionPropagation},
		explains: slices.Concat([]ID{singleClientID}, invalidListIDs(), sessionEffects()),
		Summary:  "Replicas do not share sessions",
		Why:      "Each request that reaches another replica fails. Keep-alive hides this until a client opens a new connection.",
		Fix:      "Run the server stateless, keep its sessions in a store that all replicas share, or have the balancer remember which replica issued each session.",
		Example:  "Round-robin over two stateful replicas",
		Citation: sessionSpec,
		seen:     lacksAffinity,
	}, {
		ID: wentDownID, Severity: fail, Clients: stopsAll, Blocking: true, parts: parts{spec.PartTransport},
		explains: slices.Concat([]ID{singleClientID, compressedStreamID, badStatusID}, transportFaults(), invalidListIDs(), sessionEffects()),
		Summary:  "The server went down after the handshake",
		Why:      "An ordinary client's requests, or bad luck, took it away from every client.",
		Fix:      "Look for a crash in the server's logs. --verbose-runtime shows which request failed first.",
		Example:  "tools/list raises an uncaught exception",
		Citation: legacySpec + "basic/lifecycle#operation",
		seen: func(v *view) []hit {
			if !v.probe.Legacy.Ready() {
				return nil
			}
			after := v.probe.Legacy.Trials[record.TrialAfterSecond]
			return when(down(v.probe.Legacy.Trials[record.TrialSecondClient]) && down(after), "ping", after,
				"the handshake worked, and later neither its session nor a new client was served: ping "+outcome(after))
		},
	}, {
		ID: singleClientID, Severity: fail, Clients: stopsAll, parts: parts{spec.PartInitialize},
		explains: slices.Concat([]ID{badStatusID, badInitializeID}, transportFaults(), sessionEffects()),
		Summary:  "The server serves one client only",
		Why:      "The first client works, and every later one is locked out or takes its place.",
		Fix:      "Create a transport and a server object for each session, instead of sharing one.",
		Example:  "A second initialize answers 400 \"Server already initialized\"",
		Citation: sessionSpec,
		seen:     singleClient,
	}, {
		ID: compressedStreamID, Severity: fail, Clients: hampersAll.blocks(python, goSDK), parts: parts{spec.PartGetSSE}, explains: append(streamIDs("get"), disconnectFailedID),
		Summary:  "Compression in a proxy holds the stream back",
		Why:      "Real clients offer gzip, and the compressor keeps events until its buffer fills.",
		Fix:      "Exclude text/event-stream from compression, for example from nginx's gzip_types.",
		Example:  "gzip_types *, with proxy_buffering on",
		Citation: listeningSpec,
		seen: eachStream(func(v *view, w *record.Watch) []hit {
			return when(w.OnlyPlain, v.streamMethod(w), &w.Exchange,
				v.streamMethod(w)+" opens only when gzip is not offered: compression in a proxy holds it back")
		}),
	}, {
		ID: "mcp.transport.mismatch", Severity: fail, Clients: stopsOwn, parts: parts{spec.PartTransport}, explains: []ID{deprecatedSSEID},
		Summary:  "The config declares another transport than the server speaks",
		Why:      "This client does not fall back, so it cannot connect.",
		Fix:      "Correct the entry's type or its URL.",
		Example:  `"type": "http" for a server that speaks HTTP+SSE`,
		Citation: legacySpec + "basic/transports#backwards-compatibility",
		seen:     transportMismatch,
	}, {
		ID: "mcp.transport.endpoint_invalid", Severity: fail, Clients: stopsAll, Blocking: true, parts: parts{spec.PartTransport},
		explains: append([]ID{badStatusID, badContentTypeID}, transportFaults()...),
		Summary:  "The HTTP+SSE endpoint event is unusable",
		Why:      "Clients cannot post their messages. Those that would post to another origin would hand it their credential.",
		Fix:      "Send a relative endpoint first, with any path prefix that a proxy adds, and do not buffer the stream.",
		Example:  "data: http://localhost:8000/messages, behind a proxy",
		Citation: oldSSESpec, Requirements: []string{"httpsse.two-endpoints", "httpsse.endpoint-event"},
		seen: badEndpoint,
	}, {
		ID: deprecatedSSEID, Severity: warn, Clients: leftToLimits, parts: parts{spec.PartTransport},
		Summary:  "The server speaks only the deprecated HTTP+SSE transport",
		Why:      "Newer clients have dropped it.",
		Fix:      "Serve Streamable HTTP, beside it if older clients remain.",
		Example:  "GET /sse opens with an endpoint event",
		Citation: legacySpec + "basic/transports#backwards-compatibility",
		seen: func(v *view) []hit {
			if v.speaksOldSSE() {
				return []hit{{message: "the server works, but over the deprecated HTTP+SSE transport of 2024-11-05"}}
			}
			return nil
		},
	}}, unsteadyRules()...)
}

func lacksAffinity(v *view) []hit {
	if era := v.probe.Legacy; spec.LacksAffinity(era) {
		return []hit{{
			message:  fmt.Sprintf("a live session was refused on %d of %d new connections: replicas without session affinity", era.Affinity.Refused, era.Affinity.Tried),
			evidence: record.Evidence{Method: "ping", Count: era.Affinity.Refused},
			clients:  losingShare(era.Affinity.Refused, era.Affinity.Tried),
		}}
	}
	kept, lost := 0, 0
	for _, o := range v.openings {
		if o.era.Affinity != nil {
			kept, lost = kept+o.era.Affinity.SessionsKept, lost+o.era.Affinity.SessionsLost
		}
		if spec.LostAtOnce(o.era) {
			lost++
		} else if o.era.Session == record.SessionValid && o.era.Initialized.Accepted() {
			kept++
		}
	}
	if kept == 0 || lost == 0 {
		return nil
	}
	return []hit{{
		message:  fmt.Sprintf("%d of %d new sessions were refused at once: no session affinity, as when a balancer picks a replica from the session id alone", lost, kept+lost),
		evidence: record.Evidence{Method: "notifications/initialized", Count: lost},
		clients:  losingShare(lost, kept+lost),
	}}
}

// losingShare is the effect of requests or sessions that are lost by chance.
func losingShare(lost, all int) Effect {
	if 2*lost < all {
		return hampersAll
	}
	return stopsAll
}

func singleClient(v *view) []hit {
	first := v.probe.Legacy
	if !first.Ready() || v.stdio() {
		return nil
	}
	second := first.Trials[record.TrialSecondClient]
	if second == nil && v.stream.Legacy != nil && v.stream.Legacy.Handshake.Failure == "" {
		second = &v.stream.Legacy.Handshake
	}
	after := first.Trials[record.TrialAfterSecond]
	// A lost connection, or a gateway's 502 to 504, counts only while the first client is still served.
	refused := second != nil && second.Failure == "" && second.Status <= statusInternalServerError
	if conclusive(second) && !second.Answered() && (refused || alive(after) && second.Status == 0) {
		return []hit{about("initialize", second, "a second client's initialize "+outcome(second)+": the server serves one client only")}
	}
	return when(spec.LostWithSecondClient(first) && !alive(first.Trials[record.TrialAfterThird]), "ping", after,
		"the first client's session ended when a second client came: the server serves one client only")
}

func down(e *record.Exchange) bool {
	return conclusive(e) && (e.Status >= statusInternalServerError || e.Failure != "" && e.Failure != record.FailureTimeout)
}

func (v *view) speaksOldSSE() bool {
	works := func(endpoint *record.Endpoint, legacy *record.Era) bool {
		return endpoint != nil && endpoint.Announced == record.EndpointSameOrigin && legacy.Ready()
	}
	return works(v.probe.Endpoint, v.probe.Legacy) || works(v.stream.Endpoint, v.stream.Legacy)
}

func transportMismatch(v *view) []hit {
	switch {
	case v.Plan.Fallback:
	case v.Plan.Transport == record.TransportHTTP && v.speaksOldSSE():
		return []hit{{message: "the config declares Streamable HTTP, the server speaks the old HTTP+SSE, and this client has no fallback"}}
	case v.Plan.Transport == record.TransportSSE && v.probe.Transport == record.TransportHTTP && v.probe.Connected():
		return []hit{{message: "the config declares the old HTTP+SSE, and the server speaks only Streamable HTTP"}}
	}
	return nil
}

func badEndpoint(v *view) []hit {
	endpoint, legacy, streamable := v.probe.Endpoint, v.probe.Legacy, v.probe.Discover != nil
	if v.Probe == nil {
		endpoint, legacy, streamable = v.stream.Endpoint, v.stream.Legacy, v.stream.Discover != nil
	}
	if endpoint == nil || streamable || endpoint.Status != statusOK || endpoint.Media != record.MediaSSE {
		return nil
	}
	message := ""
	switch {
	case endpoint.Announced == record.EndpointOtherOrigin:
		message = "the endpoint event names another origin; nothing was posted to it"
	case endpoint.Announced == record.EndpointInvalid:
		message = "the endpoint event does not hold a URL"
	case endpoint.Announced == "":
		message = "the stream did not open with an endpoint event; a proxy may be buffering it"
	case legacy != nil && legacy.Handshake.Status == statusNotFound:
		message = "the path in the endpoint event gets HTTP 404"
	default:
		return nil
	}
	return []hit{about("GET", &endpoint.Exchange, message)}
}
