package mcp

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/record"
)

const listenMethod = "subscriptions/listen"

// Listener checks the messages of a stream that the server keeps open.
type Listener struct {
	http         *HTTP
	conversation *Conversation
	facts        *record.Watch
	// id is that of the subscriptions/listen request, or "" on a GET stream.
	id      string
	heard   int
	granted gjson.Result
}

// Listener prepares to hear the conversation's GET stream.
func (h *HTTP) Listener(c *Conversation) *Listener { return &Listener{http: h, conversation: c} }

// Begin starts on a new stream, and notes what comes in facts.
func (l *Listener) Begin(facts *record.Watch) { l.facts, l.heard = facts, 0 }

// promisesNotifications reports whether any capability gives a client a reason to subscribe.
func (c *Conversation) promisesNotifications() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	promises := c.capabilities.Get("[tools.listChanged,prompts.listChanged,resources.listChanged,resources.subscribe]")
	return slices.ContainsFunc(promises.Array(), gjson.Result.Bool)
}

// Subscribe returns the request for a subscription to all list changes, which the listener then expects.
func (l *Listener) Subscribe() netguard.Request {
	filter := Object{"toolsListChanged": true, "promptsListChanged": true, "resourcesListChanged": true}
	call := l.conversation.prepare(Call{Method: listenMethod, Params: Object{"notifications": filter}})
	l.id = call.ID
	request := l.http.post(l.conversation, call)
	request.Stream = true
	return request
}

// Refusal reads and closes the reply of a server that did not open the stream.
func (l *Listener) Refusal(response *netguard.Response) record.Exchange {
	return l.http.refusal(l.conversation, Call{Method: listenMethod, ID: l.id}, response)
}

// Hear takes the data of one event.
func (l *Listener) Hear(ctx context.Context, data []byte) {
	c := l.conversation
	messages, broken := c.split(data)
	if broken.Name != "" {
		l.heard++
		c.Place("", "").Breaks(spec.SSEEventFraming)
	}
	for _, message := range messages {
		l.heard++
		switch {
		case !isResponse(message):
			if l.id != "" {
				l.checkSubscribed(message)
			}
			l.http.answer(ctx, c, c.hear(message))
		case looksLikeResponse(message):
			l.facts.Responses++
		}
	}
}

// Heard reports whether any message has come.
func (l *Listener) Heard() bool { return l.heard > 0 }

func (l *Listener) checkSubscribed(message gjson.Result) {
	at := l.conversation.Place(listenMethod, "/params")
	method, params := message.Get("method").Str, message.Get("params")
	switch list, changed := strings.CutSuffix(strings.TrimPrefix(method, "notifications/"), "/list_changed"); {
	case l.heard == 1 && method == "notifications/subscriptions/acknowledged":
		l.facts.Acknowledged, l.granted = true, params.Get("notifications")
		if !l.granted.IsObject() || l.granted.Get("resourceSubscriptions.0").Exists() {
			at.At("notifications").Breaks(spec.SubscriptionAckSubset)
		}
	case !l.facts.Acknowledged || method == "notifications/cancelled":
		return
	case !changed || !l.granted.Get(gjson.Escape(list+"ListChanged")).Bool():
		at.Breaks(spec.SubscriptionFilterHonoured)
	}
	if canonicalID(params.Get("_meta").Get(gjson.Escape(metaSubscription))) != l.id {
		at.At("_meta").Breaks(spec.SubscriptionIDTag)
	}
}
