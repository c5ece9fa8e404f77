package probe

import (
	"context"
	"net/http"
	"slices"

	"mcplumb/pkg/internal/client/mcp"
	"mcplumb/pkg/internal/client/netguard"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// remote is a server that is reached over HTTP.
type remote struct {
	*prober
	http *mcp.HTTP
}

func (p *prober) probeRemote(ctx context.Context) {
	ceiling, _ := spec.Ceilings(p.Plan.Checks)
	client := p.Connect(ctx, &p.facts.Visit, ceiling)
	if client == nil {
		return
	}
	r := remote{p, &mcp.HTTP{Client: client}}
	opening := r.http.Open(ctx, p.Plan.Transport)
	p.noteOpening(opening.Discovery, opening.LegacyEra, opening.ModernEra)
	p.facts.Endpoint, p.facts.Transport = opening.Endpoint, record.TransportHTTP
	if opening.Discovery == nil {
		p.facts.Transport = record.TransportSSE
	}
	legacy, modern := p.enter(opening.Legacy, opening.LegacyEra), p.enter(opening.Modern, opening.ModernEra)
	eras := slices.DeleteFunc([]*era{legacy, modern}, func(e *era) bool { return e == nil })

	if p.at(record.LevelStandard) {
		r.checkAffinity(ctx, opening.Legacy, opening.LegacyEra)
	}
	if p.at(record.LevelStandard) && !spec.LacksAffinity(opening.LegacyEra) {
		r.checkEras(ctx, eras, opening.OldSSE == nil)
	}
	if opening.OldSSE != nil {
		opening.OldSSE.Hangup()
	}
	r.checkAccess(ctx)
	p.facts.Sessions = r.http.EndSessions(ctx, p.Settings.AllowSessionLifecycle)
	if legacy != nil && p.at(record.LevelFull) && r.http.Deleted(legacy.Conversation) {
		legacy.trial(ctx, record.TrialDeletedSession, legacy.LivenessCall())()
	}
	for _, e := range eras {
		e.leave()
	}
	p.facts.Connection = client.Close(&p.facts.Visit)
}

// checkEras goes from the harmless to what may upset a fragile server, so that
// one fault does not pass for several.
func (r remote) checkEras(ctx context.Context, eras []*era, streamable bool) {
	var ordinary, wrong []func()
	for _, e := range eras {
		ordinary = append(ordinary, e.ordinaryChecks(ctx)...)
	}
	netguard.Concurrently(ordinary...)
	if r.at(record.LevelFull) {
		for _, e := range eras {
			wrong = append(wrong, e.messageTrials(ctx)...)
			if streamable {
				wrong = append(wrong, r.httpTrials(ctx, e)...)
			}
		}
		netguard.Concurrently(wrong...)
	}
	if streamable && len(eras) > 0 {
		r.checkOtherClients(ctx, eras[0])
	}
}

// checkAffinity tries the session on new connections, since keep-alive hides replicas that do not share it.
func (r remote) checkAffinity(ctx context.Context, c *mcp.Conversation, facts *record.Era) {
	if facts == nil || facts.Initialized == nil || facts.Session != record.SessionValid || !facts.Complete && !spec.RefusesSession(facts.Initialized) {
		return
	}
	affinity := &record.Affinity{Tried: spec.NewConnections}
	facts.Affinity = affinity
	try := func() {
		reply := c.Request(ctx, mcp.Call{Method: "ping", Fresh: true})
		r.mu.Lock()
		defer r.mu.Unlock()
		if spec.RefusesSession(&reply.Exchange) {
			affinity.Refused++
		} else if reply.Accepted() {
			affinity.Answered++
		}
	}
	netguard.Concurrently(slices.Repeat([]func(){try}, spec.NewConnections)...)
	// The first connection tells replicas from a server that refuses every ping.
	if affinity.Refused > 0 && affinity.Answered == 0 && facts.Complete && c.Request(ctx, c.LivenessCall()).Fact().Accepted() {
		affinity.Answered++
	}
}

// checkOtherClients sends a second client, and then one for each other legacy revision.
func (r remote) checkOtherClients(ctx context.Context, first *era) {
	if !first.Modern {
		initialize := func() *record.Exchange {
			_, reply := mcp.NewConversation(r.http, false).Initialize(ctx, first.Revision(), mcp.Call{Fresh: true})
			return reply.Fact()
		}
		second := initialize()
		if second.Failure != "" { // one lost connection is not yet a refusal
			second = initialize()
		}
		first.note(record.TrialSecondClient, second)
		if !second.Answered() {
			first.trial(ctx, record.TrialAfterSecond, first.LivenessCall())()
			return
		}
	}
	var checks []func()
	if first.HasSession() {
		checks = append(checks, first.trial(ctx, record.TrialAfterSecond, first.LivenessCall()))
	}
	for _, name := range mcp.LegacyRevisions {
		if r.revision(name).Accepted == nil {
			checks = append(checks, func() { r.tryRevision(ctx, name) })
		}
	}
	if r.at(record.LevelFull) && !first.Modern {
		checks = append(checks, func() { first.note(record.TrialUnknownVersion, r.offerUnknownVersion(ctx)) })
	}
	netguard.Concurrently(checks...)
}

func (r remote) tryRevision(ctx context.Context, name string) {
	facts, reply := mcp.NewConversation(r.http, false).Initialize(ctx, name, mcp.Call{})
	if reply.Answered() || reply.Reply == record.ReplyError || reply.Status == http.StatusBadRequest {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.revision(name).Accepted = new(facts.Revision == name)
	}
}
