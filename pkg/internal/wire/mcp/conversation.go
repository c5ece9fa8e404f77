package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/internal/wire/shape"
	"mcplumb/pkg/record"
)

// Object is a JSON object to send.
type Object = map[string]any

// The _meta keys of 2026-07-28.
const (
	MetaVersion      = "io.modelcontextprotocol/protocolVersion"
	MetaClientInfo   = "io.modelcontextprotocol/clientInfo"
	metaCapabilities = "io.modelcontextprotocol/clientCapabilities"
	metaServerInfo   = "io.modelcontextprotocol/serverInfo"
	metaRelatedTask  = "io.modelcontextprotocol/related-task"
	metaSubscription = "io.modelcontextprotocol/subscriptionId"
)

// Transport carries the messages of conversations.
type Transport interface {
	// Send sends one message and, unless it has no id, waits for its response.
	Send(ctx context.Context, c *Conversation, call Call) Reply
}

// Call is one message to the server.
type Call struct {
	Method string
	Params Object
	// ID is the id as JSON. A request without one gets the conversation's next number.
	ID string
	// Body is built from the members above unless it is given.
	Body []byte
	// Limit and Patience override the default size limit and timeout.
	Limit    int
	Patience time.Duration
	// Header replaces HTTP headers; an empty value removes one.
	Header map[string]string
	// Fresh sends the message on a new connection.
	Fresh bool
	// Batched wraps it in an array, as 2025-03-26 allows.
	Batched bool
	// Chunked sends the body without a Content-Length.
	Chunked bool
	// Once forbids sending it again after any failure, and Costly after a timeout.
	Once, Costly bool
	// Interactive declares, in 2026-07-28, that requests for input and tasks are followed.
	Interactive bool
	// OnProgress asks for progress, and is called for each report until the request ends.
	OnProgress func()

	showsWidgets bool
}

// Reply is what came of a call. Only its Exchange may enter a record.
type Reply struct {
	record.Exchange
	Result, Error gjson.Result
	Header        http.Header
	// FirstEventID is the id of the event that primed the reply's stream.
	FirstEventID string
	// ID is that of the request.
	ID string
}

// Fact returns a copy of the exchange, which does not keep the reply's content alive.
func (r Reply) Fact() *record.Exchange { return new(r.Exchange) }

// Conversation is one client's connection to a server: either legacy, opened by
// initialize, or modern. After its handshake it is safe for concurrent use.
type Conversation struct {
	Notes
	// Modern selects 2026-07-28. Anonymous leaves the credential out.
	Modern, Anonymous bool
	// Strict also checks that event ids are unique.
	Strict bool

	transport Transport
	lastID    atomic.Int64
	sentBatch atomic.Bool

	mu           sync.Mutex
	revision     string
	sessionID    string
	greeting     gjson.Result
	capabilities gjson.Result
	progress     map[string]func()
	fill         func(form gjson.Result) Object
	// offered holds the client capabilities that initialize declared.
	offered        Object
	serverRequests map[string]bool
	eventIDs       map[string]bool
}

// NewConversation prepares a conversation. It sends nothing.
func NewConversation(transport Transport, modern bool) *Conversation {
	c := &Conversation{transport: transport, Modern: modern}
	if modern {
		c.revision = spec.Rev20260728
	}
	return c
}

// Revision is the one in use, or "" before a legacy handshake.
func (c *Conversation) Revision() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.revision
}

// HasSession reports whether the server issued a session id.
func (c *Conversation) HasSession() bool { return c.session() != "" }

// MaskSession removes the session id from text that is to be kept.
func (c *Conversation) MaskSession(text string) string {
	const shortest = 8 // a shorter one is no secret, and would match ordinary text
	if id := c.session(); len(id) >= shortest {
		return strings.ReplaceAll(text, id, template.Mask)
	}
	return text
}

func (c *Conversation) session() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.sessionID
}

// Greeting is the result of the handshake: that of initialize, or of server/discover.
func (c *Conversation) Greeting() gjson.Result {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.greeting
}

// ServerInfo is the server's description of itself in the handshake.
func (c *Conversation) ServerInfo() gjson.Result {
	if c.Modern {
		return c.Greeting().Get("_meta").Get(gjson.Escape(metaServerInfo))
	}
	return c.Greeting().Get("serverInfo")
}

