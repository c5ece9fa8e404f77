package mcp

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/steady"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/internal/wire/sse"
	"mcplumb/pkg/record"
)

// feedParser feeds a body to a parser until handle has had enough, or the body ends.
func feedParser(body io.Reader, parser *sse.Parser, handle func(*sse.Frame) (enough bool)) record.Failure {
	buffer := make([]byte, 2<<10)
	for enough := false; !enough; {
		n, err := body.Read(buffer)
		if errors.Is(parser.Feed(buffer[:n], func(frame *sse.Frame) { enough = enough || handle(frame) }), sse.ErrTooLarge) {
			return record.FailureTooLarge
		}
		if err != nil {
			break
		}
		if n == len(buffer) && n < 32<<10 {
			buffer = make([]byte, 4*n)
		}
	}
	return ""
}

// readEvents reads a reply stream, and stops as soon as it has the response.
func (h *HTTP) readEvents(ctx context.Context, c *Conversation, call Call, response *netguard.Response, parser *sse.Parser, reply *Reply) {
	reply.Reply = record.ReplyMissing
	reply.Failure = feedParser(response, parser, func(frame *sse.Frame) bool {
		if frame.ID != "" && c.Strict && c.remember(&c.eventIDs, frame.ID) {
			c.Place(call.Method, "").Breaks(spec.SSEIDUnique)
		}
		if !frame.IsMessage() {
			if reply.FirstEventID == "" && !frame.BadID {
				reply.FirstEventID = frame.ID
			}
			reply.Broken = cmp.Or(otherEventFault(frame).Name, reply.Broken)
			return reply.Broken == spec.SSENoEndpoint.Name
		}
		messages, broken := c.split(frame.Data)
		if broken.Name != "" {
			reply.Reply, reply.Broken = record.ReplyMalformed, broken.Name
		}
		for _, message := range messages {
			if isResponse(message) {
				if frame.LineEnds == "cr" {
					c.Place(call.Method, "").Breaks(spec.SSEBareCR)
				}
				c.readResponse(message, call, reply)
				return true
			}
			if c.Modern && strings.HasSuffix(message.Get("method").Str, "/list_changed") {
				c.Place(call.Method, "").Breaks(spec.ModernStreamRelated)
			}
			response.Yield()
			h.answer(ctx, c, c.hear(message))
		}
		return false
	})
	if reply.Reply != record.ReplyMissing || reply.Broken != "" {
		return
	}
	unfinished := parser.MidEvent()
	if rest := parser.Rest(); rest != nil && rest.UnknownFields > 0 {
		reply.Broken = spec.SSEHasEvents.Name
	} else if unfinished {
		reply.Broken = spec.SSEEventFraming.Name
	}
}

// otherEventFault names what a frame that is no message shows, should the response never come.
func otherEventFault(frame *sse.Frame) (broken spec.Requirement) {
	switch value, _ := ParseJSON(frame.Data); {
	case frame.Type == "endpoint":
		return spec.SSENoEndpoint
	case looksLikeResponse(value):
		return spec.SSEMessageType
	case frame.UnknownFields > 0 && frame.DataLines == 0:
		return spec.SSEHasEvents
	}
	return broken
}

// poll fetches a response whose stream the server closed early, as 2025-11-25 lets it.
func (h *HTTP) poll(ctx context.Context, c *Conversation, call Call, parser *sse.Parser, deadline time.Time, reply *Reply) {
	const mostPolls = 3
	for range mostPolls {
		if parser.Retry >= steady.Until(deadline) || !sse.Visible(parser.LastID) || !netguard.Sleep(ctx, parser.Retry) {
			return
		}
		request := c.Get(parser.LastID)
		request.Stream, request.Limit, request.Patience = false, call.Limit, max(steady.Until(deadline), time.Millisecond)
		response := h.Client.Do(ctx, request)
		opened := Opened(response.Exchange)
		deadline = deadline.Add(response.Queued)
		if opened {
			parser = &sse.Parser{Limit: parser.Limit, LastID: parser.LastID, Retry: parser.Retry}
			h.readEvents(ctx, c, call, response, parser, reply)
		}
		response.Close()
		if !opened || reply.Reply != record.ReplyMissing {
			return
		}
	}
}

// Get is the request for the conversation's own stream, or for resuming one.
func (c *Conversation) Get(lastEventID string) netguard.Request {
	request := netguard.Request{Method: http.MethodGet, Purpose: "stream", Header: c.header("text/event-stream"), SignedIn: !c.Anonymous, Stream: true, Follow: true}
	if lastEventID != "" {
		request.Purpose = "resume"
		request.Header.Set("Last-Event-ID", lastEventID)
	}
	return request
}

// Opened reports whether a reply is the start of an event stream.
func Opened(e record.Exchange) bool { return e.Status == http.StatusOK && e.Media == record.MediaSSE }

// refusal reads and closes a reply that should have been an event stream.
func (h *HTTP) refusal(c *Conversation, call Call, response *netguard.Response) record.Exchange {
	var reply Reply
	if response.Status >= http.StatusBadRequest && response.Status != http.StatusMethodNotAllowed || response.Status != 0 && call.ID != "" {
		readBody(c, call, response, &reply)
	}
	h.finish(c, response, &reply)
	return reply.Exchange
}

// Replay asks for the response to an earlier request again, from its priming event.
func (h *HTTP) Replay(ctx context.Context, c *Conversation, earlier Reply, limit int) *record.Exchange {
	request := c.Get(earlier.FirstEventID)
	request.Stream, request.Limit = false, limit
	var reply Reply
	request.Read = func(response *netguard.Response) {
		reply = Reply{}
		if Opened(response.Exchange) {
			// A replay repeats its event ids, so they are kept from the conversation's memory.
			h.readEvents(ctx, h.sameSession(c), Call{ID: earlier.ID}, response, &sse.Parser{Limit: limit}, &reply)
		}
		// A server that has nothing to replay leaves the stream open, and would do so again.
		response.Final = response.Failure != record.FailureReset
	}
	h.finish(c, h.Client.Do(ctx, request), &reply)
	if reply.Reply == record.ReplyWrongID {
		c.Place("tools/list", "").Breaks(spec.SSEResumeSameStream)
	}
	return reply.Fact()
}
