package mcp

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/shape"
	"mcplumb/pkg/internal/wire/sse"
	"mcplumb/pkg/record"
)

// firstID is the id that the TypeScript and Python clients give to initialize.
const firstID = "0"

// offer is one way to send initialize.
type offer struct {
	Call
	revision     string
	capabilities Object
}

// usualOffer is how today's clients send it. Some older servers cannot parse these capabilities.
func usualOffer() offer {
	capabilities := Object{"elicitation": Object{"form": Object{}, "url": Object{}}, "roots": Object{"listChanged": true}}
	return offer{Call{ID: firstID}, spec.Rev20251125, capabilities}
}

// Initialize opens a legacy conversation with its first request, and declares no capability.
func (c *Conversation) Initialize(ctx context.Context, revision string, base Call) (*record.Era, Reply) {
	return c.initialize(ctx, offer{base, revision, Object{}})
}

// InitializeLike opens it as another was opened, since a server may fit its catalog to the client's capabilities.
func (c *Conversation) InitializeLike(ctx context.Context, other *Conversation) Reply {
	other.mu.Lock()
	same := offer{revision: other.revision, capabilities: other.offered}
	other.mu.Unlock()
	_, reply := c.initialize(ctx, same)
	return reply
}

func (c *Conversation) initialize(ctx context.Context, o offer) (*record.Era, Reply) {
	c.mu.Lock()
	c.offered = o.capabilities
	c.mu.Unlock()
	o.Method = "initialize"
	o.Params = Object{"protocolVersion": o.revision, "capabilities": o.capabilities, "clientInfo": clientInfo()}
	reply := c.Request(ctx, o.Call)
	era := &record.Era{Handshake: reply.Exchange, Session: sessionState(reply)}
	if !reply.Answered() {
		return era, reply
	}
	agreed := reply.Result.Get("protocolVersion").Str
	if era.Missing = firstMismatch(reply.Result, initializeResult()); era.Missing == "" {
		c.adopt(era, "initialize", agreed, reply.Result)
	} else if agreed == spec.Rev20260728 {
		era.Handshake.Sign = record.SignModernVersion
	}
	return era, reply
}

// Handshake is the whole legacy handshake, as today's clients make it. After a
// refusal it looks for the cause, so that the checks can go on.
func (c *Conversation) Handshake(ctx context.Context, patience time.Duration) *record.Era {
	usual := usualOffer()
	usual.Patience = patience
	if showsWidgets(ctx) {
		declareWidgets(usual.capabilities)
	}
	era, reply := c.initialize(ctx, usual)
	if other := newestLegacy(revisions(reply.Error.Get("data.supported"))); other != "" && other != spec.Rev20251125 {
		era, _ = c.Initialize(ctx, other, Call{})
		era.Retried = true
	} else if !reply.Answered() {
		era = c.concede(ctx, era)
	}
	if era.Revision == "" || era.Session == record.SessionInvalid {
		return era
	}
	reply = c.Notify(ctx, "notifications/initialized")
	era.Complete = reply.Failure == "" && reply.Status < http.StatusMultipleChoices // clients take any success, not only 202
	if c.overHTTP() || !era.Complete {
		era.Initialized = reply.Fact()
	}
	return era
}

// overHTTP is true for Streamable HTTP, the one transport that can hold several conversations.
func (c *Conversation) overHTTP() bool {
	_, is := c.transport.(*HTTP)
	return is
}

func sessionState(reply Reply) record.SessionState {
	ids := reply.Header.Values(sessionHeader)
	switch {
	case reply.Sign == record.SignBadSessionHeader:
		return record.SessionInvalid
	case reply.Header == nil:
		return ""
	case len(ids) == 0 || !reply.Accepted():
		return record.SessionAbsent
	case len(ids) > 1 || ids[0] == "" || !sse.Visible(ids[0]):
		return record.SessionInvalid
	}
	return record.SessionValid
}

// adopt keeps what a valid handshake result says about the server.
func (c *Conversation) adopt(era *record.Era, method, revision string, result gjson.Result) {
	c.mu.Lock()
	// A clone, so that the record does not keep the reply alive.
	c.revision, c.greeting, c.capabilities = strings.Clone(revision), result, result.Get("capabilities")
	era.Revision, era.Capabilities = c.revision, declared(c.capabilities)
	c.mu.Unlock()
	greeting()(result, c.Place(method, "/result"))
}

// Discovery is what server/discover told about a server.
type Discovery struct {
	Reply
	// Listed holds the revisions that the server says it supports.
	Listed []string
	// Era is nil unless the reply is that of a modern server.
	Era *record.Era
}

// Discover opens a modern conversation. A result alone does not make a server
// modern: some answer it only to list their legacy revisions.
func (c *Conversation) Discover(ctx context.Context, patience time.Duration) Discovery {
	d := Discovery{Reply: c.Request(ctx, Call{Method: "server/discover", Patience: patience})}
	d.Listed = revisions(d.Result.Get("supportedVersions"))
	if d.Code == spec.CodeUnsupportedVersion {
		d.Listed = revisions(d.Error.Get("data.supported"))
	}
	claimed := slices.Contains(d.Listed, spec.Rev20260728)
	if !claimed && d.Code != spec.CodeHeaderMismatch && d.Code != spec.CodeMissingCapability {
		return d
	}
	d.Era = d.newEra()
	if d.Answered() && d.Era.Missing == "" {
		c.adopt(d.Era, "server/discover", spec.Rev20260728, d.Result)
		Cacheable()(d.Result, c.Place("server/discover", "/result"))
		d.Era.Complete = true
	}
	return d
}

func (d Discovery) newEra() *record.Era {
	era := &record.Era{Handshake: d.Exchange, Revision: spec.Rev20260728}
	if d.Answered() {
		versions := shape.Where(func(v gjson.Result) bool { return v.IsArray() && len(d.Listed) > 0 })
		era.Missing = firstMismatch(d.Result, shape.Object(
			shape.Required("supportedVersions", versions), shape.Required("capabilities", shape.Object())))
	}
	return era
}

// Settle decides which of the two handshakes are recorded and judged. Refusing
// a handshake is no fault in a server that never claimed its revisions.
func Settle(d Discovery, legacy *record.Era) (settledLegacy, modern *record.Era) {
	modern = d.Era
	if legacy == nil || legacy.Handshake.Answered() || legacy.Handshake.Unauthorized() || newestLegacy(d.Listed) != "" {
		return legacy, modern
	}
	switch {
	case modern.Ready():
		return nil, modern
	case modern == nil && len(d.Listed) > 0 && d.Listed[len(d.Listed)-1] > spec.Rev20260728:
		return nil, nil
	// Each of these shows a modern server, so its failed server/discover is the fault.
	case legacy.Handshake.Code == spec.CodeUnsupportedVersion, modern != nil && legacy.Handshake.Reply == record.ReplyError,
		d.Result.Get("resultType").Exists(),
		d.Status == http.StatusNotFound && d.Code == spec.CodeUnknownMethod && legacy.Handshake.Reply == record.ReplyError:
		return nil, d.newEra()
	}
	return legacy, modern
}
