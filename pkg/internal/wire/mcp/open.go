package mcp

import (
	"context"
	"net/http"
	"sync"

	"mcplumb/pkg/internal/steady"
	"mcplumb/pkg/record"
)

// Opening is the outcome of detecting a server's transport and eras.
type Opening struct {
	// Discovery is nil when server/discover was not sent.
	Discovery *Discovery
	// An era is nil when the server does not serve it.
	LegacyEra, ModernEra *record.Era
	Legacy, Modern       *Conversation
	Endpoint             *record.Endpoint
	// OldSSE is set when the legacy era runs over it. The caller hangs up.
	OldSSE *OldSSE
}

// Open tries the declared transport, and then the other one.
func (h *HTTP) Open(ctx context.Context, declared record.Transport) *Opening {
	if declared == record.TransportSSE {
		o := h.OpenOld(ctx)
		if !wrongTransport(o.Endpoint.Exchange) && !(Opened(o.Endpoint.Exchange) && o.Endpoint.Announced == "") {
			return o
		}
		h.openStreamable(ctx, o)
		if !o.LegacyEra.Ready() && !o.ModernEra.Ready() {
			return &Opening{Endpoint: o.Endpoint}
		}
		return o
	}
	o := new(Opening)
	h.openStreamable(ctx, o)
	if o.ModernEra == nil && o.LegacyEra != nil && wrongTransport(o.LegacyEra.Handshake) {
		if old := h.OpenOld(ctx); old.Endpoint.Announced != "" || old.Endpoint.Unauthorized() {
			return old
		}
	}
	return o
}

func wrongTransport(e record.Exchange) bool {
	return e.Sign == "" && (e.Status == http.StatusBadRequest || e.Status == http.StatusNotFound || e.Status == http.StatusMethodNotAllowed)
}

// OpenOld shakes hands over HTTP+SSE alone.
func (h *HTTP) OpenOld(ctx context.Context) *Opening {
	o := new(Opening)
	if o.Endpoint, o.OldSSE = h.openOldSSE(ctx); o.OldSSE != nil {
		o.Legacy = o.OldSSE.Conversation
		o.LegacyEra = o.Legacy.Handshake(ctx, 0)
	}
	return o
}

func (h *HTTP) openStreamable(ctx context.Context, o *Opening) {
	o.Legacy, o.Modern = NewConversation(h, false), NewConversation(h, true)
	// Some legacy servers never answer a method that they do not know. Starting
	// the handshake beside it keeps a silent server from costing two timeouts.
	handshake := sync.OnceValue(func() *record.Era { return o.Legacy.Handshake(ctx, 0) })
	early := steady.AfterFunc(h.Client.Timeout()/4, func() { handshake() })
	var eager bool
	if h.Eager {
		// Waiting for the connection spares a second one, and a server that is down a second request.
		h.Client.OnceConnected(func() {
			eager = true
			go handshake()
		})
	}
	discovery := o.Modern.Discover(ctx, 0)
	h.Client.OnceConnected(nil)
	if begun := !early.Stop() || eager; begun || worthInitializing(discovery.Exchange) {
		o.LegacyEra = handshake()
	}
	o.Discovery = &discovery
	o.LegacyEra, o.ModernEra = Settle(discovery, o.LegacyEra)
	if o.ModernEra.Ready() {
		o.ModernEra.ListChanged = new(o.Modern.promisesNotifications())
	}
}

// worthInitializing is false when initialize would fail just as server/discover did.
func worthInitializing(discover record.Exchange) bool {
	switch discover.Failure {
	case "", record.FailureReset, record.FailureTooLarge, record.FailureNotHTTP, record.FailureEncoding:
		return discover.Status != http.StatusTooManyRequests
	}
	return false
}
