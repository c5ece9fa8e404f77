package probe

import (
	"context"
	"crypto/rand"
	"slices"

	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/oauth"
	"mcplumb/pkg/record"
)

// checkAccess checks what an unauthenticated client sees. Without a credential,
// the earlier requests already showed it. It returns the request on which other tokens can be tried, or nil.
func (r remote) checkAccess(ctx context.Context) (tryToken mcp.TokenTrial) {
	signedIn := len(r.http.Client.Credentials) > 0
	reached := r.facts.Discover != nil && r.facts.Discover.Status != 0 || r.facts.Endpoint != nil && r.facts.Endpoint.Status != 0
	switch {
	case signedIn && reached:
		r.facts.Stranger, tryToken = r.http.VisitAnonymously(ctx, r.facts.Transport, r.firstList())
	case !r.facts.Connected():
		tryToken = r.http.HandshakeTrial(r.facts.Transport)
	}
	if r.facts.Connected() && (!signedIn || r.facts.Stranger.Served()) {
		r.visitWithoutCertificate(ctx)
	}
	denial := r.http.Denial()
	if denial == nil {
		return nil
	}
	r.facts.Auth = oauth.Discover(ctx, r.http.Client, denial, r.PlannedURL())
	if r.at(record.LevelFull) {
		r.tryWrongTokens(ctx, tryToken)
	}
	return tryToken
}

// checkLogin comes after the other checks, since a refresh may end the token that they use.
func (r remote) checkLogin(ctx context.Context, tryToken mcp.TokenTrial) {
	if r.Person == nil {
		return
	}
	if r.Person.Facts.SignedIn {
		r.Person.CheckRefresh(ctx, tryToken)
	}
	if r.at(record.LevelFull) {
		r.Person.TryClients(ctx)
	}
}

// firstList is the list that shows whether an open handshake leads anywhere, or "" when none may be asked for.
func (r remote) firstList() string {
	for _, era := range r.facts.Eras() {
		for _, capability := range []string{"tools", "resources", "prompts"} {
			if r.at(record.LevelStandard) && slices.Contains(era.Capabilities, capability) {
				return capability + "/list"
			}
		}
	}
	return ""
}

// visitWithoutCertificate shows whether mutual TLS is what keeps strangers out.
func (r remote) visitWithoutCertificate(ctx context.Context) {
	if client := r.WithoutCertificate(ctx, r.http.Client); client != nil {
		uncertified := &mcp.HTTP{Client: client, MayDelete: r.Settings.AllowSessionLifecycle}
		r.facts.Stranger, _ = uncertified.VisitAnonymously(ctx, r.facts.Transport, r.firstList())
		uncertified.EndSessions(ctx)
	}
}

// tryWrongTokens sends a token that nobody issued, and one that was issued for another server.
func (r remote) tryWrongTokens(ctx context.Context, try mcp.TokenTrial) {
	auth := r.facts.Auth
	if try != nil {
		auth.MadeUpToken = try(ctx, "mcplumb-"+rand.Text())
	}
	if r.Machine == nil || !r.facts.Connected() {
		return
	}
	if auth.ForeignToken = new(record.ForeignToken); try != nil {
		auth.ForeignToken = r.Machine.TryForeignToken(ctx, try)
	}
}
