package probe

import (
	"context"
	"slices"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/record"
)

// remote is a server that is reached over HTTP.
type remote struct {
	*prober
	http *mcp.HTTP
}

func (p *prober) probeRemote(ctx context.Context) {
	ceiling, _ := spec.Ceilings(p.Plan.Checks)
	client := p.Connect(ctx, &p.facts.Visit, ceiling+spec.CallRequests(&p.Plan))
	if client == nil {
		return
	}
	client.AllowSlowStart()
	// One session is left for sse-observe.
	r := remote{p, &mcp.HTTP{Client: client, MayDelete: p.Settings.AllowSessionLifecycle, SessionLimit: spec.MaxSessions - 1}}
	opening := r.http.Open(ctx, p.Plan.Transport)
	p.noteOpening(opening.Discovery, opening.LegacyEra, opening.ModernEra)
	p.facts.Endpoint, p.facts.Transport = opening.Endpoint, record.TransportHTTP
	if opening.Discovery == nil {
		p.facts.Transport = record.TransportSSE
	}
	legacy, modern := p.enter(opening.Legacy, opening.LegacyEra), p.enter(opening.Modern, opening.ModernEra)
	eras := slices.DeleteFunc([]*era{legacy, modern}, func(e *era) bool { return e == nil })

	streamable := opening.OldSSE == nil
	if streamable {
		r.checkAffinity(ctx, opening.Legacy, opening.LegacyEra)
	}
	usable := func() bool { return len(eras) > 0 && !spec.LacksAffinity(opening.LegacyEra) }
	if usable() {
		r.checkEras(ctx, eras, streamable)
	}
	if !streamable {
		opening.OldSSE.Hangup()
	}
	tryToken := r.checkAccess(ctx)
	if usable() && streamable && p.at(record.LevelStandard) {
		r.checkOtherClients(ctx, eras[0])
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
	p.facts.Connection = client.Close(&p.facts.Visit)
}

// checkEras goes from the harmless to what may upset a fragile server, so that
// one fault does not pass for several.
func (r remote) checkEras(ctx context.Context, eras []*era, streamable bool) {
	var ordinary, wrong []func()
	if r.at(record.LevelStandard) {
		for _, e := range eras {
			ordinary = append(ordinary, e.ordinaryChecks(ctx)...)
		}
	}
	netguard.Concurrently(ordinary...)
	if r.at(record.LevelStandard) && streamable {
		eras[0].compareReplicas(ctx, nil)
		r.completeAffinity(ctx, eras[0].Conversation, eras[0].era)
	}
	if spec.LacksAffinity(eras[0].era) {
		return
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
		for _, e := range eras {
			wrong = append(wrong, e.messageTrials(ctx)...)
			if streamable {
				wrong = append(wrong, r.httpTrials(ctx, e)...)
			}
		}
		netguard.Concurrently(wrong...)
	}
}
