package mcp

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/steady"
	"mcplumb/pkg/record"
)

// Duplex is a transport on which all of the server's messages arrive in one
// stream: stdio, and the old HTTP+SSE. It serves one conversation.
type Duplex struct {
	Conversation *Conversation
	// Transcript, when set, is called after each exchange.
	Transcript func(method, purpose string, outcome record.Exchange)

	write   func(ctx context.Context, call Call) record.Exchange
	timeout time.Duration
	closed  chan struct{}

	mu       sync.Mutex
	pending  map[string]pendingCall
	answered map[string]bool // has an entry for each request that was sent
	requests int
	failure  record.Failure
}

type pendingCall struct {
	Call
	replies chan Reply
}

// NewDuplex makes a transport that sends with write. Its owner calls Receive
// for each message that arrives, and Close when no more can.
func NewDuplex(modern bool, timeout time.Duration, write func(context.Context, Call) record.Exchange) *Duplex {
	d := &Duplex{write: write, timeout: timeout, closed: make(chan struct{})}
	d.pending, d.answered = map[string]pendingCall{}, map[string]bool{}
	d.Conversation = NewConversation(d, modern)
	return d
}

// Send writes one message, and waits for its response.
func (d *Duplex) Send(ctx context.Context, _ *Conversation, call Call) (reply Reply) {
	start := time.Now()
	defer func() {
		reply.Millis = record.Millis(time.Since(start))
		if d.Transcript != nil {
			d.Transcript("stdio", call.Method, reply.Exchange)
		}
	}()
	call.Patience = cmp.Or(call.Patience, d.timeout)
	replies := d.expect(call)
	defer d.forget(call.ID)
	reply.Exchange = d.write(ctx, call)
	if call.ID == "" || reply.Failure != "" || reply.Status >= 300 {
		return reply
	}
	select {
	case reply = <-replies:
		return reply
	case <-d.closed:
		reply.Exchange = record.Exchange{Failure: d.failure}
	case <-steady.After(call.Patience - record.Duration(reply.Millis)):
		reply.Exchange = record.Exchange{Failure: record.FailureTimeout}
	case <-ctx.Done():
		reply.Exchange = record.Exchange{Failure: record.FailureOutOfBudget}
	}
	if len(replies) > 0 { // the response arrived just before the end
		return <-replies
	}
	return reply
}

func (d *Duplex) expect(call Call) chan Reply {
	replies := make(chan Reply, 1)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.requests++
	if call.ID != "" {
		d.pending[call.ID] = pendingCall{call, replies}
		d.answered[call.ID] = false
	}
	return replies
}

func (d *Duplex) forget(id string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.pending, id)
}

// AnsweredLate reports whether the handshake's first request, which timed out, got its response after all.
func (d *Duplex) AnsweredLate() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.answered[firstID]
}

// Requests counts the messages that were sent.
func (d *Duplex) Requests() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.requests
}

// Receive takes one line or event. It reports false when that is no JSON-RPC message.
func (d *Duplex) Receive(ctx context.Context, data []byte) bool {
	messages, broken := d.Conversation.split(data)
	if broken == spec.LimitNesting || broken == spec.RPCUTF8 && data[0] == '{' {
		return d.Fail(record.Exchange{Reply: record.ReplyMalformed, Broken: broken.Name})
	}
	for _, message := range messages {
		switch {
		// Valid JSON of another kind, such as a log line.
		case !message.Get("jsonrpc").Exists() && !looksLikeResponse(message):
			return false
		case isResponse(message):
			d.deliver(message, len(data))
		default:
			if answer := d.Conversation.hear(message); answer != nil {
				d.write(ctx, Call{Method: answerMethod, Body: answer})
			}
		}
	}
	return len(messages) > 0
}

func (d *Duplex) deliver(message gjson.Result, size int) {
	id := message.Get("id")
	d.mu.Lock()
	defer d.mu.Unlock()
	key := canonicalID(id)
	if _, quoted := d.answered[id.Str]; quoted {
		key = id.Str
	}
	answered, sent := d.answered[key]
	call, waiting := d.pending[key]
	if key == firstID && answered && !message.Get("result.protocolVersion").Exists() {
		answered, sent = false, false // 0 is also what a server writes for an id that it has lost
	}
	switch at := d.Conversation.Place("", "/id"); {
	case answered:
		at.Breaks(spec.RPCRequestAnswered)
		return
	case sent && !waiting: // it came after its timeout, which is already recorded
		d.answered[key] = true
		return
	case !sent && id.Type == gjson.Null && d.Conversation.Revision() != "" && !d.Conversation.Modern:
		at.Breaks(spec.RPCNotificationUnanswered)
		return
	case !sent && len(d.pending) != 1:
		at.Breaks(spec.RPCRequestAnswered)
		return
	case !sent: // with one request waiting, the response can only be meant for it
		call = slices.Collect(maps.Values(d.pending))[0]
	}
	var reply Reply
	d.Conversation.readResponse(message, call.Call, &reply)
	if call.Limit > 0 && size > call.Limit {
		reply = Reply{Exchange: record.Exchange{Failure: record.FailureTooLarge}}
	}
	d.answered[call.ID] = sent
	delete(d.pending, call.ID)
	call.replies <- reply
}

// Fail ends the waiting requests with a response that could not be read. It
// reports whether there was one.
func (d *Duplex) Fail(outcome record.Exchange) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	waiting := len(d.pending) > 0
	for _, call := range d.pending {
		call.replies <- Reply{Exchange: outcome}
	}
	clear(d.pending)
	return waiting
}

// Close says that nothing more will arrive, and why.
func (d *Duplex) Close(why record.Failure) {
	d.failure = why
	close(d.closed)
}

// HungUp reports whether the server's messages have ended.
func (d *Duplex) HungUp() bool {
	select {
	case <-d.closed:
		return true
	default:
		return false
	}
}
