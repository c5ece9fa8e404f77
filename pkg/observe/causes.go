package observe

import (
	"context"
	"net/http"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/record"
)

// firstStream opens the era's stream as real clients do. From the standard level
// on it looks for the cause of a fault, which must show a second time to count.
func (o *observer) firstStream(ctx context.Context, c *mcp.Conversation) *watcher {
	w := o.watch(ctx, c, o.asAClient())
	// The server may still hold the stream of an attempt that was lost.
	if w.facts.Status == http.StatusConflict && w.facts.Attempts > 1 && netguard.Sleep(ctx, noticeTime) {
		w = o.reconnect(ctx, c, o.asAClient())
	}
	if !o.thorough() {
		return w
	}
	if w.heldBack() && o.worksWithoutGzip(ctx, c, w) {
		w = o.reconnect(ctx, c, o.asAClient())
		w.facts.OnlyPlain = w.heldBack() && o.worksWithoutGzip(ctx, c, w)
	}
	requestAfterDrop(ctx, c, w.facts)
	if beside := w.facts.Beside; beside != nil && beside.Failure == record.FailureTimeout && w.facts.Responses == 0 {
		if again := o.reconnect(ctx, c, o.asAClient()); again.facts.Beside != nil {
			requestAfterDrop(ctx, c, again.facts)
			w = again
		}
	}
	if spec.RefusesSession(w.facts.After) {
		o.http.Lose(c, false)
	}
	if spec.Alive(w.facts.Beside) && spec.Conclusive(w.facts.After) && !spec.Alive(w.facts.After) {
		w.facts.Recheck = o.dropAnotherStream(ctx, c, w.facts.After)
	}
	return w
}

func (o *observer) asAClient() watchOptions {
	return watchOptions{deadline: o.newDeadline(), window: o.opts.Window, withRequest: o.thorough()}
}

func (o *observer) worksWithoutGzip(ctx context.Context, c *mcp.Conversation, heldBack *watcher) bool {
	plain := o.reconnect(ctx, c, watchOptions{deadline: o.newDeadline(), window: defaultWindow, plain: true})
	return mcp.Opened(plain.facts.Exchange) && (heldBack.facts.Status == 0 || plain.received)
}

// requestAfterDrop repeats the request that was made beside a stream, once the server has had time to notice its end.
func requestAfterDrop(ctx context.Context, c *mcp.Conversation, dropped *record.Watch) {
	if dropped.Beside != nil && netguard.Sleep(ctx, noticeTime) {
		dropped.After = c.Request(ctx, c.LivenessCall()).Fact()
	}
}

// dropAnotherStream needs a new session if the first drop ended the old one.
func (o *observer) dropAnotherStream(ctx context.Context, c *mcp.Conversation, after *record.Exchange) *record.Recheck {
	if c.HasSession() && spec.RefusesSession(after) {
		c = mcp.NewConversation(o.http, false)
		if !c.Handshake(ctx, 0).Ready() {
			return new(record.Recheck)
		}
	}
	second := o.reconnect(ctx, c, watchOptions{deadline: o.newDeadline(), window: min(o.opts.Window, defaultWindow), withRequest: true}).facts
	requestAfterDrop(ctx, c, second)
	if spec.RefusesSession(second.After) {
		o.http.Lose(c, false)
	}
	return &record.Recheck{Beside: second.Beside, After: second.After}
}
