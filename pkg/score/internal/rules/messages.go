package rules

import (
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

const messagesSpec = legacySpec + "basic/index#messages"

const pingFailedID ID = "mcp.ping.failed"

func messageRules() []Rule {
	stopsGo := harmless.blocks(goSDK)
	return []Rule{Rule{
		ID: "mcp.capabilities.invalid", Severity: fail, Clients: stopsStrict, parts: parts{spec.PartInitialize},
		Summary:  "The capabilities are malformed or incomplete",
		Why:      "Strict clients refuse the handshake, and none asks for what is not declared.",
		Fix:      `Declare each capability that is served as an object, such as "tools": {}.`,
		Example:  `"tools": true`,
		Citation: legacySpec + "basic/lifecycle#capability-negotiation",
	}.withDeviations("",
		breach{spec.CapabilityShape, "a capability is null, or has the wrong type"},
		breach{spec.CapabilityToolsDeclared, "tools are listed, but not declared"},
		breach{spec.CapabilityResourcesDeclared, "resources are listed, but not declared"},
		breach{spec.CapabilityPromptsDeclared, "prompts are listed, but not declared"},
	).withFixes(fixes{
		spec.CapabilityShape: "Make each capability an object, such as {}, and listChanged and subscribe booleans. Leave out what is not served: null, false and [] are refused.",
	}).withEffects(effects{
		spec.CapabilityToolsDeclared:     stopsAll.but(works, python, goSDK),
		spec.CapabilityResourcesDeclared: hampersAll, spec.CapabilityPromptsDeclared: hampersAll,
	}).warnsWhen(fallsBackToLegacy), Rule{
		ID: "mcp.handshake.member_invalid", Severity: fail, Clients: stopsStrict, parts: parts{spec.PartInitialize},
		Summary:  "A member of the handshake's result is null, or has the wrong type",
		Why:      "The TypeScript clients validate the whole result, and do not connect.",
		Fix:      "Leave out a member that has no value, instead of sending null. title, description, websiteUrl and instructions are strings, and icons is an array of objects with a src.",
		Example:  `"serverInfo": {"name": "notes", "version": "1", "title": null}`,
		Citation: lifecycleSpec,
	}.withDeviations("", breach{spec.InitMemberType, "a member is null, missing or of the wrong type"}).warnsWhen(fallsBackToLegacy), Rule{
		ID: "mcp.rpc.response_dropped", Severity: fail, Clients: stopsStrict,
		Summary:  "A response has a form that the official clients refuse",
		Why:      "They drop the whole message, so the request fails or times out.",
		Fix:      "Send only jsonrpc, id and result. Other data belongs in result._meta. In a pointer, #N is the Nth member, from 0.",
		Example:  `{"jsonrpc": "2.0", "id": 1, "result": {}, "took": 3}`,
		Citation: messagesSpec,
	}.withDeviations("",
		breach{spec.RPCResultMembers, "the response has a member beside jsonrpc, id and result"},
		breach{spec.RPCMetaObject, "has a _meta that is null, or not an object"},
		breach{spec.RPCMetaReservedValues, "progressToken or related-task in _meta is null, or has the wrong type"},
		breach{spec.RPCUnaskedBatch, "messages came in an array, although no batch was sent"},
		breach{spec.RPCNoByteOrderMark, "a message begins with a byte order mark"},
		breach{spec.SSEBareCR, "the response's event ends its lines with CR alone"},
	).withFixes(fixes{
		spec.RPCMetaObject:         "Leave _meta out when it has no value, or make it an object.",
		spec.RPCMetaReservedValues: "Leave these keys out of a result's _meta when they have no value.",
		spec.RPCUnaskedBatch:       "Answer a single request with a single object. The Go and Python clients read no arrays.",
		spec.RPCNoByteOrderMark:    "Write UTF-8 without a byte order mark. In .NET, use new UTF8Encoding(false).",
		spec.SSEBareCR:             "End the lines of an event stream with LF or CRLF.",
	}).withEffects(effects{
		spec.RPCUnaskedBatch: unsure.blocks(python, goSDK), spec.RPCNoByteOrderMark: unsure.blocks(python, goSDK),
	}).warnsWhen(fallsBackToLegacy).adjusted(func(_ *view, h *hit) {
		if h.severity == warn { // only the TypeScript 2.x client waits for that response in vain
			h.clients = harmless.blocks(ts2)
		}
	}), Rule{
		ID: "mcp.conformance.tasks.capability_invalid", Severity: fail, Clients: stopsStrict.spares(goSDK), parts: parts{spec.PartInitialize},
		Summary:  "The tasks capability is malformed",
		Why:      "Strict clients refuse the handshake.",
		Fix:      "Make tasks, and each level below it, an object.",
		Example:  `"tasks": {"list": true}`,
		Citation: tasksSpec + "#capabilities",
	}.withDeviations("", breach{spec.TaskCapabilityShape, "part of the tasks capability is not an object"}), {
		ID: pingFailedID, Severity: warn, Clients: harmless,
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
				return when(!e.Answered(), "ping", e, "ping "+outcome(e))
			}, record.TrialPing)
		},
	}, Rule{
		ID: "mcp.modern.result_invalid", Severity: fail, Clients: unsure.blocks(ts2),
		Summary:  "A 2026-07-28 result lacks a required member, or has an invalid one",
		Why:      "Clients of that revision validate every result.",
		Fix:      "Put resultType on every result, and ttlMs and cacheScope on server/discover and the lists.",
		Example:  "tools/list without ttlMs",
		Citation: modernSpec + "server/utilities/caching", Requirements: []string{"cache.hints-present"},
	}.withDeviations("",
		breach{spec.ModernResultType, "the result lacks resultType"},
		breach{spec.ModernResultTypeKnown, "resultType has an unknown value"},
		breach{spec.ModernNoInputRequired, "resultType is input_required, which this method may not use"},
		breach{spec.CacheHintsPresentTTL, "the result lacks ttlMs"},
		breach{spec.CacheHintsPresentScope, "the result lacks cacheScope"},
		breach{spec.CacheTTLRange, "ttlMs is not an integer of zero or more"},
		breach{spec.CacheScopeValue, "cacheScope is neither public nor private"},
		breach{spec.CacheScopeSamePages, "cacheScope differs between pages"},
	).byMethod().withFixes(fixes{
		spec.ModernResultType:      `Add "resultType": "complete" to every result.`,
		spec.ModernResultTypeKnown: `Set resultType to "complete".`,
		spec.ModernNoInputRequired: "Answer this method at once. Only tools/call, resources/read and prompts/get may ask for input.",
		spec.CacheTTLRange:         "Set ttlMs to how many milliseconds the result may be cached, or to 0.",
		spec.CacheScopeValue:       `Set cacheScope to "public", or to "private" if the result depends on the user.`,
		spec.CacheScopeSamePages:   "Give every page of a list the same cacheScope.",
	}).adjusted(func(_ *view, h *hit) {
		if h.evidence.Method == "server/discover" {
			h.severity, h.clients = warn, harmless.but(unknown, goSDK)
			h.why = "Most clients read server/discover leniently, or fall back to initialize."
		}
	}).lowered(warn, spec.CacheScopeSamePages), Rule{
		ID: "mcp.modern.subscription_invalid", Severity: warn, Clients: hampersAll, parts: parts{spec.PartGetSSE},
		Summary:  "A subscription's messages are invalid",
		Why:      "Clients cannot match them to their subscription, or get what they did not ask for.",
		Fix:      "Tag each notification with the request's id, and send only the types that were acknowledged.",
		Example:  "An acknowledgement without a subscriptionId",
		Citation: modernSpec + "basic/patterns/subscriptions",
	}.withDeviations("",
		breach{spec.SubscriptionAckSubset, "the acknowledgement does not list a subset of the request"},
		breach{spec.SubscriptionIDTag, "a notification lacks the subscription's id"},
		breach{spec.SubscriptionFilterHonoured, "a notification of a type that was not acknowledged arrived"},
	), Rule{
		ID: "mcp.rpc.message_invalid", Severity: warn, Clients: harmless,
		Summary:  "A message breaks a rule of the protocol",
		Why:      "Lenient clients carry on, and strict ones log an error or disconnect.",
		Fix:      "Correct the message that is named. The official SDKs get these right.",
		Example:  "Two responses to one request",
		Citation: messagesSpec,
	}.withDeviations("",
		breach{spec.RPCRequestAnswered, "a response arrived for a request that was not waiting for one"},
		breach{spec.RPCResponseIDType, "a request's id was a number, and came back as a string"},
		breach{spec.RPCNotificationUnanswered, "a notification was answered"},
		breach{spec.RPCNotificationNoID, "a notification has an id"},
		breach{spec.RPCServerRequestID, "a request's id is neither a string nor an integer"},
		breach{spec.RPCMetaKeySyntax, "has a _meta with an invalid key"},
		breach{spec.RPCNotificationVersion, `a notification or request lacks "jsonrpc":"2.0"`},
		breach{spec.RPCUniqueNames, "an object has two members of one name, and only the first was checked"},
		breach{spec.RPCPairedSurrogates, "a string holds half of a surrogate pair"},
		breach{spec.RPCErrorMembers, "an error response has a member beside jsonrpc, id and error"},
		breach{spec.CapabilityExtensionIDs, "an extension's id lacks its prefix"},
		breach{spec.HTTPResponse202, "the answer to the server's own request did not get an empty 202"},
		breach{spec.SSEEventFraming, "an event's data is not a JSON-RPC message"},
		breach{spec.HTTPSSEMessageEvents, "a message event does not hold JSON-RPC"},
		breach{spec.SessionIDStable, "a reply carries another Mcp-Session-Id than the one from initialize"},
		breach{spec.SSEIDUnique, "an event id repeats within the session"},
		breach{spec.SSEResumeSameStream, "a replay held another stream's response"},
		breach{spec.ModernTraceContext, "trace context in _meta is malformed"},
		breach{spec.ModernCodesReserved, "an error uses a reserved code"},
		breach{spec.ModernCodesRetired, "an error uses a retired code"},
	).withFixes(fixes{
		spec.RPCRequestAnswered:        "Answer each request once, with its own id.",
		spec.RPCResponseIDType:         "Copy the request's id into the response unchanged. The Go client waits for the number in vain.",
		spec.RPCNotificationUnanswered: "Send nothing in answer to a message without an id.",
		spec.RPCNotificationNoID:       "Leave the id out of notifications.",
		spec.RPCServerRequestID:        "Give each request a string or an integer as its id.",
		spec.RPCMetaKeySyntax:          "Name the keys of _meta with letters, digits, dots, hyphens and underscores, after an optional prefix such as com.example/.",
		spec.RPCNotificationVersion:    `Put "jsonrpc":"2.0" on every message. The Go client closes its connection otherwise.`,
		spec.RPCUniqueNames:            "Write each member once. Clients take the last.",
		spec.RPCPairedSurrogates:       "Cut text between whole characters, and not inside an emoji. The Python client cannot parse the message.",
		spec.RPCErrorMembers:           "Put details in error.data. The TypeScript clients drop the response, and wait for another.",
		spec.CapabilityExtensionIDs:    "Give the extension a prefix, such as com.example/name.",
		spec.HTTPResponse202:           "Answer a POST that holds a response with 202 and no body.",
		spec.SSEEventFraming:           "Send keep-alives as comments, such as \": ping\". The Go client closes its connection on other data.",
		spec.HTTPSSEMessageEvents:      "Send keep-alives as comments, or under another event type.",
		spec.SessionIDStable:           "Issue a session id in answer to initialize only. The Go client disconnects when the id changes.",
		spec.SSEIDUnique:               "Make event ids unique across all the streams of a session.",
		spec.SSEResumeSameStream:       "Replay only the events of the stream that Last-Event-ID belongs to.",
		spec.ModernTraceContext:        "Format traceparent, tracestate and baggage as W3C Trace Context does, or leave them out.",
		spec.ModernCodesReserved:       "Use a code outside -32099 to -32023, which MCP reserves.",
		spec.ModernCodesRetired:        "Use -32602 in place of -32002, and an input_required result in place of -32042.",
	}).withEffects(effects{
		spec.RPCNotificationUnanswered: stopsGo, spec.RPCNotificationVersion: stopsGo, spec.SessionIDStable: stopsGo, spec.SSEEventFraming: stopsGo,
		spec.RPCPairedSurrogates: harmless.blocks(python), spec.RPCResponseIDType: stopsGo,
	}), Rule{
		ID: "mcp.rpc.unsolicited_message", Severity: info, Clients: harmless,
		Summary:  "The server sent a message that it should not have",
		Why:      "Clients ignore or refuse such messages, so they have no effect.",
		Fix:      "Send only well-formed messages that the capabilities of both sides allow.",
		Example:  "Log notifications without the logging capability",
		Citation: messagesSpec,
	}.withDeviations("",
		breach{spec.RPCNotificationShape, "a notification or request is malformed"},
		breach{spec.RPCServerRequestIDFresh, "the server reused a request id"},
		breach{spec.RPCCancelOwnRequests, "the server cancelled a request that it had not made"},
		breach{spec.RPCProgressToken, "progress was reported without being asked for"},
		breach{spec.InitNegotiatedOnly, "the server asked for a capability that the client did not declare"},
		breach{spec.CapabilityLoggingDeclared, "the server logs without declaring logging"},
		breach{spec.LogOnlyWhenAsked, "the server logs although no logLevel was set"},
		breach{spec.ModernNoServerRequests, "the server sent a request, which 2026-07-28 does not allow"},
		breach{spec.ModernStreamRelated, "a reply stream carried an unrelated notification"},
		breach{spec.ModernCancelOnlyListen, "the server cancelled something other than a subscription"},
	).withFixes(fixes{
		spec.RPCServerRequestIDFresh:   "Give each request of a session a new id.",
		spec.RPCProgressToken:          "Report progress only with the progressToken of a request that carried one.",
		spec.InitNegotiatedOnly:        "Look at the client's capabilities before sending it a request.",
		spec.CapabilityLoggingDeclared: `Add "logging": {} to the capabilities.`,
		spec.LogOnlyWhenAsked:          "Log only during a request whose _meta sets a log level.",
		spec.ModernNoServerRequests:    "Ask for input with an input_required result.",
		spec.ModernStreamRelated:       "Send list changes on a subscriptions/listen stream only.",
	})}
}

// fallsBackToLegacy is true for a fault in server/discover that clients get round by sending initialize.
func fallsBackToLegacy(v *view, e record.Evidence) bool {
	return e.Method == "server/discover" && v.probe.Legacy.Ready()
}
