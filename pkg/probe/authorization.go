package probe

import (
	"context"
	"crypto/rand"

	"mcplumb/pkg/internal/client/oauth"
	"mcplumb/pkg/record"
)

// checkAccess checks what an unauthenticated client sees. Without a credential,
// the earlier requests already showed it.
func (r remote) checkAccess(ctx context.Context) {
	signedIn := len(r.http.Client.Credentials) > 0
	reached := r.facts.Discover != nil && r.facts.Discover.Status != 0 || r.facts.Endpoint != nil && r.facts.Endpoint.Status != 0
	if signedIn && reached {
		r.http.InitializeAnonymously(ctx, r.facts.Transport, nil)
	}
	denial := r.http.Denial()
	if denial == nil {
		return
	}
	r.facts.Auth = oauth.Discover(ctx, r.http.Client, denial, r.PlannedURL())
	// Where the handshake is open to anyone, it proves nothing about tokens.
	if r.at(record.LevelFull) && r.facts.Transport == record.TransportHTTP && (signedIn || !r.facts.Connected()) {
		header := map[string]string{"Authorization": "Bearer mcplumb-" + rand.Text()}
		r.facts.Auth.MadeUpToken = new(r.http.InitializeAnonymously(ctx, record.TransportHTTP, header))
	}
}
