package mcp

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/shape"
	"mcplumb/pkg/record"
)

// maxRemembered bounds the ids that a conversation keeps to spot repeats.
const maxRemembered = 1024

// remember adds key to a set, and reports whether it was there already.
func (c *Conversation) remember(set *map[string]bool, key string) (seen bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if *set == nil {
		*set = map[string]bool{}
	}
	key = record.Digest([]byte(key))
	seen = (*set)[key]
	if len(*set) < maxRemembered {
		(*set)[key] = true
	}
	return seen
}

// hear checks a request or notification from the server, and returns the
// response to send, if it needs one.
func (c *Conversation) hear(message gjson.Result) (answer []byte) {
	method, id := message.Get("method").Str, message.Get("id")
	at := c.Place("", "")
	switch {
	case message.Get("jsonrpc").Str != "2.0":
		at.Breaks(spec.RPCNotificationVersion)
	case method == "":
		at.Breaks(spec.RPCNotificationShape)
	case !id.Exists():
		c.checkNotification(method, message, at)
	case strings.HasPrefix(method, "notifications/"):
		at.At("id").Breaks(spec.RPCNotificationNoID)
	case c.Modern:
		at.Breaks(spec.ModernNoServerRequests)
	case id.Type != gjson.String && !shape.IsInteger(id):
		at.At("id").Breaks(spec.RPCServerRequestID)
	default:
		return c.answer(message, at)
	}
	return nil
}

func (c *Conversation) answer(request gjson.Result, at shape.Place) []byte {
	id := request.Get("id")
	if c.remember(&c.serverRequests, id.Raw) {
		at.At("id").Breaks(spec.RPCServerRequestIDFresh)
	}
	answer := Object{"jsonrpc": "2.0", "id": json.RawMessage(id.Raw)}
	if result := c.resultFor(request); result != nil {
		answer["result"] = result
		return encode(answer)
	}
	if at.Revision >= spec.Rev20250618 {
		at.Breaks(spec.InitNegotiatedOnly)
	}
	answer["error"] = Object{"code": spec.CodeUnknownMethod, "message": "Method not found"}
	return encode(answer)
}

// resultFor answers a server's request with no more than the plan gives. It returns nil for an undeclared capability.
func (c *Conversation) resultFor(request gjson.Result) Object {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch method := request.Get("method").Str; {
	case method == "ping":
		return Object{}
	case method == "roots/list" && len(c.offered) > 0:
		return Object{"roots": []Object{}}
	case method == "elicitation/create" && c.fill != nil:
		return c.fill(request.Get("params"))
	case method == "elicitation/create" && len(c.offered) > 0:
		return Object{"action": "cancel"}
	}
	return nil
}

func (c *Conversation) expectProgress(token string, report func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.progress == nil {
		c.progress = map[string]func(){}
	}
	c.progress[token] = report
}

// progressReporter returns nil for a token that no request carried.
func (c *Conversation) progressReporter(token gjson.Result) func() {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.progress[canonicalID(token)]
}

func (c *Conversation) checkNotification(method string, message gjson.Result, at shape.Place) {
	params := message.Get("params")
	at.Requirement = spec.RPCNotificationShape
	switch method {
	case "notifications/progress":
		if report := c.progressReporter(params.Get("progressToken")); report != nil {
			report()
		} else {
			at.Breaks(spec.RPCProgressToken)
		}
	case "notifications/cancelled":
		if c.Modern && !params.Get("_meta").Get(gjson.Escape(metaSubscription)).Exists() {
			at.Breaks(spec.ModernCancelOnlyListen)
		} else if !c.Modern && !c.remember(&c.serverRequests, params.Get("requestId").Raw) {
			at.Breaks(spec.RPCCancelOwnRequests)
		}
	case "notifications/message":
		levels := shape.OneOf("debug", "info", "notice", "warning", "error", "critical", "alert", "emergency")
		shape.Object(shape.Required("level", levels), shape.Required("data", shape.Present))(params, at.At("params"))
		if c.Modern {
			at.Breaks(spec.LogOnlyWhenAsked)
		} else if at.Revision != "" && !c.Declares("logging") {
			at.Breaks(spec.CapabilityLoggingDeclared)
		}
	case "notifications/resources/updated":
		shape.Object(shape.Required("uri", shape.String))(params, at.At("params"))
	}
}
