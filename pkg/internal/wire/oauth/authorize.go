package oauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/oauth2"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/record"
)

// authorization is one request for a code. Any of its strings may be empty but the first two.
type authorization struct {
	clientID, redirect, scope, resource string
}

// code is an authorization code, and the PKCE verifier that goes with it.
type code struct{ value, verifier string }

func (p *Person) authorization() authorization {
	return authorization{p.client.ID, p.redirect, p.scope, p.resource}
}

// page is the address at which the request is made, with a new state and verifier.
func (p *Person) page(a authorization) (u address.URL, state, verifier string) {
	state, verifier = rand.Text(), oauth2.GenerateVerifier()
	p.Conceal(verifier)
	options := []oauth2.AuthCodeOption{oauth2.S256ChallengeOption(verifier)}
	if a.resource != "" {
		options = append(options, oauth2.SetAuthURLParam("resource", a.resource))
	}
	if hasScopes(a.scope, offlineScope) { // OpenID Connect grants it only then
		options = append(options, oauth2.SetAuthURLParam("prompt", "consent"))
	}
	config := oauth2.Config{ClientID: a.clientID, RedirectURL: a.redirect, Scopes: strings.Fields(a.scope), Endpoint: oauth2.Endpoint{AuthURL: p.authorizeURL.String()}}
	u, _ = address.Parse(config.AuthCodeURL(state, options...)) // the endpoint has passed, and the rest is escaped
	return u, state, verifier
}

// checkEndpoint spares the person a page that cannot work.
func (p *Person) checkEndpoint(ctx context.Context, first bool) bool {
	a := p.authorization()
	if p.Facts.Authorization = p.explore(ctx, a); p.Facts.Authorization.Refused() {
		p.Facts.Stopped = record.StepAuthorization
		return false
	}
	if !first || p.Facts.Authorization.Accepted == nil {
		return true
	}
	if p.ClientID == "" {
		a.redirect = withOtherPort(p.redirect)
		p.Facts.OtherPort = p.ask(ctx, a)
	}
	if p.Thorough {
		a.redirect = unknownRedirect
		p.Facts.Unregistered = p.ask(ctx, a)
	}
	return true
}

func withOtherPort(redirect string) string {
	u, _ := address.Parse(redirect)
	port, _ := strconv.Atoi(u.PortNumber())
	u.Host = net.JoinHostPort(u.Hostname(), strconv.Itoa(port^1))
	return u.String()
}

// explore is ask, and then finds the parameter that a refusal is about.
func (p *Person) explore(ctx context.Context, a authorization) *record.AuthorizationRequest {
	facts := p.ask(ctx, a)
	accepted := func(changed authorization) bool {
		return changed != a && *cmp.Or(p.ask(ctx, changed).Accepted, new(false))
	}
	switch {
	case !facts.Refused() || facts.Status == 0:
	case facts.Error == record.OAuthInvalidTarget:
		facts.Cause = record.CauseResource
	case facts.Error == record.OAuthInvalidScope:
		facts.Cause = record.CauseScope
	case accepted(authorization{a.clientID, a.redirect, a.scope, ""}):
		facts.Cause = record.CauseResource
	case accepted(authorization{a.clientID, a.redirect, "", a.resource}):
		facts.Cause = record.CauseScope
	case facts.Error == record.OAuthInvalidRedirect:
		facts.Cause = record.CauseRedirect
	}
	if facts.Cause == record.CauseScope && a.scope == "" {
		facts.Cause = record.CauseNoScope
	}
	return facts
}

// ask makes the request without a browser. It reads where the answer leads, and goes there only
// when the same request is passed on within the origin.
func (p *Person) ask(ctx context.Context, a authorization) *record.AuthorizationRequest {
	u, state, _ := p.page(a)
	for hops := 0; ; hops++ {
		response, body := send(ctx, p.Client, netguard.Request{
			Method: http.MethodGet, Purpose: "authorization request", URL: &u, Header: http.Header{"Accept": {"text/html"}},
		})
		facts := &record.AuthorizationRequest{Exchange: response.Exchange}
		location, err := u.Parse(response.Header.Get("Location"))
		if response.Status/100 != 3 || err != nil {
			judgePage(facts, body)
			return facts
		}
		query := location.Query()
		p.Conceal(query.Get("code"))
		next, refusal := address.Parse(location.String())
		facts.SentBack = sameAddress(location, a.redirect)
		passedOn := refusal == "" && next.Origin() == u.Origin() && query.Get("state") == state && query.Has("code_challenge")
		if facts.SentBack || !passedOn || query.Has("error") || hops == 2 {
			// Some issuers keep the error to themselves, and lead to a page that shows it.
			toErrorPage := !facts.SentBack && strings.EqualFold(path.Base(location.Path), "error")
			facts.Accepted = new(!query.Has("error") && !toErrorPage)
			p.showRedirected("GET authorization request", query)
			facts.Error, facts.Cause = knownError(query.Get("error")), causeIn(query.Get("error_description"))
			return facts
		}
		u = next
	}
}

