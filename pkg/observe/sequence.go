package observe

import (
	"context"
	"net/http"
	"time"

	"mcplumb/pkg/internal/act"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/steady"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/internal/wire/sse"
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
	o.http = &mcp.HTTP{Client: client, MayDelete: o.Settings.AllowSessionLifecycle, SessionLimit: spec.MaxSessions}
	if o.Probe == nil {
		client.AllowSlowStart()
	} else {
		client.AlreadyReached()
	}
	if o.Probe != nil && o.Probe.Sessions != nil {
		o.http.SessionLimit -= min(o.Probe.Sessions.Opened, spec.MaxSessions)
	}
	opening := o.open(ctx)
	o.facts.Legacy, o.facts.Endpoint = opening.LegacyEra, opening.Endpoint
	if opening.OldSSE != nil {
		opening.OldSSE.Hangup()
	}
	o.followEras(ctx, opening)
	o.http.EndSessions(ctx)
	o.facts.Sessions = o.http.Sessions()
	client.Close(&o.facts.Visit)
}

func (o *observer) followEras(ctx context.Context, opening *mcp.Opening) {
	legacy := func() {
		if opening.OldSSE == nil && opening.LegacyEra.Ready() {
			o.followSession(ctx, opening.Legacy)
		} else if spec.LostAtOnce(opening.LegacyEra) {
			o.http.Lose(opening.Legacy, false)
		}
	}
	modern := func() {
		if opening.ModernEra.Ready() {
			o.facts.Listen = o.firstStream(ctx, opening.Modern).facts
		}
	}
	if o.opts.Window > defaultWindow {
		netguard.Concurrently(legacy, modern)
		return
	}
	// In turn, so that no more connections are needed than a real client needs.
	legacy()
	modern()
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
	if !o.Probe.Legacy.Ready() || o.Probe.Legacy.Session == record.SessionValid && !o.http.MayOpenSession() {
		return opening
	}
	opening.LegacyEra = opening.Legacy.Handshake(ctx, 0)
	// This is the server's second client, and one refusal does not yet show that it serves only one.
	if e := &opening.LegacyEra.Handshake; spec.Conclusive(e) && !e.Answered() && !e.Transient() && !opening.Legacy.HasSession() {
		opening.LegacyEra = opening.Legacy.Handshake(ctx, 0)
	}
	return opening
}

// followSession is the legacy sequence: GET, resume, and a restart after a 404.
// At the basic level the streams share one timeout.
func (o *observer) followSession(ctx context.Context, c *mcp.Conversation) {
	first := o.firstStream(ctx, c)
	nextDeadline := func() time.Time {
		if o.thorough() || o.opts.Window > defaultWindow {
			return o.newDeadline()
		}
		return first.deadline
	}
	last := first.facts
	o.facts.Get = last
	if resumable(last, &first.parser) {
		if last = o.resume(ctx, c, &first.parser, nextDeadline()); last == nil {
			return
		}
	}
	switch {
	case last.Status == http.StatusNotFound && c.HasSession():
		o.restart(ctx, c, last, nextDeadline())
	case o.thorough() && c.HasSession() && o.facts.Get.Beside == nil:
		o.facts.Legacy.Trials = map[record.Trial]*record.Exchange{record.TrialPing: c.Request(ctx, c.LivenessCall()).Fact()}
	}
}

func (o *observer) newDeadline() time.Time { return steady.Now().Add(o.Settings.Timeout) }

func resumable(first *record.Watch, parser *sse.Parser) bool {
	survived := first.After == nil || first.After.Accepted()
	return first.HasID && !first.BadID && first.Failure == "" && parser.LastID != "" && survived
}

// resume returns nil when the server's delay leaves no time for it.
func (o *observer) resume(ctx context.Context, c *mcp.Conversation, parser *sse.Parser, deadline time.Time) *record.Watch {
	if parser.Retry > steady.Until(deadline)-min(noticeTime, o.Settings.Timeout/10) {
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
	if w.facts.Status == http.StatusConflict && netguard.Sleep(ctx, min(5*noticeTime, steady.Until(how.deadline)/2)) {
		w = o.watch(ctx, c, how)
	}
	return w
}

func (o *observer) restart(ctx context.Context, lost *mcp.Conversation, refused *record.Watch, deadline time.Time) {
	left := steady.Until(deadline)
	gone := o.pingAfter404(ctx, lost, refused)
	c := mcp.NewConversation(o.http, false)
	o.facts.Restart = &record.Restart{Legacy: c.Handshake(ctx, 0)}
	if !o.facts.Restart.Legacy.Ready() {
		return
	}
	if gone {
		o.http.Lose(lost, true)
	}
	second := o.watch(ctx, c, watchOptions{deadline: steady.Now().Add(left), window: min(o.opts.Window, defaultWindow), withRequest: o.thorough()}).facts
	o.facts.Restart.Get = second
	if second.Status == http.StatusNotFound {
		o.pingAfter404(ctx, c, second)
	} else {
		requestAfterDrop(ctx, c, second)
	}
}

// pingAfter404 reports whether the session is gone. One that still works is kept, so that it is deleted later.
func (o *observer) pingAfter404(ctx context.Context, c *mcp.Conversation, refused *record.Watch) (gone bool) {
	if o.thorough() {
		refused.Ping = c.Request(ctx, c.LivenessCall()).Fact()
	}
	if gone = !spec.Alive(refused.Ping); gone {
		o.http.Lose(c, false)
	}
	return gone
}
