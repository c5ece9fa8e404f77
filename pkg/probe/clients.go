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

// furtherSessions is how many are tried besides the first, where they can be
// deleted. With that of sse-observe, a balancer that loses half escapes once in 4,096 runs.
const furtherSessions = 10

// checkOtherClients sends a second client, beside the pending checks, and then one for each other legacy revision.
func (r remote) checkOtherClients(ctx context.Context, first *era, pending []func()) {
	served := true
	if !first.Modern && r.http.MayOpenSession() {
		served = r.checkSecondClient(ctx, first, pending)
	} else {
		netguard.Concurrently(pending...)
	}
	if pending != nil {
		r.settleAffinity(ctx, first)
	}
	if !served || spec.LacksAffinity(first.era) {
		return
	}
	r.http.EndSessions(ctx)
	var untried []string
	for _, name := range mcp.LegacyRevisions {
		if r.revision(name).Accepted == nil {
			untried = append(untried, name)
		}
	}
	if first.HasSession() {
		r.tryFurtherSessions(ctx, first, untried)
	} else {
		var checks []func()
		for _, name := range untried {
			checks = append(checks, func() { r.tryRevision(ctx, first, name) })
		}
		netguard.Concurrently(checks...)
	}
	if r.at(record.LevelFull) && !first.Modern && r.http.MayOpenSession() {
		first.note(record.TrialUnknownVersion, r.offerUnknownVersion(ctx))
	}
}

// checkSecondClient records how a second client and the first get on, and returns whether both were served.
func (r remote) checkSecondClient(ctx context.Context, first *era, pending []func()) bool {
	open := func() (*mcp.Conversation, *record.Exchange) {
		c := mcp.NewConversation(r.http, false)
		reply := c.InitializeLike(ctx, first.Conversation)
		r.countSession(ctx, c, first.Revision(), first.era.Affinity)
		return c, reply.Fact()
	}
	pingFirst := func() *record.Exchange {
		after := first.Request(ctx, first.LivenessCall()).Fact()
		first.note(record.TrialAfterSecond, after)
		return after
	}
	// The handshake takes two round trips, in which each of the other places serves two checks.
	beside := min(len(pending), 2*(netguard.Parallel-1))
	var second *mcp.Conversation
	var handshake *record.Exchange
	netguard.Concurrently(append([]func(){func() { second, handshake = open() }}, pending[:beside]...)...)
	pending = pending[beside:]
	// One refusal is not yet a rule, so it must come again after the first client was served.
	if spec.Conclusive(handshake) && !handshake.Answered() && pingFirst().Accepted() {
		second, handshake = open()
		handshake.Attempts = max(handshake.Attempts, 1) + 1
	}
	first.note(record.TrialSecondClient, handshake)
	if handshake.Answered() && first.HasSession() {
		pending = append(pending, func() { pingFirst() }, func() { first.catalog.CompareThrough(ctx, second) })
	}
	netguard.Concurrently(pending...)
	if !handshake.Answered() || !spec.LostWithSecondClient(first.era) {
		return handshake.Answered()
	}
	// The first session is gone. If newcomers are the cause, a third client ends the second session too.
	r.http.Lose(first.Conversation, false)
	r.http.SessionLimit = spec.MaxSessions
	if r.http.MayOpenSession() {
		if _, third := open(); third.Answered() {
			first.note(record.TrialAfterThird, second.Request(ctx, second.LivenessCall()).Fact())
		}
	}
	return false
}

// tryFurtherSessions holds two sessions at a time, which the second client has shown to be possible.
func (r remote) tryFurtherSessions(ctx context.Context, first *era, untried []string) {
	queue := make(chan string, furtherSessions)
	for _, name := range slices.Concat(untried, slices.Repeat([]string{first.Revision()}, furtherSessions-1-len(untried))) {
		queue <- name
	}
	close(queue)
	work := func() {
		for name := range queue {
			if served := r.tryRevision(ctx, first, name); !served && name == first.Revision() || r.lostASession(first) {
				return
			}
		}
	}
	if r.http.MayDelete {
		netguard.Concurrently(work, work)
	}
}

func (r remote) lostASession(first *era) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return first.era.Affinity != nil && first.era.Affinity.SessionsLost > 0
}

// tryRevision offers a revision as a new client, and returns whether that was answered.
func (r remote) tryRevision(ctx context.Context, first *era, name string) bool {
	if !r.http.MayOpenSession() {
		return false
	}
	c, reply := r.openSession(ctx, name, first.Revision(), first.era.Affinity)
	r.http.EndSession(ctx, c)
	decisive := reply.Answered() || reply.Reply == record.ReplyError && reply.Status < http.StatusTooManyRequests || reply.Status == http.StatusBadRequest
	if decisive && name != first.Revision() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.revision(name).Accepted = new(c.Revision() == name)
	}
	return reply.Answered()
}
