package probe

import (
	"context"
	"slices"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/probe/internal/trial"
	"mcplumb/pkg/record"
)

// remote is a server that is reached over HTTP.
type remote struct {
	*prober
	http *mcp.HTTP
}

func (p *prober) probeRemote(ctx context.Context) {
	ceiling, _ := spec.Ceilings(p.Plan.Checks)
	client := p.Connect(ctx, &p.facts.Visit, ceiling+spec.CallRequests(&p.Plan)+spec.TrialCeiling(&p.Plan))
	if client == nil {
		return
	}
	client.AllowSlowStart()
	// One session is left for sse-observe.
	r := remote{p, &mcp.HTTP{Client: client, MayDelete: p.Settings.AllowSessionLifecycle, SessionLimit: spec.MaxSessions - 1, Eager: p.at(record.LevelStandard)}}
	opening := r.http.Open(ctx, p.Plan.Transport)
	p.noteOpening(opening.Discovery, opening.LegacyEra, opening.ModernEra)
	p.facts.Endpoint, p.facts.Transport = opening.Endpoint, record.TransportHTTP
	if opening.Discovery == nil {
		p.facts.Transport = record.TransportSSE
	}
	legacy, modern := p.enter(opening.Legacy, opening.LegacyEra), p.enter(opening.Modern, opening.ModernEra)
	eras := slices.DeleteFunc([]*era{legacy, modern}, func(e *era) bool { return e == nil })

	streamable := opening.OldSSE == nil
	if streamable && spec.LostAtOnce(opening.LegacyEra) {
		r.explainLostSession(ctx, opening.Legacy, opening.LegacyEra)
	}
	usable := func() bool { return len(eras) > 0 && !spec.LacksAffinity(opening.LegacyEra) }
	var pending []func()
	if usable() {
		pending = r.checkEras(ctx, eras, streamable)
	}
	if !streamable {
		opening.OldSSE.Hangup()
	}
	tryToken := r.checkAccess(ctx)
	if usable() && streamable && p.at(record.LevelStandard) {
		r.checkOtherClients(ctx, eras[0], pending)
	}
	r.checkLogin(ctx, tryToken)
	r.http.EndSessions(ctx)
	if legacy != nil && p.at(record.LevelFull) && r.http.Deleted(legacy.Conversation) {
		legacy.trial(ctx, record.TrialDeletedSession, legacy.LivenessCall())()
	}
	for _, e := range eras {
		e.leave()
	}
	p.facts.Sessions = r.http.Sessions()
	p.tryClients(ctx, trial.Server{HTTP: client})
	p.facts.Connection = client.Close(&p.facts.Visit)
}

// checkAsAClient does what any client does first. The places that this leaves
// among the requests at a time go to pings on new connections.
func (r remote) checkAsAClient(ctx context.Context, eras []*era) {
	var checks []func()
	for _, e := range eras {
		checks = append(checks, e.ordinaryChecks(ctx)...)
	}
	first := eras[0]
	if !first.HasSession() {
		netguard.Concurrently(checks...)
		return
	}
	free := (netguard.Parallel - len(checks)%netguard.Parallel) % netguard.Parallel
	netguard.Concurrently(append(checks, pings(ctx, first.Conversation, free)...)...)
	first.era.Affinity = new(record.Affinity)
	if r.countConnections(first.Conversation, first.era.Affinity); first.era.Affinity.Refused > 0 {
		r.completeAffinity(ctx, first.Conversation, first.era)
	}
}

// checkEras goes from the harmless to what may upset a fragile server, so that one fault
// does not pass for several. It returns the checks that can run beside the second client,
// which must otherwise wait, since it may end the first session.
func (r remote) checkEras(ctx context.Context, eras []*era, streamable bool) (pending []func()) {
	if r.at(record.LevelStandard) {
		r.checkAsAClient(ctx, eras)
	}
	if r.at(record.LevelStandard) && streamable && !spec.LacksAffinity(eras[0].era) {
		checks := r.replicaChecks(ctx, eras[0])
		if !r.at(record.LevelFull) && len(r.Plan.Calls) == 0 && !r.Plan.CallReadOnly && len(r.http.Client.Credentials) == 0 {
			return slices.Insert(checks, 0, func() { eras[0].tryClientTraits(ctx, true) })
		}
		netguard.Concurrently(checks...)
		r.settleAffinity(ctx, eras[0])
	}
	if spec.LacksAffinity(eras[0].era) {
		return nil
	}
	for _, e := range eras {
		e.makeCalls(ctx)
	}
	if r.at(record.LevelStandard) {
		eras[0].tryClientTraits(ctx, streamable)
	}
	for _, e := range eras {
		e.callReadOnly(ctx)
	}
	if r.at(record.LevelFull) {
		var wrong []func()
		for _, e := range eras {
			wrong = append(wrong, e.messageTrials(ctx)...)
			if streamable {
				wrong = append(wrong, r.httpTrials(ctx, e)...)
			}
		}
		netguard.Concurrently(wrong...)
	}
	return nil
}