func (p *Person) showRedirected(what string, query url.Values) {
	if query.Has("error") {
		p.ShowError(what, query.Get("error")+": "+query.Get("error_description"))
	}
}

func judgePage(facts *record.AuthorizationRequest, body []byte) {
	if facts.Status != 0 {
		facts.Failure = "" // a login page may be of any size
	}
	if facts.Status >= http.StatusBadRequest {
		facts.Error, facts.Cause = errorIn(body)
	}
	// A firewall or a company login may turn away a program, and let a browser through.
	unclear := []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusProxyAuthRequired, http.StatusTooManyRequests}
	switch {
	case facts.Status == 0 && facts.Failure != record.FailureRefused && facts.Failure != record.FailureDNS:
	case slices.Contains(unclear, facts.Status) && facts.Error == "":
	default:
		facts.Accepted = new(facts.Exchange.Accepted())
	}
}

func sameAddress(location *url.URL, redirect string) bool {
	registered, err := url.Parse(redirect)
	return err == nil && location.Scheme == registered.Scheme && location.Host == registered.Host && location.Path == registered.Path
}

// getCode sends the person to the sign-in page. The remark says what this visit is for.
func (p *Person) getCode(ctx context.Context, remark string) code {
	page, state, verifier := p.page(p.authorization())
	query, outcome := p.Browser.visit(ctx, page, state, func(message string) { p.Say("%s", message) }, remark)
	p.Conceal(query.Get("code"))
	facts := &record.Callback{Outcome: outcome}
	switch {
	case outcome != record.CallbackCode:
	case query.Has("iss") && (len(query["iss"]) > 1 || query.Get("iss") != p.identifier):
		facts.Outcome = record.CallbackWrongIssuer
	case query.Has("error"):
		facts.Outcome, facts.Error = record.CallbackError, knownError(query.Get("error"))
		p.showRedirected("the callback", query)
	case !query.Has("iss") && p.sendsIssuer:
		facts.Outcome = record.CallbackNoIssuer
	}
	if p.Facts.Callback = facts; facts.Outcome != record.CallbackCode {
		p.Facts.Stopped = record.StepCallback
		return code{}
	}
	return code{query.Get("code"), verifier}
}

// exchange asks for the token that a code stands for.
func (p *Person) exchange(ctx context.Context, endpoint tokenEndpoint, c code) (token, *record.TokenRequest) {
	return endpoint.request(ctx, p.withResource(url.Values{
		"grant_type": {"authorization_code"}, "code": {c.value}, "code_verifier": {c.verifier}, "redirect_uri": {p.redirect},
	}))
}

// redeem is the exchange that must succeed.
func (p *Person) redeem(ctx context.Context, c code) token {
	t, facts := p.exchange(ctx, p.tokenEndpoint(), c)
	// An issuer that takes both methods may still hold a given client to the one that it was registered with.
	if refusesClient(facts) && p.ClientID != "" && p.client.Method == record.AuthSecretBasic && slices.Contains(p.offers.AuthMethods, record.AuthSecretPost) {
		p.client.Method = record.AuthSecretPost
		t, facts = p.exchange(ctx, p.tokenEndpoint(), c)
	}
	if p.Facts.Token = facts; facts.Issued {
		return t
	}
	p.Facts.Stopped = record.StepToken
	if facts.Status >= http.StatusBadRequest {
		endpoint := p.tokenEndpoint()
		endpoint.asJSON = true
		if _, again := p.exchange(ctx, endpoint, c); again.Issued || facts.Status == http.StatusUnsupportedMediaType {
			facts.Cause = record.CauseEncoding
		}
	}
	return t
}
