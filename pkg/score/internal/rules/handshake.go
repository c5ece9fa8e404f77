package rules

import (
	"path"
	"slices"
	"strings"

	"mcplumb/pkg/internal/clients"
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
		ID: "mcp.conformance.protocol.unknown_newer", Severity: warn, Clients: stopsAll, parts: parts{spec.PartInitialize},
		Summary:  "The server speaks a revision newer than any known here",
		Why:      "Today's clients do not know it either, and its own rules could not be checked.",
		Fix:      "Keep serving a published revision too, or upgrade mcplumb.",
		Example:  "initialize answers with protocolVersion 2031-01-01",
		Citation: versionSpec,
		seen:     unknownNewer,
	}, {
		ID: remote + "session.invalid", Severity: fail, Clients: stopsAll, Blocking: true, parts: parts{spec.PartProtocolHeaders}, explains: []ID{transportFailedID, terminationFailedID},
		Summary:  "The session id is not visible ASCII",
		Why:      "Clients cannot send it back in a header.",
		Fix:      "Issue one Mcp-Session-Id of bytes 0x21 to 0x7E, such as a UUID.",
		Example:  "Mcp-Session-Id: session 42",
		Citation: sessionSpec, Requirements: []string{"session.id-visible-ascii"},
		seen: remoteOpenings(func(o opening) []hit {
			return when(o.era.Session == record.SessionInvalid, o.method, o.Exchange,
				"the Mcp-Session-Id is empty, repeated, or has a byte outside 0x21 to 0x7E")
		}),
	}, {
		ID: transportTimeoutID, Severity: fail, Clients: stopsAll, Blocking: true, parts: parts{spec.PartTransport},
		Summary:  "The server did not answer in time",
		Why:      "Clients hang and then give up.",
		Fix:      "Check that the server is up and that no firewall drops the connection. For a cold start, raise --timeout.",
		Example:  "The connection is accepted, and then silent",
		Citation: legacySpec + "basic/lifecycle#timeouts", Requirements: []string{"rpc.request-answered"},
		seen: transportFailure(func(f record.Failure) bool { return f == record.FailureTimeout }),
	}, {
		ID: responseTooLargeID, Severity: fail, Clients: stopsAll, Blocking: true, parts: parts{spec.PartTransport},
		Summary:  "The handshake's reply is too large",
		Why:      "No real handshake needs 1 MiB of body or 64 KiB of headers; this one may never end.",
		Fix:      "Check that the URL is the MCP endpoint, and shorten the instructions.",
		Example:  "initialize answers with an endless body",
		Citation: lifecycleSpec,
		seen:     transportFailure(func(f record.Failure) bool { return f == record.FailureTooLarge }),
	}, {
		ID: transportFailedID, Severity: fail, Clients: stopsAll, Blocking: true, parts: parts{spec.PartTransport}, explains: []ID{terminationFailedID},
		Summary:  "The connection failed",
		Why:      "No client can reach the server.",
		Fix:      "Look in the logs of the server, and of any proxy before it.",
		Example:  "The connection is refused, or the certificate has expired",
		Citation: legacySpec + "basic/transports#streamable-http",
		seen:     transportFailure(func(f record.Failure) bool { return f != record.FailureTimeout && f != record.FailureTooLarge }),
	}, {
		ID: badStatusID, Severity: fail, Clients: stopsAll, Blocking: true, parts: parts{spec.PartTransport},
		Summary:  "The handshake got an unexpected HTTP status",
		Why:      "Clients need 200, or a 401 that leads to sign-in.",
		Fix:      "Check the URL's path, that POST is routed to the MCP handler, and the server's logs.",
		Example:  "initialize answers 404 or 502",
		Citation: sendingSpec, Requirements: []string{"http.post-endpoint", "modern.discover"},
		seen: remoteOpenings(badStatus),
	}, {
		ID: badContentTypeID, Severity: fail, Clients: stopsAll, Blocking: true, parts: parts{spec.PartContentType}, explains: []ID{terminationFailedID},
		Summary:  "The reply is neither JSON nor an event stream",
		Why:      "Clients read only application/json and text/event-stream.",
		Fix:      "Point the URL at the MCP endpoint and not at a web page. If the body is JSON, set Content-Type to application/json.",
		Example:  "initialize answers 200 with text/html",
		Citation: sendingSpec, Requirements: []string{"http.reply-media-type"},
		seen: remoteOpenings(func(o opening) []hit {
			unread := o.Status == statusOK && o.Failure == "" && o.Reply == ""
			oldTransport := o.method == "GET" && o.Media == record.MediaSSE
			hits := when(unread && !oldTransport, o.method, o.Exchange, o.sentence())
			if hits != nil && o.Media != record.MediaHTML {
				hits[0].fix = "Set Content-Type to application/json or text/event-stream on every response, and check that no proxy replaces it."
			}
			return hits
		}),
	}, Rule{
		ID: badInitializeID, Severity: fail, Clients: stopsAll, Blocking: true, parts: parts{spec.PartInitialize}, explains: []ID{terminationFailedID},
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
	}.warnsWhen(fallsBackToLegacy), {
		ID: initializedFailedID, Severity: fail, Clients: stopsAll, Blocking: true, parts: parts{spec.PartProtocolHeaders}, explains: []ID{terminationFailedID},
		Summary:  "notifications/initialized was not accepted",
		Why:      "No client finishes the handshake.",
		Fix:      "Answer every notification with 202 and no body.",
		Example:  "The notification answers 200 with {}",
		Citation: sendingSpec, Requirements: []string{"http.notification-202"},
		seen: remoteOpenings(func(o opening) []hit {
			e := o.era.Initialized
			if !conclusive(e) || e.Status == statusAccepted && e.Reply == "" && e.Failure == "" {
				return nil
			}
			h := about("notifications/initialized", e, "notifications/initialized "+outcome(e)+", and not an empty 202")
			switch {
			case e.Status == statusNotFound:
				h.fix = "Check that the session exists as soon as initialize is answered, and on every replica."
			case e.Failure != "" || !e.Accepted():
			case e.Status == statusAccepted || e.Status == statusNoContent:
				h.severity, h.clients, h.evidence.Requirement = info, harmless, "http.notification-202"
				h.why = "The specification asks for an empty 202, though every known client takes this answer."
			default:
				h.severity, h.clients = warn, harmless.blocks(clients.Codex)
				h.why = "Codex does not finish the handshake. The other clients do."
			}
			return []hit{h}
		}),
	}, {
		ID: "mcp.handshake.capabilities_refused", Severity: fail, Clients: stopsAll, parts: parts{spec.PartInitialize},
		Summary:  "The server refuses the capabilities that today's clients declare",
		Why:      "Current clients cannot connect, although older ones can.",
		Fix:      "Ignore unknown members of the client's capabilities, or upgrade the server's SDK.",
		Example:  `initialize with "elicitation": {"form": {}} gets 400, and works without it`,
		Citation: legacySpec + "basic/lifecycle#capability-negotiation",
		seen:     refusedTrait(record.TrialClientCapabilities, "when it declared the client capabilities elicitation and roots, and a result without them"),
	}, {
		ID: "mcp.handshake.id_zero_refused", Severity: fail, Clients: stopsStrict.blocks(python), parts: parts{spec.PartInitialize},
		Summary:  "The server takes the request id 0 for a missing one",
		Why:      "The TypeScript and Python clients give initialize the id 0, so they never connect.",
		Fix:      "Test whether the id is present, and not whether it is true: replace if (!id) and id || null, and in Go drop omitempty.",
		Example:  `initialize with "id": 0 gets 202, as a notification would`,
		Citation: messagesSpec,
		seen:     refusedTrait(record.TrialIDZero, "with id 0, and a result with id 1"),
	}, {
		ID: "mcp.version.no_counter_offer", Severity: warn, Clients: harmless, parts: parts{spec.PartInitialize},
		Summary:  "The server does not negotiate versions",
		Why:      "A client that asks for another revision expects to be offered one that the server has.",
		Fix:      "Answer an unknown protocolVersion with the newest that the server supports.",
		Example:  "initialize for 2025-11-25 answers error -32602",
		Citation: versionSpec, Requirements: []string{"init.version-counter-offer", "init.version-echo"},
		seen: noCounterOffer,
	}, {
		ID: "mcp.version.unpublished", Severity: fail, Clients: unsure.blocks(python, goSDK).spares(ts1, ts2), parts: parts{spec.PartInitialize},
		Summary:  "The server speaks a draft from before the first revision",
		Why:      "The Go and Python clients refuse it.",
		Fix:      "Answer initialize with 2024-11-05 or a later revision.",
		Example:  "initialize answers with protocolVersion 2024-10-07",
		Citation: versionSpec,
		seen: func(v *view) []hit {
			return v.eachOpening(func(o opening) []hit {
				return when(o.era.Revision == spec.RevUnpublished, o.method, o.Exchange, "initialize answered with protocolVersion "+spec.RevUnpublished)
			})
		},
	}, {
		ID: "mcp.discover.ignored", Severity: warn, Clients: harmless.blocks(ts2), parts: parts{spec.PartInitialize},
		Summary:  "The server does not answer server/discover",
		Why:      "Clients that know 2026-07-28 ask this first, and give up, or wait out a timeout, unless it is clearly refused.",
		Fix:      "Answer any unknown method with error -32601 and the request's id, even before initialize.",
		Example:  "server/discover gets no reply, and initialize works",
		Citation: modernSpec + "basic/versioning#backward-compatibility-with-initialization-based-versions",
		seen: func(v *view) []hit {
			e := v.probe.Discover
			hits := when(conclusive(e) && preventsFallback(e) && v.probe.Legacy.Ready(), "server/discover", e,
				"server/discover "+outcome(e)+", although initialize works")
			// Over HTTP, these stop both the Go and the TypeScript 2.x client.
			if hits != nil && !v.stdio() && (e.Failure == record.FailureTimeout || e.Accepted() && e.Reply == "" && e.Failure == "") {
				hits[0].severity, hits[0].clients = fail, unsure.blocks(ts2, goSDK)
			} else if hits != nil && e.Failure == record.FailureTimeout {
				hits[0].clients = harmless.blocks(goSDK)
			}
			return hits
		},
	}}
}

