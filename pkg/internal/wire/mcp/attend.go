package mcp

import (
	"context"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/internal/wire/sse"
)

func interactiveCapabilities() Object {
	return Object{"elicitation": Object{"form": Object{}, "url": Object{}}, "roots": Object{}, "extensions": Object{spec.TasksExtension: Object{}}}
}

// IsTask reports whether a result of 2026-07-28 is a task, to be asked for later.
func IsTask(result gjson.Result) bool { return result.Get("resultType").Str == "task" }

// AnswerWith has fill answer the server's elicitation/create, until it is called again. With nil, each is cancelled.
func (c *Conversation) AnswerWith(fill func(form gjson.Result) Object) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.fill = fill
	if h, overHTTP := c.transport.(*HTTP); overHTTP && fill != nil {
		h.answers.Store(maxAnswers - spec.MaxQuestions) // which leaves each call that many
	}
}

// Attend keeps the session's own stream open until leave is called, as clients do. A server
// may ask for input there instead of on the call's stream, and the call would seem to hang.
func (c *Conversation) Attend(ctx context.Context) (leave func()) {
	// Some servers send no headers until they have an event.
	const longestWait = 300 * time.Millisecond
	h, overHTTP := c.transport.(*HTTP)
	if !overHTTP || !c.HasSession() {
		return func() {}
	}
	streamCtx, cancel := context.WithCancel(ctx)
	answered := make(chan struct{})
	var reading sync.WaitGroup
	reading.Go(func() {
		request := c.Get("")
		request.Once, request.Limit = true, netguard.NoLimit
		response := h.Client.Do(streamCtx, request)
		defer response.Close()
		if close(answered); !Opened(response.Exchange) {
			return
		}
		feedParser(response, &sse.Parser{Limit: netguard.DefaultLimit}, func(frame *sse.Frame) bool {
			// Whatever else is on the stream is for sse-observe to judge.
			if message, _ := ParseJSON(frame.Data); frame.IsMessage() && !isResponse(message) && message.Get("id").Exists() {
				h.answer(ctx, c, c.hear(message))
			}
			return false
		})
	})
	select {
	case <-answered:
	case <-time.After(longestWait):
	}
	return func() {
		cancel()
		reading.Wait()
	}
}
