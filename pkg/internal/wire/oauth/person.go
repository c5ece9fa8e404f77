package oauth

import (
	"cmp"
	"context"
	"net/url"
	"time"

	"mcplumb/pkg/internal/steady"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/record"
)

// Person signs in to one server through a browser, or takes up a sign-in that the store holds.
type Person struct {
	*record.OAuthClient
	// Client is open on the server, without credentials. So the issuer meets the policy for an address that a server names.
	Client *netguard.Client
	// Browser is nil without the consent to sign in anew.
	Browser *Browser
	Store   *Store
	// ReadSecret gives the planned client's secret, if the operator lets it go to the origin.
	ReadSecret func(origin string) (string, *record.Refusal)
	// Conceal hears of each credential before it is sent, and when it arrives.
	Conceal func(credential string)
	// Say tells the person something about this server.
	Say func(format string, args ...any)
	// ShowError is given the words of an error that came in a redirect.
	ShowError func(what, text string)
	// Thorough adds the requests that are wrong on purpose.
	Thorough bool
	Facts    record.Login

	provider
	// plannedSecret is what ReadSecret gave.
	plannedSecret string
	// redirect is set once this run has a client that a browser can come back to.
	redirect string
	client   registration
	scope    string
	// first is the token that the run began with.
	first token
	// waited is the time spent on the browser.
	waited time.Duration
	keeper
}

// SignIn gets the token. Without one, either the refusal or p.Facts says why.
func (p *Person) SignIn(ctx context.Context, resource Resource) (netguard.Bearer, *record.Refusal) {
	defer steady.Pause(ctx)()
	if !p.locate(ctx, resource) {
		p.Facts.Stopped = record.StepDiscovery
		return nil, nil
	}
	if p.Secret != "" {
		var refusal *record.Refusal
		if p.plannedSecret, refusal = p.ReadSecret(p.tokenURL.Origin()); refusal != nil {
			return nil, refusal
		}
	}
	p.renew, p.widen, p.shared = p.renewToken, p.stepUp, p.storedToken
	switch {
	case p.resume():
	case p.Browser == nil:
		return nil, &record.Refusal{Reason: record.RefusedLogin}
	default:
		release := p.takeTurn()
		// Another entry for the same server may have had its turn first.
		if !p.resume() {
			p.current = p.authorize(ctx)
		}
		release()
	}
	p.first = p.current
	if p.Token(ctx); p.current.Access == "" || p.exhausted && p.current.expired() {
		p.Facts.Stopped = cmp.Or(p.Facts.Stopped, record.StepRefresh)
		return nil, nil
	}
	p.Facts.SignedIn = true
	return &p.keeper, nil
}

// takeTurn waits until the browser is free, and keeps it until release.
func (p *Person) takeTurn() (release func()) {
	began := time.Now()
	p.Browser.turn.Lock()
	return func() {
		p.waited += time.Since(began)
		p.Browser.turn.Unlock()
	}
}

// Waited is the time that went into signing in, which says nothing of the server. A nil Person has none.
func (p *Person) Waited() time.Duration {
	if p == nil {
		return 0
	}
	return p.waited
}

// resume takes up the stored sign-in, if that is for the planned client and scope.
func (p *Person) resume() bool {
	p.Facts.Stored = p.take(p.storedToken())
	p.worked = p.Facts.Stored
	return p.Facts.Stored
}

func (p *Person) suits(stored session) bool {
	return (p.ClientID == "" || p.ClientID == stored.ID) && hasScopes(stored.Scope, p.Scope)
}

func (p *Person) adopt(stored session) {
	if stored.ID != p.client.ID {
		p.redirect = ""
	}
	p.client, p.scope = stored.registration, stored.Scope
	for _, credential := range []string{stored.Access, stored.Refresh, stored.Secret} {
		p.Conceal(credential)
	}
}

// authorize is a whole sign-in, during the browser's turn. It notes the step that fails.
func (p *Person) authorize(ctx context.Context) token {
	first := p.redirect == ""
	if first && !p.introduce(ctx) {
		return token{}
	}
	var t token
	if p.checkEndpoint(ctx, first) && (!first || !p.Thorough || p.tryWrongCodes(ctx)) {
		if code := p.getCode(ctx, ""); code.value != "" {
			t = p.redeem(ctx, code)
		}
	}
	if t.Access != "" {
		p.Store.update(p.key, func(session) session { return session{p.key, p.client, p.scope, t} })
	} else if first && p.Facts.Registration != nil {
		p.Facts.Registration.Deleted = p.unregister(ctx, p.client)
	}
	return t
}

// introduce makes the client known to the issuer, unless the plan names one that is.
func (p *Person) introduce(ctx context.Context) bool {
	redirect, listening := p.Browser.listen(p.Redirect)
	if !listening {
		p.Facts.Stopped, p.Facts.Callback = record.StepCallback, &record.Callback{Outcome: record.CallbackNoPort}
		return false
	}
	if p.ClientID != "" {
		p.client, p.redirect = registration{ID: p.ClientID, Method: record.AuthNone}, redirect
		if p.plannedSecret != "" {
			p.client.Method = secretMethod(p.offers.AuthMethods)
		}
		return true
	}
	var client registration
	var accepted applicant
	if p.offers.Registration {
		own := applicant{name: "mcplumb", redirects: []string{redirect}, native: true, scope: p.scope}
		client, accepted, p.Facts.Registration = p.apply(ctx, own, unknownRedirect)
	}
	if client.ID != "" && accepted.redirects[0] != unknownRedirect {
		p.client, p.redirect, p.scope = client, accepted.redirects[0], cmp.Or(p.scope, accepted.scope)
		return true
	}
	if p.Facts.Stopped = record.StepRegistration; client.ID != "" {
		p.Facts.Registration.Deleted = p.unregister(ctx, client)
	}
	return false
}

func (p *Person) tokenEndpoint() tokenEndpoint {
	return tokenEndpoint{
		client: p.Client, url: p.tokenURL, issuer: p.identifier, conceal: p.Conceal,
		id: p.client.ID, secret: cmp.Or(p.client.Secret, p.plannedSecret), method: p.client.Method,
	}
}

// withResource adds the parameter, except in the layout of 2025-03-26, where clients send none.
func (p *Person) withResource(params url.Values) url.Values {
	if p.resource != "" {
		params.Set("resource", p.resource)
	}
	return params
}

// stepUp signs in again, with the scope that a 403 asks for.
func (p *Person) stepUp(ctx context.Context, scope string) token {
	switch {
	case scope == "":
		p.Facts.StepUp = record.StepUpNoScope
	case hasScopes(p.scope, scope):
		p.Facts.StepUp = record.StepUpSameScope
	case p.Browser == nil:
		p.Facts.StepUp = record.StepUpNotAllowed
	default:
		defer p.takeTurn()()
		before := p.scope
		p.Facts.StepUp, p.scope = record.StepUpAsked, addScopes(before, scope)
		t := p.authorize(ctx)
		if t.Access == "" {
			p.scope = before
		}
		return t
	}
	return token{}
}
