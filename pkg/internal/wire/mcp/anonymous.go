package mcp

import (
	"cmp"
	"context"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// TokenTrial repeats a request that was refused, now with a bearer token.
type TokenTrial func(ctx context.Context, token string) *record.Exchange

// VisitAnonymously goes as far as a client without a credential gets: the handshake,
// then the list if one is named, then a ping. The trial is nil when none of these
// was refused, since a token that is then served proves nothing.
func (h *HTTP) VisitAnonymously(ctx context.Context, transport record.Transport, list string) (*record.Stranger, TokenTrial) {
	if transport == record.TransportSSE {
		facts := &record.Stranger{Handshake: *h.openStreamWith(ctx, "")}
		if facts.Served() {
			return facts, nil
		}
		return facts, h.HandshakeTrial(transport)
	}
	c, reply := h.openAnonymously(ctx, cmp.Or(list, "ping"), nil)
	facts := &record.Stranger{Handshake: reply.Exchange}
	if !reply.Answered() {
		return facts, h.HandshakeTrial(transport)
	}
	if list == "" {
		return facts, nil
	}
	call := Call{Method: list, Limit: MaxPageBytes}
	if !c.Modern {
		c.Notify(ctx, "notifications/initialized")
	}
	facts.List = c.Request(ctx, call).Fact()
	if !facts.List.Unauthorized() {
		if call = c.LivenessCall(); c.Modern || !c.Request(ctx, call).Fact().Unauthorized() {
			return facts, nil
		}
	}
	return facts, func(ctx context.Context, token string) *record.Exchange {
		call.Header = bearer(token)
		if fact := c.Request(ctx, call).Fact(); !c.HasSession() || !spec.RefusesSession(fact) {
			return fact
		}
		// The session has been deleted since, or is not for the token's owner.
		own, opened := h.openAnonymously(ctx, call.Method, call.Header)
		if !opened.Answered() {
			return opened.Fact()
		}
		own.Notify(ctx, "notifications/initialized")
		return own.Request(ctx, call).Fact()
	}
}

// HandshakeTrial makes the transport's opening request with a token in place of the credential.
func (h *HTTP) HandshakeTrial(transport record.Transport) TokenTrial {
	if transport == record.TransportSSE {
		return h.openStreamWith
	}
	return func(ctx context.Context, token string) *record.Exchange {
		_, reply := h.openAnonymously(ctx, "ping", bearer(token))
		return reply.Fact()
	}
}

// openStreamWith opens the stream of HTTP+SSE with this token or with none, and hangs up.
func (h *HTTP) openStreamWith(ctx context.Context, token string) *record.Exchange {
	c := NewConversation(h, false)
	c.Anonymous = true
	request := c.Get("")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response := h.Client.Do(ctx, request)
	opening := response.Exchange
	if !Opened(opening) {
		return new(h.refusal(c, Call{}, response))
	}
	response.Abort()
	response.Close()
	return &opening
}

func bearer(token string) map[string]string {
	return map[string]string{"Authorization": "Bearer " + token}
}

// openAnonymously makes the opening request of either era. When no session may be
// opened, it calls the other method in an existing one.
func (h *HTTP) openAnonymously(ctx context.Context, otherwise string, header map[string]string) (*Conversation, Reply) {
	if owner := h.sessionOwner(); owner != nil && !h.MayOpenSession() {
		c := h.sameSession(owner)
		c.Anonymous = true
		return c, c.Request(ctx, Call{Method: otherwise, Header: header, Limit: MaxPageBytes})
	}
	modern, legacy := NewConversation(h, true), NewConversation(h, false)
	modern.Anonymous, legacy.Anonymous = true, true
	reply := modern.Request(ctx, Call{Method: "server/discover", Header: header})
	if reply.Result.Get(`supportedVersions.#(=="`+spec.Rev20260728+`")`).Exists() || !worthInitializing(reply.Exchange) {
		return modern, reply
	}
	_, reply = legacy.Initialize(ctx, spec.Rev20251125, Call{Header: header})
	return legacy, reply
}
