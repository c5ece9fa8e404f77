package observe

import (
	"context"
	"net/http"
	"time"

	"mcplumb/pkg/internal/act"
	"mcplumb/pkg/internal/client/mcp"
	"mcplumb/pkg/internal/client/netguard"
	"mcplumb/pkg/internal/client/sse"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// noticeTime is how long a server is given to notice a disconnect.
const noticeTime = 50 * time.Millisecond

// observer gathers the stream facts of one server.
type observer struct {
	*act.Target
	opts  *Options
	facts *record.Stream
	http  *mcp.HTTP
}

func (o *observer) thorough() bool { return o.Plan.Checks.Includes(record.LevelStandard) }

func (o *observer) observe(ctx context.Context) {
	_, ceiling := spec.Ceilings(o.Plan.Checks)
	client := o.Connect(ctx, &o.facts.Visit, ceiling)
	if client == nil {
		return
	}
	o.http = &mcp.HTTP{Client: client}
	opening := o.open(ctx)
	o.facts.Legacy, o.facts.Endpoint = opening.LegacyEra, opening.Endpoint
	var sequences []func()
	if opening.OldSSE != nil {
		opening.OldSSE.Hangup()
	} else if opening.LegacyEra.Ready() {
		sequences = append(sequences, func() { o.followSession(ctx, opening.Legacy) })
	}
	if opening.ModernEra.Ready() {
		sequences = append(sequences, func() { o.facts.Listen, _ = o.firstStream(ctx, opening.Modern, time.Now().Add(o.Settings.Timeout)) })
	}
	netguard.Concurrently(sequences...)
	o.facts.Sessions = o.http.EndSessions(ctx, o.Settings.AllowSessionLifecycle)
	client.Close(&o.facts.Visit)
}

// open uses the transport and eras that probe found, or else finds them.
func (o *observer) open(ctx context.Context) *mcp.Opening {
	if o.Probe == nil {
		opening := o.http.Open(ctx, o.Plan.Transport)
		o.facts.Modern = opening.ModernEra
		if opening.Discovery != nil {
			o.facts.Discover = opening.Discovery.Fact()
		}
		return opening
	}
	if o.Probe.Transport == record.TransportSSE {
		return o.http.OpenOld(ctx)
	}
	opening := &mcp.Opening{Legacy: mcp.NewConversation(o.http, false), Modern: mcp.NewConversation(o.http, true), ModernEra: o.Probe.Modern}
	if o.Probe.Legacy.Ready() {
		opening.LegacyEra = opening.Legacy.Handshake(ctx, 0)
	}
	return opening
}

// followSession is the legacy sequence: GET, resume, and a restart after a 404.
// At the basic level all of it shares one timeout.
func (o *observer) followSession(ctx context.Context, c *mcp.Conversation) {
	deadline := time.Now().Add(o.Settings.Timeout)
	nextDeadline := func() time.Time {
		if o.thorough() || o.opts.Window > defaultWindow {
			return time.Now().Add(o.Settings.Timeout)
		}
		return deadline
	}
	last, parser := o.firstStream(ctx, c, deadline)
	o.facts.Get = last
	if resumable(last, parser) {
		if last = o.resume(ctx, c, parser, nextDeadline()); last == nil {
			return
		}
	}
	switch {
	case last.Status == http.StatusNotFound && c.HasSession():
		o.restart(ctx, c, nextDeadline())
	case o.thorough() && c.HasSession() && o.facts.Get.Beside == nil:
		o.facts.Legacy.Trials = map[record.Trial]*record.Exchange{record.TrialPing: c.Request(ctx, c.LivenessCall()).Fact()}
	}
}

func resumable(first *record.Watch, parser *sse.Parser) bool {
	survived := first.After == nil || first.After.Accepted()
	return first.HasID && !first.BadID && first.Failure == "" && parser.LastID != "" && survived
}

// firstStream opens the era's stream as real clients do, offering gzip. If it
// is held back, a second try without gzip shows whether compression is why.
func (o *observer) firstStream(ctx context.Context, c *mcp.Conversation, deadline time.Time) (*record.Watch, *sse.Parser) {
	w := o.watch(ctx, c, watchOptions{deadline: deadline, window: o.opts.Window, withRequest: o.thorough()})
	if o.thorough() && w.heldBack() {
		plain := o.reconnect(ctx, c, watchOptions{deadline: time.Now().Add(o.Settings.Timeout), window: defaultWindow, plain: true})
		w.facts.OnlyPlain = mcp.Opened(plain.facts.Exchange) && (w.facts.Status == 0 || plain.received)
	}
	requestAfterDrop(ctx, c, w.facts)
	if w.facts.After != nil && w.facts.After.Status == http.StatusNotFound {
		o.http.Lose(c, false)
	}
	return w.facts, &w.parser
}

// requestAfterDrop repeats the request that was made beside a stream, once the server has had time to notice its end.
func requestAfterDrop(ctx context.Context, c *mcp.Conversation, dropped *record.Watch) {
	if dropped.Beside != nil && netguard.Sleep(ctx, noticeTime) {
		dropped.After = c.Request(ctx, c.LivenessCall()).Fact()
	}
}

// resume returns nil when the server's delay leaves no time for it.
func (o *observer) resume(ctx context.Context, c *mcp.Conversation, parser *sse.Parser, deadline time.Time) *record.Watch {
	if parser.Retry > time.Until(deadline)-min(noticeTime, o.Settings.Timeout/10) {
		o.facts.ResumeTooLate = true
		return nil
	}
	netguard.Sleep(ctx, parser.Retry)
	if o.thorough() {
		deadline = deadline.Add(parser.Retry)
	}
	o.facts.Resume = o.reconnect(ctx, c, watchOptions{deadline: deadline, window: min(o.opts.Window, defaultWindow), lastEventID: parser.LastID}).facts
	return o.facts.Resume
}

// reconnect tries once more when the server still counts the last stream as open.
func (o *observer) reconnect(ctx context.Context, c *mcp.Conversation, how watchOptions) *watcher {
	w := o.watch(ctx, c, how)
	if w.facts.Status == http.StatusConflict && netguard.Sleep(ctx, min(5*noticeTime, time.Until(how.deadline)/2)) {
		w = o.watch(ctx, c, how)
	}
	return w
}

func (o *observer) restart(ctx context.Context, lost *mcp.Conversation, deadline time.Time) {
	limited, cancel := netguard.WithDeadline(ctx, deadline)
	defer cancel()
	c := mcp.NewConversation(o.http, false)
	o.http.Lose(lost, false)
	o.facts.Restart = &record.Restart{Legacy: c.Handshake(limited, 0)}
	if !o.facts.Restart.Legacy.Ready() {
		return
	}
	o.http.Lose(lost, true)
	second := o.watch(ctx, c, watchOptions{deadline: deadline, window: min(o.opts.Window, defaultWindow), withRequest: o.thorough()}).facts
	o.facts.Restart.Get = second
	if second.Status == http.StatusNotFound {
		o.http.Lose(c, false)
	} else {
		requestAfterDrop(ctx, c, second)
	}
}