// Declares reports whether the server declared a capability, such as "tasks.list".
func (c *Conversation) Declares(capability string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.capabilities.Get(capability).IsObject()
}

// Meta is what every modern request carries.
func Meta() Object {
	return Object{MetaVersion: spec.Rev20260728, metaCapabilities: Object{}, MetaClientInfo: clientInfo()}
}

func clientInfo() Object { return Object{"name": "mcplumb", "version": cli.Version()} }

// Request sends a request and waits for its response.
func (c *Conversation) Request(ctx context.Context, call Call) Reply {
	if report := call.OnProgress; report != nil {
		var ended atomic.Bool
		defer ended.Store(true)
		call.OnProgress = func() {
			if !ended.Load() {
				report()
			}
		}
	}
	call.showsWidgets = showsWidgets(ctx)
	call = c.prepare(call)
	reply := c.transport.Send(ctx, c, call)
	reply.ID = cmp.Or(reply.ID, call.ID) // a repeat has a new id
	c.traceError(ctx, call.Method, reply)
	if id := reply.Header.Get(sessionHeader); id != "" && reply.Answered() && c.HasSession() && id != c.session() {
		c.Place("", "").Breaks(spec.SessionIDStable)
	}
	if reply.Answered() && !(call.Interactive && IsTask(reply.Result)) {
		commonResult()(reply.Result, c.Place(call.Method, "/result"))
	}
	return reply
}

func (c *Conversation) prepare(call Call) Call {
	call.ID = cmp.Or(call.ID, c.nextID())
	params, meta := call.Params, Object{}
	if c.Modern {
		meta = Meta()
		if call.Interactive {
			meta[metaCapabilities] = interactiveCapabilities()
		}
		if call.showsWidgets {
			declareWidgets(meta[metaCapabilities].(Object))
		}
	}
	if call.OnProgress != nil {
		meta["progressToken"] = json.RawMessage(call.ID)
		c.expectProgress(call.ID, call.OnProgress)
	}
	if len(meta) > 0 {
		params = Object{"_meta": meta}
		maps.Copy(params, call.Params)
	}
	if call.Body == nil {
		call.Body = encode(envelope{"2.0", json.RawMessage(call.ID), call.Method, params})
	}
	if call.Batched {
		c.sentBatch.Store(true)
		call.Body = encode([]json.RawMessage{call.Body})
	}
	return call
}

func (c *Conversation) nextID() string { return strconv.FormatInt(c.lastID.Add(1), 10) }

// StringID returns a new id that is a string, for [Call.ID].
func (c *Conversation) StringID() string { return `"mcplumb-` + c.nextID() + `"` }

// canonicalID writes a server's id or token as [Call.ID] would be, so that 1.0 matches 1.
func canonicalID(id gjson.Result) string {
	if id.Type == gjson.Number {
		return strconv.FormatFloat(id.Num, 'f', -1, 64)
	}
	return id.Raw
}

// Notify sends a notification.
func (c *Conversation) Notify(ctx context.Context, method string) Reply {
	return c.transport.Send(ctx, c, Call{Method: method, Body: encode(envelope{Version: "2.0", Method: method})})
}

// LivenessCall is the cheapest request of the revision.
func (c *Conversation) LivenessCall() Call {
	if c.Modern {
		return Call{Method: "server/discover"}
	}
	return Call{Method: "ping"}
}

// Place starts a check of a message, whose deviations are noted under method.
func (c *Conversation) Place(method, pointer string) shape.Place {
	revision := spec.Rev20260728
	if !c.Modern {
		revision = min(c.Revision(), spec.Rev20251125)
	}
	return shape.Place{Revision: revision, Pointer: pointer, Report: func(at shape.Place) {
		c.Add(record.Deviation{Requirement: at.Requirement.Name, Method: method, Pointer: at.Pointer})
	}}
}

type envelope struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method"`
	Params  Object          `json:"params,omitzero"`
}

func encode[Message any](message Message) []byte {
	body, err := json.Marshal(message)
	if err != nil {
		panic(err) // messages hold only data and JSON that was validated
	}
	return body
}
