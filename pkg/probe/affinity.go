package probe

import (
	"context"
	"net/http"
	"slices"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/record"
)

// firstConnections is how many of the new connections carry a ping before any
// other check. The comparison of tool lists then opens the others.
const firstConnections = 5

// checkAffinity looks for replicas that do not share the first session.
func (r remote) checkAffinity(ctx context.Context, c *mcp.Conversation, facts *record.Era) {
	lost := spec.LostAtOnce(facts)
	if !lost && !(facts.Ready() && facts.Session == record.SessionValid && r.at(record.LevelStandard)) {
		return
	}
	facts.Affinity = new(record.Affinity)
	if r.at(record.LevelStandard) {
		r.pingOnNewConnections(ctx, c, facts, firstConnections)
	}
	if facts.Affinity.Refused > 0 {
		r.completeAffinity(ctx, c, facts)
	}
	if lost && facts.Affinity.Answered == 0 {
		r.http.Lose(c, false)
		r.seekKeptSession(ctx, c.Revision(), facts.Affinity)
	}
}

// completeAffinity opens as many new connections as the other checks have left to open.
func (r remote) completeAffinity(ctx context.Context, c *mcp.Conversation, facts *record.Era) {
	affinity := facts.Affinity
	if affinity == nil || affinity.Tried >= spec.NewConnections {
		return
	}
	r.pingOnNewConnections(ctx, c, facts, spec.NewConnections)
	// The first connection tells replicas from a server that refuses every ping.
	if affinity.Refused > 0 && affinity.Answered == 0 && facts.Complete && c.Request(ctx, c.LivenessCall()).Fact().Accepted() {
		affinity.Answered++
	}
}

// pingOnNewConnections goes on until the session has been tried on so many. Keep-alive would hold it to one replica.
func (r remote) pingOnNewConnections(ctx context.Context, c *mcp.Conversation, facts *record.Era, total int) {
	ping := func() { c.Request(ctx, mcp.Call{Method: "ping", Fresh: true}) }
	netguard.Concurrently(slices.Repeat([]func(){ping}, max(total-r.http.Affinity(c).Tried, 0))...)
	*facts.Affinity = r.http.Affinity(c)
}

// seekKeptSession follows a first session that was lost at once. It tells a
// balancer that loses some sessions from a server that keeps none.
func (r remote) seekKeptSession(ctx context.Context, revision string, affinity *record.Affinity) {
	r.http.SessionLimit = spec.MaxSessions // sse-observe skips a server whose handshake failed
	tries := furtherSessions + 1
	if !r.at(record.LevelStandard) {
		tries = 6 // what the request ceiling has room for
	}
	for ; tries > 0 && affinity.SessionsKept == 0 && r.http.MayOpenSession(); tries-- {
		c, reply := r.openSession(ctx, revision, revision, affinity)
		r.http.EndSession(ctx, c)
		if !reply.Answered() {
			return
		}
	}
}

// openSession shakes hands as a new client.
func (r remote) openSession(ctx context.Context, revision, usual string, affinity *record.Affinity) (*mcp.Conversation, mcp.Reply) {
	c := mcp.NewConversation(r.http, false)
	_, reply := c.Initialize(ctx, revision, mcp.Call{})
	r.countSession(ctx, c, usual, affinity)
	return c, reply
}

// countSession ends a new client's handshake, and counts whether the server keeps
// the session. Only in the usual revision can a 400 be put down to the session.
func (r remote) countSession(ctx context.Context, c *mcp.Conversation, usual string, affinity *record.Affinity) {
	if affinity == nil || !c.HasSession() || c.Revision() == "" {
		return
	}
	initialized := c.Notify(ctx, "notifications/initialized").Fact()
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case initialized.Accepted():
		affinity.SessionsKept++
	case spec.RefusesSession(initialized) && (c.Revision() == usual || initialized.Status != http.StatusBadRequest):
		affinity.SessionsLost++
		r.http.Lose(c, false)
	}
}
