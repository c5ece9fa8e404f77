package rules

import "mcplumb/pkg/record"

const messagesSpec = legacySpec + "basic/index#messages"

func messageRules() []Rule {
	return []Rule{Rule{
		ID: "mcp.capabilities.invalid", Severity: fail, parts: []string{"initialize"},
		Summary:  "The capabilities are malformed or incomplete",
		Why:      "Strict clients refuse the handshake, and none asks for what is not declared.",
		Fix:      `Declare each capability that is served as an object, such as "tools": {}.`,
		Example:  `"tools": true`,
		Citation: legacySpec + "basic/lifecycle#capability-negotiation",
	}.noting("",
		breach{"cap.shape", "a capability has the wrong type"},
		breach{"cap.extension-ids", "an extension's id lacks its prefix, or its value is not an object"},
		breach{"cap.tools-declared", "tools are listed, but not declared"},
		breach{"cap.resources-declared", "resources are listed, but not declared"},
		breach{"cap.prompts-declared", "prompts are listed, but not declared"},
	), Rule{
		ID: "mcp.conformance.tasks.capability_invalid", Severity: fail, parts: []string{"initialize"},
		Summary:  "The tasks capability is malformed",
		Why:      "Strict clients refuse the handshake.",
		Fix:      "Make tasks, and each level below it, an object.",
		Example:  `"tasks": {"list": true}`,
		Citation: tasksSpec + "#capabilities",
	}.noting("", breach{"task.capability-shape", "part of the tasks capability is not an object"}), {
		ID: "mcp.ping.failed", Severity: fail,
		Summary:  "ping is not answered",
		Why:      "Clients that ping take the server for dead, and disconnect.",
		Fix:      "Answer ping with an empty result.",
		Example:  "ping answers error -32601",
		Citation: legacySpec + "basic/utilities/ping", Requirements: []string{"rpc.ping"},
		seen: func(v *view) []hit {
			return v.eachTrial(func(era *record.Era, _ record.Trial, e *record.Exchange) []hit {
				// A stdio server that hangs in a list cannot answer what follows it.
				for _, list := range era.Lists {
					if list != nil && list.Last.Failure == record.FailureTimeout && e.Failure == record.FailureTimeout {
						return nil
					}
				}
				return when(!e.Answered(), "ping", e, func() string { return "ping " + outcome(e) })
			}, record.TrialPing)
		},
	}, Rule{
		ID: "mcp.modern.result_invalid", Severity: fail,
		Summary:  "A 2026-07-28 result lacks a required member, or has an invalid one",
		Why:      "Clients of that revision validate every result.",
		Fix:      "Put resultType on every result, and ttlMs and cacheScope on server/discover and the lists.",
		Example:  "tools/list without ttlMs",
		Citation: modernSpec + "server/utilities/caching", Requirements: []string{"cache.hints-present"},
	}.noting("",
		breach{"modern.result-type", "the result lacks resultType"},
		breach{"modern.result-type-known", "resultType has an unknown value"},
		breach{"modern.no-input-required", "resultType is input_required, which this method may not use"},
		breach{"cache.hints-present.ttlMs", "the result lacks ttlMs"},
		breach{"cache.hints-present.cacheScope", "the result lacks cacheScope"},
		breach{"cache.ttl-range", "ttlMs is not an integer of zero or more"},
		breach{"cache.scope-value", "cacheScope is neither public nor private"},
		breach{"cache.scope-same-pages", "cacheScope differs between pages"},
		breach{"list.same-everywhere", "the list differs on another connection"},
	).byMethod(), Rule{
		ID: "mcp.modern.subscription_invalid", Severity: fail, parts: []string{"getSse"},
		Summary:  "A subscription's messages are invalid",
		Why:      "Clients cannot match them to their subscription, or get what they did not ask for.",
		Fix:      "Tag each notification with the request's id, and send only the types that were acknowledged.",
		Example:  "An acknowledgement without a subscriptionId",
		Citation: modernSpec + "basic/patterns/subscriptions",
	}.noting("",
		breach{"sub.ack-subset", "the acknowledgement does not list a subset of the request"},
		breach{"sub.id-tag", "a notification lacks the subscription's id"},
		breach{"sub.filter-honoured", "a notification of a type that was not acknowledged arrived"},
	), Rule{
		ID: "mcp.rpc.message_invalid", Severity: warn,
		Summary:  "A message breaks a rule of the protocol",
		Why:      "Lenient clients carry on, and strict ones log an error or disconnect.",
		Fix:      "Correct the message that is named. The official SDKs get these right.",
		Example:  "Two responses to one request",
		Citation: messagesSpec,
	}.noting("",
		breach{"rpc.request-answered", "a response arrived for a request that was not waiting for one"},
		breach{"rpc.notification-unanswered", "a notification was answered"},
		breach{"rpc.notification-no-id", "a notification has an id"},
		breach{"rpc.server-request-id", "a request's id is neither a string nor an integer"},
		breach{"rpc.meta-key-syntax", "_meta is not an object, or has an invalid key"},
		breach{"http.response-202", "the answer to the server's own request did not get an empty 202"},
		breach{"httpsse.message-events", "a message event does not hold JSON-RPC"},
		breach{"sse.id-unique", "an event id repeats within the session"},
		breach{"sse.resume-same-stream", "a replay held another stream's response"},
		breach{"modern.trace-context", "trace context in _meta is malformed"},
		breach{"modern.codes-reserved", "an error uses a reserved code"},
		breach{"modern.codes-retired", "an error uses a retired code"},
	), Rule{
		ID: "mcp.rpc.unsolicited_message", Severity: info,
		Summary:  "The server sent a message that it should not have",
		Why:      "Clients ignore or refuse such messages, so they have no effect.",
		Fix:      "Send only well-formed messages that the capabilities of both sides allow.",
		Example:  "Log notifications without the logging capability",
		Citation: messagesSpec,
	}.noting("",
		breach{"sse.event-framing", "an event's data is not a JSON-RPC message"},
		breach{"rpc.notification-shape", "a notification or request is malformed"},
		breach{"rpc.server-request-id-fresh", "the server reused a request id"},
		breach{"rpc.cancel-own-requests", "the server cancelled a request that it had not made"},
		breach{"rpc.progress-token", "progress was reported without being asked for"},
		breach{"init.negotiated-only", "the server asked for a capability that the client did not declare"},
		breach{"cap.logging-declared", "the server logs without declaring logging"},
		breach{"log.only-when-asked", "the server logs although no logLevel was set"},
		breach{"modern.no-server-requests", "the server sent a request, which 2026-07-28 does not allow"},
		breach{"modern.stream-related", "a reply stream carried an unrelated notification"},
		breach{"modern.cancel-only-listen", "the server cancelled something other than a subscription"},
	)}
}
