package rules

import (
	"cmp"
	"fmt"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

const replayRefusedID ID = "mcp.stream.replay_refused"

// refusalRules judge how a server answers the other requests of the full level.
func refusalRules() []Rule {
	return []Rule{{
		ID: "mcp.rpc.nonsense_accepted", Severity: warn, Clients: harmless,
		Summary:  "A request that makes no sense gets a result",
		Why:      "Clients cannot tell what the server supports, or that their request was lost.",
		Fix:      "Answer with the JSON-RPC error for the fault: -32601 for an unknown method, -32700 for bad JSON, -32600 for what is not a request, and -32602 for an unknown task.",
		Example:  "An unknown method gets an empty result",
		Citation: "https://www.jsonrpc.org/specification#error_object",
		seen:     trials((*record.Exchange).Answered, record.TrialUnknownMethod, record.TrialBadJSON, record.TrialInvalidRequest, record.TrialUnknownTask),
	}, {
		ID: "mcp.rpc.refusal_malformed", Severity: warn, Clients: harmless,
		Summary:  "A wrong request is refused in the wrong shape",
		Why:      "Clients decide by the status and the code whether to fall back, retry or give up.",
		Fix:      "Answer with the status and the JSON-RPC error that the finding names.",
		Example:  "An unknown method gets 400 with plain text",
		Citation: "https://www.jsonrpc.org/specification#error_object",
		Requirements: []string{
			"rpc.unknown-method", "rpc.parse-error", "rpc.invalid-request", "rpc.error-shape", "rpc.error-id", "http.notification-refusal", "http.origin-403",
			"modern.unknown-method-404", "modern.meta-required-400", "modern.version-unsupported-400", "task.list-bad-cursor", "task.unknown-id",
		},
		seen: func(v *view) []hit {
			return v.eachTrial(func(era *record.Era, name record.Trial, e *record.Exchange) []hit {
				expected := expectedRefusal(era, era == v.probe.Modern, name, e)
				return trialHit(expected != "" && !failsLike(plainRequest(era), e), name, e, ", instead of "+expected)
			}, record.TrialUnknownMethod, record.TrialBadJSON, record.TrialInvalidRequest, record.TrialUnknownNotification, record.TrialForeignOrigin,
				record.TrialBadVersionHeader, record.TrialUnknownVersion, record.TrialNoMeta, record.TrialMethodMismatch, record.TrialBadTaskCursor, record.TrialUnknownTask)
		},
	}, {
		ID: "mcp.rpc.valid_request_refused", Severity: warn, Clients: harmless,
		Summary:  "A valid but unusual request is refused",
		Why:      "The specification lets clients send it, and some do.",
		Fix:      "Accept the request that the finding names, as the official SDKs do.",
		Example:  "A request with a string as its id gets 500",
		Citation: modernSpec + "basic/index#meta", Requirements: []string{"modern.client-info-optional", "modern.header-name-case", "rpc.batch-accepted"},
		seen: func(v *view) []hit {
			return append(refusedTraits(v), refusedAlone(record.TrialNoClientInfo, record.TrialLowerCaseHeaders, record.TrialBatch)(v)...)
		},
	}, {
		ID: "mcp.http.chunked_refused", Severity: warn, Clients: harmless,
		Summary:  "The server cannot read a chunked POST",
		Why:      "The official .NET client sends its requests without a Content-Length.",
		Fix:      "Read request bodies with Transfer-Encoding: chunked, or put a proxy that buffers them in front.",
		Example:  "The handler reads as many bytes as Content-Length says, and finds none",
		Citation: "https://www.rfc-editor.org/rfc/rfc9112#section-7.1",
		seen:     refusedAlone(record.TrialChunked),
	}, {
		ID: replayRefusedID, Severity: warn, Clients: harmless, parts: parts{spec.PartResumability},
		Summary:  "The server hands out event ids, but does not replay from them",
		Why:      "A client that loses a reply stream tries to resume it, and loses the response.",
		Fix:      "Replay from an event store, or send no event ids.",
		Example:  "GET with the priming event's id answers 400",
		Citation: resumingSpec,
		seen:     trials(func(e *record.Exchange) bool { return !e.Answered() && e.Reply != record.ReplyWrongID }, record.TrialReplay),
	}, {
		ID: "mcp.http.allow_missing", Severity: info, Clients: harmless,
		Summary:  "A 405 lacks its Allow header",
		Why:      "HTTP requires it, though no MCP client is known to read it.",
		Fix:      "Send Allow: POST with the 405.",
		Example:  "GET answers a bare 405",
		Citation: httpSemantics + "#section-15.5.6", Requirements: []string{"http.allow-on-405"},
		seen: eachStream(func(v *view, w *record.Watch) []hit {
			return when(w.Sign == record.SignNoAllow && v.Plan.Checks == record.LevelFull, "GET", &w.Exchange, "GET got HTTP 405 without an Allow header")
		}),
	}}
}

// expectedRefusal describes the right answer to a wrong request, or returns "" when the
// server gave it. Other rules report a wrong request that was served.
func expectedRefusal(era *record.Era, modern bool, name record.Trial, e *record.Exchange) string {
	exactly := func(status, code int) string {
		switch {
		case e.Code == code && e.Broken == "" && e.Sign != record.SignNoVersionList && (!modern || e.Status == 0 || e.Status == status):
			return ""
		case modern && e.Status != 0:
			return fmt.Sprintf("HTTP %d with a well-formed error %d", status, code)
		}
		return fmt.Sprintf("a well-formed error %d", code)
	}
	unless := func(given bool, expected string) string {
		if given {
			return ""
		}
		return expected
	}
	if e.Answered() && name != record.TrialBadTaskCursor {
		return ""
	}
	switch name {
	case record.TrialUnknownMethod:
		return exactly(statusNotFound, spec.CodeUnknownMethod)
	case record.TrialBadJSON: // a body parser in front of the server may answer without JSON-RPC
		return unless(e.Status/100 == 4 && e.Reply == "" || e.Code == spec.CodeParse && e.Status < statusInternalServerError, "error -32700, or a plain 400")
	case record.TrialInvalidRequest:
		return unless(e.Status/100 == 4 || e.Code == spec.CodeInvalidRequest && e.Status < statusInternalServerError, "HTTP 400 or error -32600")
	case record.TrialUnknownNotification:
		return unless(e.Status/100 == 4 || e.Status == statusAccepted && e.Reply == "", "an empty 202 or an error status")
	case record.TrialForeignOrigin:
		return unless(e.Accepted() || e.Status == statusForbidden || era.Revision < spec.Rev20251125, "HTTP 403")
	case record.TrialBadVersionHeader:
		return unless(e.Status == statusBadRequest, "HTTP 400")
	case record.TrialUnknownVersion:
		return unless(!modern, exactly(statusBadRequest, spec.CodeUnsupportedVersion))
	case record.TrialMethodMismatch:
		return exactly(statusBadRequest, spec.CodeHeaderMismatch)
	}
	return exactly(statusBadRequest, spec.CodeInvalidParams)
}

// plainRequest is the outcome of the request that trials vary, as it was sent without any change.
func plainRequest(era *record.Era) *record.Exchange {
	if list := era.Lists["tools/list"]; era.Revision == spec.Rev20260728 && list != nil {
		return &list.Last
	}
	return cmp.Or(era.Trials[record.TrialPing], &era.Handshake)
}

// failsLike reports whether a trial only repeats the failure of the plain request.
func failsLike(plain, trial *record.Exchange) bool {
	return !plain.Answered() && plain.Code != spec.CodeUnknownMethod &&
		plain.Status == trial.Status && plain.Code == trial.Code && plain.Failure == trial.Failure
}

// refusedAlone reports valid trials that fail where the plain request works.
func refusedAlone(names ...record.Trial) func(*view) []hit {
	return func(v *view) []hit {
		return v.eachTrial(func(era *record.Era, name record.Trial, e *record.Exchange) []hit {
			return trialHit(!alive(e) && alive(plainRequest(era)), name, e, "")
		}, names...)
	}
}

// refusedTraits reports the traits of other clients' requests. The probe tries them only where the plain request worked.
func refusedTraits(v *view) []hit {
	hits := trials(func(e *record.Exchange) bool { return !e.Answered() && e.Status <= statusInternalServerError },
		record.TrialStringID, record.TrialProgressToken, record.TrialCharset)(v)
	for _, era := range v.eras {
		e := era.Trials[record.TrialClientTraits]
		hits = append(hits, trialHit(e != nil && e.Failure == record.FailureExited, record.TrialClientTraits, e, "")...)
	}
	return hits
}

var trialFixes = map[record.Trial]string{
	record.TrialClientTraits:     "Accept a string as a request's id, and _meta in the params of every request.",
	record.TrialStringID:         "Accept a string as a request's id, and copy it into the response unchanged. The Java client sends such ids.",
	record.TrialProgressToken:    "Accept _meta in the params of every request, and ignore it if it is of no use. Codex sends it with tools/list.",
	record.TrialCharset:          "Compare the Content-Type without its parameters. The .NET client and many Java ones add charset=utf-8.",
	record.TrialNoClientInfo:     "Treat clientInfo in _meta as optional.",
	record.TrialLowerCaseHeaders: "Look header names up without regard to case.",
	record.TrialBatch:            "Accept an array of requests, as 2025-03-26 demands, or move to 2025-06-18, which has no batches.",
}

func trials(broken func(*record.Exchange) bool, names ...record.Trial) func(*view) []hit {
	return func(v *view) []hit {
		return v.eachTrial(func(_ *record.Era, name record.Trial, e *record.Exchange) []hit {
			return trialHit(broken(e), name, e, "")
		}, names...)
	}
}

func trialHit(broken bool, name record.Trial, e *record.Exchange, remark string) []hit {
	if !broken {
		return nil
	}
	h := about("", e, trialSubjects[name]+" "+outcome(e)+remark)
	h.subject, h.fix = string(name), trialFixes[name]
	if name == record.TrialProgressToken {
		h.clients = harmless.blocks(clients.Codex)
	} else if name == record.TrialStringID && down(e) { // its server/discover has such an id
		h.clients = harmless.blocks(ts2)
	}
	return []hit{h}
}

var trialSubjects = map[record.Trial]string{
	record.TrialClientTraits:        "a request with a string id and a progressToken in _meta",
	record.TrialStringID:            "a request whose id is a string",
	record.TrialProgressToken:       "a request with a progressToken in _meta",
	record.TrialCharset:             "a request with a charset in its Content-Type",
	record.TrialForeignOrigin:       "a request with a foreign Origin",
	record.TrialBadVersionHeader:    "a request with an invalid MCP-Protocol-Version",
	record.TrialUnknownVersion:      "a request for an unknown version",
	record.TrialUnknownMethod:       "an unknown method",
	record.TrialUnknownNotification: "an unknown notification",
	record.TrialBadJSON:             "a body of bad JSON",
	record.TrialInvalidRequest:      "JSON that is not a request",
	record.TrialChunked:             "a request with a chunked body",
	record.TrialBatch:               "a batch of one ping",
	record.TrialDeletedSession:      "a ping on the probe's own deleted session",
	record.TrialReplay:              "the replay of the probe's own tools/list",
	record.TrialBadTaskCursor:       "tasks/list with a made-up cursor",
	record.TrialUnknownTask:         "tasks/get for a made-up id",
	record.TrialNoMeta:              "a request without clientCapabilities in _meta",
	record.TrialNoClientInfo:        "a request without clientInfo",
	record.TrialNoVersionHeader:     "a request without MCP-Protocol-Version",
	record.TrialVersionMismatch:     "a version header that contradicts the body",
	record.TrialNoMethodHeader:      "a request without Mcp-Method",
	record.TrialMethodMismatch:      "an Mcp-Method that contradicts the body",
	record.TrialMethodCase:          "an Mcp-Method in the wrong case",
	record.TrialMethodCharacters:    "an Mcp-Method with a character outside ASCII",
	record.TrialLowerCaseHeaders:    "a request with header names in lower case",
}
