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

// pings tries a session on so many new connections. Keep-alive would hold it to one replica.
func pings(ctx context.Context, c *mcp.Conversation, count int) []func() {
	ping := func() { c.Request(ctx, mcp.Call{Method: "ping", Fresh: true}) }
	return slices.Repeat([]func(){ping}, max(count, 0))
}

// countConnections notes what the session has met on new connections so far.
func (r remote) countConnections(c *mcp.Conversation, affinity *record.Affinity) {
	met := r.http.Affinity(c)
	affinity.Tried, affinity.Answered, affinity.Refused = met.Tried, met.Answered, met.Refused
}

// completeAffinity tries the session on all its remaining connections at once.
func (r remote) completeAffinity(ctx context.Context, c *mcp.Conversation, facts *record.Era) {
	affinity := facts.Affinity
	netguard.Concurrently(pings(ctx, c, spec.NewConnections-affinity.Tried)...)
	r.countConnections(c, affinity)
	// The first connection tells replicas from a server that refuses every ping.
	if affinity.Answered == 0 && facts.Complete && c.Request(ctx, c.LivenessCall()).Fact().Accepted() {
		affinity.Answered++
	}
}

// replicaChecks read the tools again on new connections, and give the rest of those a ping.
func (r remote) replicaChecks(ctx context.Context, e *era) []func() {
	checks := e.catalog.Comparisons(ctx)
	if affinity := e.era.Affinity; affinity != nil {
		checks = append(checks, pings(ctx, e.Conversation, spec.NewConnections-affinity.Tried-len(checks))...)
	}
	return checks
}

// settleAffinity counts the replicaChecks. Those that ran beside a second
// client are left out if that ended the session, since replicas are then not the cause.
func (r remote) settleAffinity(ctx context.Context, e *era) {
	affinity := e.era.Affinity
	if affinity == nil || affinity.Refused > 0 {
		return
	}
	met := r.http.Affinity(e.Conversation)
	lost := spec.LostWithSecondClient(e.era)
	if lost && met.Refused > 0 {
		netguard.Concurrently(pings(ctx, e.Conversation, spec.NewConnections)...)
		lost = r.http.Affinity(e.Conversation).Answered == met.Answered
	}
	if !lost {
		r.countConnections(e.Conversation, affinity)
	}
	if lost || spec.LacksAffinity(e.era) {
		e.forgetTraits()
	}
}

// explainLostSession follows a first session that the server refused at once.
func (r remote) explainLostSession(ctx context.Context, c *mcp.Conversation, facts *record.Era) {
	facts.Affinity = new(record.Affinity)
	if r.at(record.LevelStandard) {
		r.completeAffinity(ctx, c, facts)
	}
	if facts.Affinity.Answered == 0 {
		r.http.Lose(c, false)
		r.seekKeptSession(ctx, c.Revision(), facts.Affinity)
	}
}

// seekKeptSession tells a balancer that loses some sessions from a server that keeps none.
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
