package probe

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/probe/internal/lists"
	"mcplumb/pkg/record"
)

// The made-up values of the full level. RFC 2606 keeps .invalid from ever being a real site.
const (
	foreignOrigin = "https://mcplumb.invalid"
	pastVersion   = "1999-01-01"
	futureVersion = "2099-01-01"
	madeUp        = "mcplumb-made-up"
)

// messageTrials are the wrong requests that every transport can carry.
func (e *era) messageTrials(ctx context.Context) []func() {
	trials := append(e.catalog.Rechecks(ctx), e.trial(ctx, record.TrialUnknownMethod, mcp.Call{Method: "mcplumb/unknown"}))
	if lists.HasTasks(e.Conversation) {
		trials = append(trials,
			e.trial(ctx, record.TrialBadTaskCursor, mcp.Call{Method: "tasks/list", Params: mcp.Object{"cursor": madeUp}}),
			e.trial(ctx, record.TrialUnknownTask, mcp.Call{Method: "tasks/get", Params: mcp.Object{"taskId": madeUp}}))
	}
	if !e.Modern {
		return trials
	}
	anonymous := mcp.Meta()
	delete(anonymous, mcp.MetaClientInfo)
	return append(trials,
		e.trial(ctx, record.TrialNoClientInfo, e.readOnlyCall(anonymous, nil)),
		e.trial(ctx, record.TrialNoMeta, e.readOnlyCall(mcp.Object{mcp.MetaVersion: spec.Rev20260728}, nil)),
		func() {
			reply := e.Request(ctx, e.readOnlyCall(futureMeta(), map[string]string{mcp.VersionHeader: futureVersion}))
			if reply.Reply == record.ReplyError && !reply.Error.Get("data.supported").IsArray() {
				reply.Sign = record.SignNoVersionList
			}
			e.note(record.TrialUnknownVersion, reply.Fact())
		})
}

func futureMeta() mcp.Object {
	meta := mcp.Meta()
	meta[mcp.MetaVersion] = futureVersion
	return meta
}

// readOnlyCall is a request that changes nothing. meta and header, when given, replace the usual ones.
func (e *era) readOnlyCall(meta mcp.Object, header map[string]string) mcp.Call {
	call := e.LivenessCall()
	if e.Modern && e.Declares("tools") { // many servers check server/discover less strictly
		call.Method, call.Limit = "tools/list", mcp.MaxPageBytes
	}
	call.Header = header
	if meta != nil {
		call.Params = mcp.Object{"_meta": meta}
	}
	return call
}

// httpTrials are the wrong requests that only Streamable HTTP can carry.
func (r remote) httpTrials(ctx context.Context, e *era) []func() {
	withHeader := func(name record.Trial, header, value string) func() {
		return e.trial(ctx, name, e.readOnlyCall(nil, map[string]string{header: value}))
	}
	withBody := func(name record.Trial, body string) func() {
		return e.trial(ctx, name, mcp.Call{Method: e.LivenessCall().Method, Body: []byte(body)})
	}
	chunked := e.readOnlyCall(nil, nil)
	chunked.Chunked = true
	trials := []func(){
		e.trial(ctx, record.TrialChunked, chunked),
		func() { r.tryForeignOrigin(ctx, e) },
		withBody(record.TrialBadJSON, `{"jsonrpc":"2.0",`),
		withBody(record.TrialInvalidRequest, `{"jsonrpc":"2.0","id":"mcplumb","method":7}`),
	}
	if e.Modern {
		method := e.readOnlyCall(nil, nil).Method
		lowerCase := map[string]string{strings.ToLower(mcp.MethodHeader): method, strings.ToLower(mcp.VersionHeader): spec.Rev20260728}
		return append(trials,
			e.trial(ctx, record.TrialVersionMismatch, e.readOnlyCall(futureMeta(), nil)),
			withHeader(record.TrialNoVersionHeader, mcp.VersionHeader, ""),
			withHeader(record.TrialNoMethodHeader, mcp.MethodHeader, ""),
			withHeader(record.TrialMethodMismatch, mcp.MethodHeader, "prompts/list"),
			withHeader(record.TrialMethodCase, mcp.MethodHeader, strings.ToUpper(method)),
			withHeader(record.TrialMethodCharacters, mcp.MethodHeader, method+"é"),
			e.trial(ctx, record.TrialLowerCaseHeaders, e.readOnlyCall(nil, lowerCase)))
	}
	trials = append(trials, func() { e.note(record.TrialUnknownNotification, e.Notify(ctx, "notifications/mcplumb/unknown").Fact()) })
	if e.Revision() >= spec.Rev20250618 {
		trials = append(trials, withHeader(record.TrialBadVersionHeader, mcp.VersionHeader, pastVersion))
	}
	if e.Revision() == spec.Rev20250326 {
		trials = append(trials, e.trial(ctx, record.TrialBatch, mcp.Call{Method: "ping", Batched: true}))
	}
	if first := e.catalog.FirstToolPage; first.FirstEventID != "" {
		trials = append(trials, func() { e.note(record.TrialReplay, r.http.Replay(ctx, e.Conversation, first, mcp.MaxPageBytes)) })
	}
	return trials
}

func (r remote) offerUnknownVersion(ctx context.Context) *record.Exchange {
	_, reply := mcp.NewConversation(r.http, false).Initialize(ctx, pastVersion, mcp.Call{})
	if reply.Result.Get("protocolVersion").Str == pastVersion {
		reply.Sign = record.SignVersionEchoed
	}
	return reply.Fact()
}

// tryForeignOrigin asks as a web page would: the preflight, then the request.
func (r remote) tryForeignOrigin(ctx context.Context, e *era) {
	needed := []string{"content-type", "mcp-protocol-version"}
	if e.Modern {
		needed = append(needed, "mcp-method")
	} else if e.HasSession() {
		needed = append(needed, "mcp-session-id")
	}
	preflight := r.http.Client.Do(ctx, netguard.Request{Method: http.MethodOptions, Purpose: "CORS preflight", Follow: true, Header: http.Header{
		"Origin": {foreignOrigin}, "Access-Control-Request-Method": {http.MethodPost}, "Access-Control-Request-Headers": {strings.Join(needed, ",")},
	}})
	preflight.Close()
	reply := e.Request(ctx, e.readOnlyCall(nil, map[string]string{"Origin": foreignOrigin}))
	const allowOrigin = "Access-Control-Allow-Origin"
	switch {
	case preflight.Header.Get(allowOrigin) != "" && !listsAll(preflight.Header.Values("Access-Control-Allow-Headers"), needed...):
		preflight.Sign = record.SignCORSHeaders
	case reply.Header.Get(allowOrigin) != "" && e.HasSession() && !listsAll(reply.Header.Values("Access-Control-Expose-Headers"), "mcp-session-id"):
		preflight.Sign = record.SignCORSSession
	}
	e.note(record.TrialPreflight, new(preflight.Exchange))
	e.note(record.TrialForeignOrigin, reply.Fact())
}

// listsAll reports whether a CORS header covers all the names.
func listsAll(header []string, names ...string) bool {
	unlisted := func(name string) bool { return !httpguts.HeaderValuesContainsToken(header, name) }
	return !unlisted("*") || !slices.ContainsFunc(names, unlisted)
}
