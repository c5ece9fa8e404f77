package oauth

import (
	"cmp"
	"context"
	"strings"

	"golang.org/x/oauth2"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/steady"
	"mcplumb/pkg/record"
)

// tryWrongCodes sends a code with a wrong verifier, and one twice. It comes before the
// real sign-in, since an issuer may revoke all that it has granted when a code returns.
// It reports false when the sign-in itself has failed.
func (p *Person) tryWrongCodes(ctx context.Context) bool {
	const remark = "; this visit is for trying wrong requests, and another follows"
	c := p.getCode(ctx, remark)
	if c.value == "" {
		return false
	}
	_, wrong := p.exchange(ctx, p.tokenEndpoint(), code{c.value, oauth2.GenerateVerifier()})
	used := wrong.Issued
	if !used {
		_, right := p.exchange(ctx, p.tokenEndpoint(), c)
		used = right.Issued
	}
	// Many issuers withdraw a code at the first wrong attempt.
	if !used {
		if c = p.getCode(ctx, remark); c.value == "" || p.redeem(ctx, c).Access == "" {
			return false
		}
	}
	// A request that failed on the client's secret never had its verifier looked at.
	if wrong.Method == p.client.Method {
		p.Facts.WrongVerifier = wrong
	}
	_, p.Facts.ReusedCode = p.exchange(ctx, p.tokenEndpoint(), c)
	return true
}

// TryClients registers as each kind of client does, makes its authorization request, and deletes the registration.
func (p *Person) TryClients(ctx context.Context) {
	// A refusal that is not about what was asked for is the same for every client.
	own := p.Facts.Registration
	closed := own != nil && !own.Registered && !aboutApplication(own)
	if p.Browser == nil || p.Facts.Stopped == record.StepDiscovery || !p.offers.Registration || closed {
		return
	}
	defer steady.Pause(ctx)()
	for _, kind := range clients.Registering(p.offers) {
		a := applicant{name: "mcplumb, as " + clients.Named(kind.Clients[0]).Title, redirects: kind.Redirects, native: kind.Native, scope: p.namedScope}
		if kind.TakesIssuerScopes {
			a.scope = cmp.Or(a.scope, strings.Join(p.scopes, " "))
		}
		if kind.AsksOffline && p.Facts.OffersOffline {
			a.scope = addScopes(a.scope, offlineScope)
		}
		request := authorization{redirect: a.redirects[0], scope: a.scope, resource: p.resource}
		if kind.RegistersNoScope {
			a.scope = ""
		}
		client, accepted, registered := p.apply(ctx, a, cmp.Or(p.redirect, unknownRedirect))
		facts := record.ClientLogin{Clients: kind.Clients, Older: kind.Older, Registration: *registered}
		if request.clientID = client.ID; client.ID != "" {
			if accepted.redirects[0] == request.redirect {
				facts.Authorization = p.explore(ctx, request)
			}
			facts.Registration.Deleted = p.unregister(ctx, client)
		}
		p.Facts.Clients = append(p.Facts.Clients, facts)
	}
}
