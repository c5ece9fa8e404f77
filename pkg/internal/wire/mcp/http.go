package mcp

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/steady"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/internal/wire/sse"
	"mcplumb/pkg/record"
)

// The headers of Streamable HTTP, as net/http spells them.
const (
	VersionHeader = "Mcp-Protocol-Version"
	MethodHeader  = "Mcp-Method"
	sessionHeader = "Mcp-Session-Id"
)

// maxAnswers bounds the server's own requests that are answered over HTTP.
const maxAnswers = 8

// answerMethod stands for the method of a response, which has none.
const answerMethod = "response"

// HTTP is the Streamable HTTP transport to one server.
type HTTP struct {
	Client *netguard.Client
	// MayDelete is the consent to end sessions.
	MayDelete bool
	// SessionLimit is how many sessions may be opened that cannot be ended.
	SessionLimit int
	// Eager sends initialize without waiting for the answer to server/discover.
	Eager bool

	answers  atomic.Int32
	mu       sync.Mutex
	sessions []*session
	// unanswered counts the initialize requests that may have opened a session whose id never came.
	unanswered int
	denial     *Reply
}

// Send posts one message.
func (h *HTTP) Send(ctx context.Context, c *Conversation, call Call) Reply {
	var reply Reply
	var parser *sse.Parser
	request := h.post(c, call)
	request.Renew = func() []byte {
		call = c.renumber(call)
		return call.Body
	}
	request.Read = func(response *netguard.Response) {
		reply, parser = Reply{Header: response.Header, ID: call.ID}, nil
		h.noteSession(c, call, response)
		switch {
		case response.Failure != "":
		case response.Accepted() && response.Status != http.StatusAccepted && response.Media == record.MediaSSE && call.ID != "":
			parser = &sse.Parser{Limit: cmp.Or(call.Limit, netguard.DefaultLimit)}
			h.readEvents(ctx, c, call, response, parser, &reply)
		default:
			readBody(c, call, response, &reply)
		}
		response.Final = reply.settled()
	}
	h.finish(c, h.Client.Do(ctx, request), &reply)
	if call.Fresh {
		h.noteNewConnection(c, &reply.Exchange)
	}
	if parser != nil && reply.Reply == record.ReplyMissing && parser.LastID != "" && !c.Modern && reply.Failure == "" {
		h.poll(ctx, c, call, parser, steady.Now().Add(cmp.Or(call.Patience, h.Client.Timeout())-record.Duration(reply.Millis)), &reply)
	}
	return reply
}

// renumber gives a repeated request a new id, since the server may still be working on the old one.
func (c *Conversation) renumber(call Call) Call {
	path := "id"
	if call.Batched {
		path = "0.id"
	}
	if gjson.GetBytes(call.Body, path).Num > 0 { // an id of 0, or a string, is itself under test
		call.ID = c.nextID()
		call.Body, _ = sjson.SetRawBytes(call.Body, path, []byte(call.ID)) // the path was just found
	}
	return call
}

func (h *HTTP) post(c *Conversation, call Call) netguard.Request {
	header := c.header("application/json, text/event-stream")
	header.Set("Content-Type", "application/json")
	if c.Modern {
		header.Set(MethodHeader, call.Method)
	}
	for name, value := range call.Header {
		header.Del(name)
		if value != "" {
			header[name] = []string{value}
		}
	}
	return netguard.Request{
		Method: http.MethodPost, Purpose: call.Method, Header: header, Body: call.Body, Follow: true,
		Limit: call.Limit, Patience: call.Patience, SignedIn: !c.Anonymous, Fresh: call.Fresh, Once: call.Once, Costly: call.Costly, Chunked: call.Chunked,
	}
}

func (c *Conversation) header(accept string) http.Header {
	header := http.Header{"Accept": {accept}}
	if revision := c.Revision(); revision != "" {
		header.Set(VersionHeader, revision)
	}
	if id := c.session(); id != "" {
		header.Set(sessionHeader, id)
	}
	return header
}

func (h *HTTP) finish(c *Conversation, response *netguard.Response, reply *Reply) {
	response.Close()
	reply.Status, reply.Media, reply.Millis, reply.Attempts = response.Status, response.Media, response.Millis, response.Attempts
	reply.Sign = cmp.Or(response.Sign, reply.Sign, headerSign(response))
	// Once the status is a refusal or the response has come, the rest of the body does not matter.
	if response.Status < http.StatusMultipleChoices && !reply.settled() {
		reply.Failure = cmp.Or(reply.Failure, response.Failure)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.denial == nil && reply.Unauthorized() && (c.Anonymous || len(h.Client.Credentials) == 0) {
		h.denial = &Reply{Exchange: reply.Exchange, Header: response.Header}
	}
}

func (r *Reply) settled() bool { return r.Reply == record.ReplyResult || r.Reply == record.ReplyError }

// Denial is the first request without a credential that was asked for one, or nil.
func (h *HTTP) Denial() *Reply {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.denial
}

func readBody(c *Conversation, call Call, response *netguard.Response, reply *Reply) {
	const enoughForACause = 32 << 10
	var source io.Reader = response
	refused := response.Status/100 != 2
	switch {
	case refused:
		source = io.LimitReader(response, enoughForACause)
	case call.ID == "" || response.Media != record.MediaJSON:
		source = io.LimitReader(response, 1)
	}
	body, err := io.ReadAll(source)
	if refused {
		reply.Sign = bodySign(response, body)
	} else if err == nil && len(body) == 0 && call.ID != "" && response.Status == http.StatusOK {
		reply.Sign = record.SignEmptyBody
	}
	switch {
	case err != nil:
	case call.ID == "" && !refused:
		if len(body) > 0 {
			reply.Reply = record.ReplyUnexpected
		}
	case refused:
		// Only an error counts here: a result under a failing status is no answer.
		if message, _ := ParseJSON(body); message.Get("error").IsObject() {
			c.readResponse(message, call, reply)
		}
	case response.Media == record.MediaJSON:
		messages, broken := c.split(body)
		reply.Reply, reply.Broken = record.ReplyMalformed, cmp.Or(broken, spec.RPCResultXorError).Name
		for _, message := range messages {
			if isResponse(message) && !reply.settled() {
				c.readResponse(message, call, reply)
			}
		}
	}
}

// answer posts the response to a server's own request, which may be holding up the probe's.
func (h *HTTP) answer(ctx context.Context, c *Conversation, body []byte) {
	if body == nil || h.answers.Add(1) > maxAnswers {
		return
	}
	if reply := h.Send(ctx, c, Call{Method: answerMethod, Body: body}); reply.Accepted() && (reply.Status != http.StatusAccepted || reply.Reply != "") {
		c.Place("", "").Breaks(spec.HTTPResponse202)
	}
}
