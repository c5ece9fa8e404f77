package mcp

import (
	"context"
	"net/http"

	"mcplumb/pkg/record"
)

// ErrorListener hears of a JSON-RPC error. It gets the session id, which the error's text may repeat.
type ErrorListener func(method string, reply Reply, sessionID string)

type errorListenerKey struct{}

// WithErrorListener reports the JSON-RPC errors of every request that is made
// under the context, on any transport. Those under a failing HTTP status are
// left to the HTTP client, which reports the whole reply.
func WithErrorListener(ctx context.Context, listener ErrorListener) context.Context {
	return context.WithValue(ctx, errorListenerKey{}, listener)
}

func (c *Conversation) traceError(ctx context.Context, method string, reply Reply) {
	if reply.Reply != record.ReplyError || reply.Status >= http.StatusBadRequest {
		return
	}
	if listener, ok := ctx.Value(errorListenerKey{}).(ErrorListener); ok {
		listener(method, reply, c.session())
	}
}
