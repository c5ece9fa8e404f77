package rules

import (
	"slices"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

const (
	sendingSpec   = legacySpec + "basic/transports#sending-messages-to-the-server"
	lifecycleSpec = legacySpec + "basic/lifecycle#initialization"
	versionSpec   = legacySpec + "basic/lifecycle#version-negotiation"
	newestKnown   = spec.Rev20260728
)

// The rules that others refer to.
const (
	badStatusID         ID = remote + "http_status.invalid"
	badContentTypeID    ID = remote + "content_type.invalid"
	transportTimeoutID  ID = remote + "transport.timeout"
	responseTooLargeID  ID = remote + "transport.response_too_large"
	transportFailedID   ID = remote + "transport.failed"
	badInitializeID     ID = remote + "initialize.invalid"
	initializedFailedID ID = remote + "initialized.failed"
)

func handshakeRules() []Rule {
	return []Rule{{
		ID: "mcp.conformance.protocol.unknown_newer", Severity: warn, parts: parts{spec.PartInitialize},
		Summary:  "The server speaks a revision newer than any known here",
		Why:      "Today's clients do not know it either, and its own rules could not be checked.",
		Fix:      "Keep serving a published revision too, or upgrade mcplumb.",
		Example:  "initialize answers with protocolVersion 2031-01-01",
		Citation: versionSpec,
		seen:     unknownNewer,
	}, {
		ID: remote + "session.invalid", Severity: fail, Blocking: true, parts: parts{spec.PartProtocolHeaders}, explains: []ID{transportFailedID},
		Summary:  "The session id is not visible ASCII",
		Why:      "Clients cannot send it back in a header.",
		Fix:      "Issue one Mcp-Session-Id of bytes 0x21 to 0x7E, such as a UUID.",
		Example:  "Mcp-Session-Id: session 42",
		Citation: sessionSpec, Requirements: []string{"session.id-visible-ascii"},
		seen: remoteOpenings(func(o opening) []hit {
			return when(o.era.Session == record.SessionInvalid, o.method, o.Exchange, func() string {
				return "the Mcp-Session-Id is empty, repeated, or has a byte outside 0x21 to 0x7E"
			})
		}),
	}, {
		ID: transportTimeoutID, Severity: fail, Blocking: true, parts: parts{spec.PartTransport},
		Summary:  "The server did not answer in time",
		Why:      "Clients hang and then give up.",
		Fix:      "Check that the server is up and that no firewall drops the connection. For a cold start, raise --timeout.",
		Example:  "The connection is accepted, and then silent",
		Citation: legacySpec + "basic/lifecycle#timeouts", Requirements: []string{"rpc.request-answered"},
		seen: transportFailure(func(f record.Failure) bool { return f == record.FailureTimeout }),
	}, {
		ID: responseTooLargeID, Severity: fail, Blocking: true, parts: parts{spec.PartTransport},
		Summary:  "The handshake's reply is too large",
		Why:      "No real handshake needs 1 MiB of body or 64 KiB of headers; this one may never end.",
		Fix:      "Check that the URL is the MCP endpoint, and shorten the instructions.",
		Example:  "initialize answers with an endless body",
		Citation: lifecycleSpec,
		seen:     transportFailure(func(f record.Failure) bool { return f == record.FailureTooLarge }),
	}, {
		ID: transportFailedID, Severity: fail, Blocking: true, parts: parts{spec.PartTransport},
		Summary:  "The connection failed",
		Why:      "No client can reach the server.",
		Fix:      "Look in the logs of the server, and of any proxy before it.",
		Example:  "The connection is refused, or the certificate has expired",
		Citation: legacySpec + "basic/transports#streamable-http",
		seen:     transportFailure(func(f record.Failure) bool { return f != record.FailureTimeout && f != record.FailureTooLarge }),
	}, {
		ID: badStatusID, Severity: fail, Blocking: true, parts: parts{spec.PartTransport},
		Summary:  "The handshake got an unexpected HTTP status",
		Why:      "Clients need 200, or a 401 that leads to sign-in.",
		Fix:      "Check the URL's path, that POST is routed to the MCP handler, and the server's logs.",
		Example:  "initialize answers 404 or 502",
		Citation: sendingSpec, Requirements: []string{"http.post-endpoint", "modern.discover"},
		seen: remoteOpenings(badStatus),
	}, {
		ID: badContentTypeID, Severity: fail, Blocking: true, parts: parts{spec.PartContentType},
		Summary:  "The reply is neither JSON nor an event stream",
		Why:      "Clients read only application/json and text/event-stream.",
		Fix:      "Point the URL at the MCP endpoint and not at a web page, and set Content-Type on replies.",
		Example:  "initialize answers 200 with text/html",
		Citation: sendingSpec, Requirements: []string{"http.reply-media-type"},
		seen: remoteOpenings(func(o opening) []hit {
			unread := o.Status == statusOK && o.Failure == "" && o.Reply == ""
			oldTransport := o.method == "GET" && o.Media == record.MediaSSE
			return when(unread && !oldTransport, o.method, o.Exchange, o.sentence)
		}),
	}, {
		ID: badInitializeID, Severity: fail, Blocking: true, parts: parts{spec.PartInitialize}, explains: []ID{terminationFailedID},
		Summary:  "The handshake's response is invalid",
		Why:      "Clients stop at the first message.",
		Fix:      "Answer with the request's id, and a result that has protocolVersion, capabilities and serverInfo.",
		Example:  "A result without serverInfo",
		Citation: lifecycleSpec,
		Requirements: []string{
			"init.result-shape", "init.server-info", "modern.discover-shape", "http.json-one-message", "sse.event-framing",
			"rpc.version-member", "rpc.utf8", "rpc.result-id", "rpc.result-xor-error", "rpc.result-object", "rpc.no-batch",
		},
		seen: remoteOpenings(invalidHandshake),
	}, {
		ID: initializedFailedID, Severity: fail, Blocking: true, parts: parts{spec.PartProtocolHeaders}, explains: []ID{terminationFailedID},
		Summary:  "notifications/initialized was not accepted",
		Why:      "Strict clients never finish the handshake.",
		Fix:      "Answer every notification with 202 and no body. After a 404, check that all replicas know the session.",
		Example:  "The notification answers 200 with {}",
		Citation: sendingSpec, Requirements: []string{"http.notification-202"},
		seen: remoteOpenings(func(o opening) []hit {
			e := o.era.Initialized
			return when(conclusive(e) && !o.era.Complete, "notifications/initialized", e, func() string {
				return "notifications/initialized " + outcome(e) + ", and not an empty 202"
			})
		}),
	}, {
		ID: "mcp.version.no_counter_offer", Severity: warn, parts: parts{spec.PartInitialize},
		Summary:  "The server does not negotiate versions",
		Why:      "A client that asks for another revision expects to be offered one that the server has.",
		Fix:      "Answer an unknown protocolVersion with the newest that the server supports.",
		Example:  "initialize for 2025-11-25 answers error -32602",
		Citation: versionSpec, Requirements: []string{"init.version-counter-offer", "init.version-echo"},
		seen: noCounterOffer,
	}, {
		ID: "mcp.discover.ignored", Severity: warn, parts: parts{spec.PartInitialize},
		Summary:  "The server does not answer server/discover",
		Why:      "Clients that know both eras ask this first, and wait out a timeout before they fall back.",
		Fix:      "Answer any unknown method with error -32601.",
		Example:  "server/discover gets no reply, and initialize works",
		Citation: modernSpec + "basic/versioning#backward-compatibility-with-initialization-based-versions",
		seen: func(v *view) []hit {
			e := v.probe.Discover
			return when(conclusive(e) && e.Failure != "" && e.Failure != record.FailureExited && v.probe.Legacy.Ready(), "server/discover", e, func() string {
				return "server/discover " + outcome(e) + ", although the legacy handshake works"
			})
		},
	}}
}

func (o opening) sentence() string { return o.method + " " + outcome(o.Exchange) }

func remoteOpenings(check func(opening) []hit) func(*view) []hit {
	return func(v *view) []hit {
		if v.stdio() {
			return nil
		}
		return v.eachOpening(func(o opening) []hit {
			if o.era == &noEra && v.speaksOnlyNewer() || v.keyRefused(o.Exchange) {
				return nil
			}
			return check(o)
		})
	}
}

func transportFailure(matches func(record.Failure) bool) func(*view) []hit {
	return remoteOpenings(func(o opening) []hit {
		if o.Failure == "" || !matches(o.Failure) {
			return nil
		}
		h := about(o.method, o.Exchange, "")
		h.message, h.fix = explainFailure(o.Failure)
		if o.Status != 0 {
			h.message = o.method + " got its headers, but " + h.message
		}
		return []hit{h}
	})
}

func badStatus(o opening) []hit {
	hits := when(o.Status != 0 && o.Status != statusOK && o.Failure == "", o.method, o.Exchange, o.sentence)
	switch {
	case hits == nil:
	case o.Code == spec.CodeHeaderMismatch:
		hits[0].fix = "Let the MCP-Protocol-Version and Mcp-Method headers through every proxy."
	case o.Status == statusForbidden:
		hits[0].fix = "Check what refuses the request: a firewall, an address allow-list, or a missing key. A server that wants a credential answers 401."
	case o.Status > statusInternalServerError:
		hits[0].fix = "Check that the server behind the proxy is up, and that the proxy can reach it."
	}
	return hits
}

func invalidHandshake(o opening) []hit {
	if o.Failure != "" || o.Status != 0 && o.Status != statusOK || o.Reply == "" || o.Answered() && o.era.Missing == "" {
		return nil
	}
	h := about(o.method, o.Exchange, o.sentence())
	if o.Answered() {
		h.message, h.evidence.Pointer = "the result of "+o.method+" lacks a valid "+o.era.Missing, o.era.Missing
	}
	return []hit{h}
}

// speaksOnlyNewer is true when every revision that the server lists is unknown here.
func (v *view) speaksOnlyNewer() bool {
	return len(v.probe.Eras()) == 0 && slices.ContainsFunc(v.probe.Revisions, func(r record.Revision) bool { return r.Revision > newestKnown })
}

func unknownNewer(v *view) []hit {
	revision := ""
	for _, o := range v.openings {
		if o.method == "initialize" && o.era.Revision > spec.Rev20251125 && o.era.Revision != newestKnown {
			revision = o.era.Revision
		}
	}
	if v.speaksOnlyNewer() {
		revision = v.probe.Revisions[len(v.probe.Revisions)-1].Revision
	}
	if revision == "" {
		return nil
	}
	return []hit{{message: "the server speaks revision " + revision + ", which is not a known one", evidence: record.Evidence{Revision: revision}}}
}

func noCounterOffer(v *view) []hit {
	legacy := v.probe.Legacy
	if !legacy.Ready() {
		return nil
	}
	if legacy.Retried {
		return []hit{{message: "initialize for 2025-11-25 got an error, instead of an offer of " + legacy.Revision}}
	}
	for _, r := range v.probe.Revisions {
		if r.Listed && r.Accepted != nil && !*r.Accepted && r.Revision < newestKnown {
			return []hit{{message: "the server lists " + r.Revision + ", but initialize does not agree to it", evidence: record.Evidence{Revision: r.Revision}}}
		}
	}
	e := legacy.Trials[record.TrialUnknownVersion]
	if conclusive(e) && e.Sign == record.SignVersionEchoed {
		return []hit{about("initialize", e, "initialize agreed to a made-up version")}
	}
	return when(conclusive(e) && !e.Answered(), "initialize", e, func() string { return "initialize for a made-up version " + outcome(e) + ", instead of an offer" })
}