// refusedTrait reports an initialize that worked only without one of the traits that today's clients give it.
func refusedTrait(name record.Trial, circumstances string) func(*view) []hit {
	return func(v *view) []hit {
		return v.eachOpening(func(o opening) []hit {
			e := o.era.Trials[name]
			return when(e != nil, "initialize", e, "initialize "+outcome(e)+" "+circumstances)
		})
	}
}

// preventsFallback is true for the ends of server/discover after which a client does not simply go on to initialize.
func preventsFallback(e *record.Exchange) bool {
	if e.Failure != "" {
		return e.Failure != record.FailureExited // another rule reports that
	}
	return e.Accepted() && (e.Reply == "" || e.Broken != "") || e.Status == statusForbidden || e.Status >= statusInternalServerError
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
			hits := check(o)
			nothingThere := o.Sign == record.SignEmptyBody || o.Reply == "" && (o.Status == statusNotFound || o.Status == statusMethodNotAllowed)
			if hits != nil && nothingThere && !v.probe.Connected() {
				hits[0].message = o.sentence() + ", so the URL's path is probably wrong; the usual ones are /mcp and /sse"
				hits[0].fix = "Use the path at which the server mounts MCP, with any prefix that a proxy adds, and route POST to it."
				hits[0].why = "No client finds an MCP server at this URL."
			}
			return hits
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

// statusFits reports whether clients read the body. They do after any success but 202,
// and some frameworks answer every POST with 201.
func (o opening) statusFits() bool {
	return o.Status == 0 || o.Status == statusOK || o.Accepted() && o.Status != statusAccepted && o.Reply != ""
}

func badStatus(o opening) []hit {
	if o.statusFits() || o.Failure != "" {
		return nil
	}
	h := about(o.method, o.Exchange, o.sentence())
	switch {
	case o.Sign == record.SignNeedsVersionHeader:
		h.message += ", and a result once it carried an MCP-Protocol-Version header"
		h.fix = "Demand MCP-Protocol-Version only after initialize. Clients send it once a version has been agreed."
	case o.Code == spec.CodeHeaderMismatch:
		h.fix = "Let the MCP-Protocol-Version and Mcp-Method headers through every proxy."
	case o.Code == spec.CodeUnknownMethod:
		h.fix = "Implement " + o.method + ", with which clients of the server's revision begin."
	case o.Accepted():
		h.fix = "Answer a request with 200 and its response. 202 is for notifications, and for the POSTs of the old HTTP+SSE transport, whose URL is that of the stream."
	case o.Status == statusForbidden:
		h.fix = "Check what refuses the request: a firewall, an address allow-list, or a missing key. A server that wants a credential answers 401."
	case o.Status == statusNotAcceptable:
		h.message += ", although its Accept header named the types that MCP uses"
		h.fix = "Let the Accept header through every proxy and gateway unchanged, since one probably drops it. The server must take application/json, text/event-stream."
	case o.Status == statusUnsupportedMedia:
		h.fix = "Let the Content-Type header through every proxy unchanged, and accept application/json."
	case o.Status == statusInternalServerError:
		h.fix = "Look in the server's logs for what it failed on."
	case o.Status > statusInternalServerError:
		h.fix = "Check that the server behind the proxy is up, and that the proxy can reach it."
	}
	return []hit{h}
}

func invalidHandshake(o opening) []hit {
	// Older captures have the revision in place of the sign.
	modernVersion := o.Sign == record.SignModernVersion || o.method == "initialize" && o.era.Revision == spec.Rev20260728
	if o.Failure != "" || !o.statusFits() || o.Reply == "" || o.Answered() && o.era.Missing == "" && !modernVersion {
		return nil
	}
	h := about(o.method, o.Exchange, o.sentence())
	switch {
	case modernVersion:
		h.message, h.evidence.Pointer = "initialize answered with protocolVersion 2026-07-28, which has no initialize", "/result/protocolVersion"
		h.fix = "Answer initialize with the protocolVersion that the client asked for, or an older one. Clients reach 2026-07-28 through server/discover."
	case o.Answered():
		h.message, h.evidence.Pointer = "the result of "+o.method+" lacks a valid "+o.era.Missing, o.era.Missing
		member := path.Base(o.era.Missing)
		h.fix = memberFixes[member]
		if member == "instructions" {
			h.clients = stopsStrict
		} else if !strings.Contains(member, "Version") { // the Go SDK reads on without the others
			h.clients = stopsStrict.blocks(python)
		}
	case o.Broken != "":
		h.fix = envelopeFix(o.Exchange)
	case o.Reply == record.ReplyError:
		h.fix = "Look in the server's logs for why it refused " + o.method + ". probe --show-errors prints its message."
	case o.Reply == record.ReplyMissing:
		h.fix = "Send the response before closing the stream, and check that no proxy cuts it."
	}
	return []hit{h}
}

var memberFixes = map[string]string{
	"protocolVersion":   "Set protocolVersion to the one that the client asked for, or to another published revision, such as 2025-06-18.",
	"supportedVersions": `List the revisions that the server speaks, such as "supportedVersions": ["2026-07-28"].`,
	"capabilities":      `Make capabilities an object, even an empty one, such as {"tools": {}}.`,
	"serverInfo":        "Make serverInfo an object with a name and a version.",
	"name":              "Give serverInfo a name, as a string.",
	"version":           `Give serverInfo a version, as a string such as "1.0.0".`,
	"instructions":      "Make instructions a string, or leave it out. Clients refuse null.",
}

// speaksOnlyNewer is true when every revision that the server lists is unknown here.
func (v *view) speaksOnlyNewer() bool {
	return len(v.probe.Eras()) == 0 && slices.ContainsFunc(v.probe.Revisions, func(r record.Revision) bool { return r.Revision > newestKnown })
}

func unknownNewer(v *view) []hit {
	found := func(revision string) hit {
		return hit{message: "the server speaks revision " + revision + ", which is not a known one", evidence: record.Evidence{Revision: revision}}
	}
	for _, o := range v.openings {
		if o.method == "initialize" && o.era.Revision > spec.Rev20251125 && o.era.Revision != newestKnown {
			h := found(o.era.Revision)
			h.severity, h.clients, h.message = fail, stopsAll, h.message+", even to a client that asks for 2025-11-25"
			h.fix = "Answer initialize with the protocolVersion that the client asked for, or an older one. Clients disconnect from a newer one."
			return []hit{h}
		}
	}
	if v.speaksOnlyNewer() {
		return []hit{found(v.probe.Revisions[len(v.probe.Revisions)-1].Revision)}
	}
	return nil
}

func noCounterOffer(v *view) []hit {
	legacy := v.probe.Legacy
	if !legacy.Ready() {
		return nil
	}
	if legacy.Retried {
		// No official client asks a second time.
		return []hit{{severity: fail, clients: stopsAll, message: "initialize for 2025-11-25 was refused, instead of getting an offer of " + legacy.Revision}}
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
	return when(conclusive(e) && !e.Answered(), "initialize", e, "initialize for a made-up version "+outcome(e)+", instead of an offer")
}
