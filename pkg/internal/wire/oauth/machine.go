package oauth

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/record"
)

// Machine is a client that was registered beforehand, at the one issuer that the plan names.
type Machine struct {
	*record.OAuthClient
	// Client is open on the issuer.
	Client *netguard.Client
	// One of SecretValue and SigningKey is set.
	SecretValue string
	SigningKey  *Key
	// Trusts reports whether the operator lets the secret go to an origin.
	Trusts func(origin string) bool
	// Conceal hears of each credential before it is sent, and of each token when it arrives.
	Conceal func(credential string)

	// What the issuer's metadata says.
	identifier string
	endpoint   address.URL
	methods    []record.AuthMethod
	algorithms []string

	// How this issuer wants to be asked, as far as its refusals have shown.
	method                                     record.AuthMethod
	scope                                      string
	assertsToEndpoint, audience, omitsResource bool

	resource Resource
	keeper
}

// FindEndpoint reads the issuer's metadata, and reports whether a token may be asked for.
// Only what stops a machine counts as a flaw here; Discover judges the rest.
func (m *Machine) FindEndpoint(ctx context.Context) (facts record.Document, found bool) {
	d := newDiscovery(m.Client)
	value := d.find(ctx, &facts, "issuer", issuerCandidates(m.Issuer))
	if !value.Exists() {
		return facts, false
	}
	doc := document{value, d, &facts}
	facts.Flaws, facts.Offers = nil, doc.offers()
	m.identifier, m.methods, m.algorithms = doc.identifier(m.Issuer), facts.Offers.AuthMethods, texts(value.Get(authAlgs))
	if doc.require("token_endpoint", aString) {
		endpoint := value.Get("token_endpoint").Str
		m.endpoint, _ = address.Parse(endpoint) // urlFlaw says what is wrong with it
		kind := d.urlFlaw(endpoint)
		if kind == "" && !m.Trusts(m.endpoint.Origin()) {
			kind = record.FlawOtherOrigin
		}
		if kind == "" && !m.Client.Permits(ctx, m.endpoint) {
			kind = record.FlawForbidden
		}
		doc.flaw("token_endpoint", kind)
	}
	return facts, len(facts.Flaws) == 0
}

// SignIn asks for the server's token, after FindEndpoint. The bearer is nil when the facts say why there is none.
// It goes on noting renewals in the facts.
func (m *Machine) SignIn(ctx context.Context, resource Resource, facts *record.SignIn) netguard.Bearer {
	m.resource, m.scope, m.method = resource, cmp.Or(m.Scope, resource.challenge.scope), secretMethod(m.methods)
	if m.SigningKey != nil {
		m.method = record.AuthPrivateKey
	}
	m.current, facts.Token = m.request(ctx, resource.name)
	for !facts.Token.Issued && m.adapt(facts.Token) {
		m.current, facts.Token = m.request(ctx, resource.name)
	}
	if !facts.Token.Issued {
		return nil
	}
	m.renew = func(ctx context.Context) (t token) {
		t, facts.Renewal = m.request(ctx, resource.name)
		return t
	}
	m.widen = func(ctx context.Context, scope string) (t token) {
		if before := m.scope; m.Scope == "" && !m.omitsResource && !hasScopes(before, scope) {
			m.scope = addScopes(before, scope)
			if t = m.renew(ctx); t.Access == "" {
				m.scope = before
			}
		}
		return t
	}
	return &m.keeper
}

// secretMethod is how a secret is sent to an issuer that lists these methods.
func secretMethod(listed []record.AuthMethod) record.AuthMethod {
	if slices.Contains(listed, record.AuthSecretPost) && !slices.Contains(listed, record.AuthSecretBasic) {
		return record.AuthSecretPost
	}
	return record.AuthSecretBasic
}

func refusesClient(facts *record.TokenRequest) bool {
	return facts.Error == record.OAuthInvalidClient || facts.Status == http.StatusUnauthorized
}

// adapt changes one thing that the refusal may be about, and each only once. It reports false when nothing is left.
func (m *Machine) adapt(refusal *record.TokenRequest) bool {
	aboutRequest := refusal.Error == record.OAuthInvalidRequest
	switch {
	// An issuer that takes both methods may still hold each client to the one that it was registered with.
	case refusesClient(refusal) && m.method == record.AuthSecretBasic && slices.Contains(m.methods, record.AuthSecretPost):
		m.method = record.AuthSecretPost
	case refusesClient(refusal) && m.method == record.AuthPrivateKey && !m.assertsToEndpoint: // Okta
		m.assertsToEndpoint = true
	case (aboutRequest || refusal.Error == record.OAuthInvalidTarget) && !m.omitsResource && m.scopeNamesServer(), // Entra ID
		aboutRequest && refusal.Cause == record.CauseResource && !m.omitsResource && m.scope == m.Scope:
		m.omitsResource = true
	case (aboutRequest || refusal.Error == record.OAuthAccessDenied) && !m.audience: // Auth0
		m.audience = true
	case refusal.Error == record.OAuthInvalidScope && m.scope != m.Scope: // the challenge's scope may be for people only
		m.scope = m.Scope
	default:
		return false
	}
	return true
}

// scopeNamesServer reports whether the scope stands in for the resource, as at Entra ID.
// A scope that the server chose must name the server itself, or it could get another's token.
func (m *Machine) scopeNamesServer() bool {
	named, found := strings.CutSuffix(m.scope, "/.default")
	return found && (m.scope == m.Scope || covers(named, m.resource.url))
}

func (m *Machine) request(ctx context.Context, resource string) (token, *record.TokenRequest) {
	params := url.Values{}
	if m.scope != "" {
		params.Set("scope", m.scope)
	}
	if !m.omitsResource {
		params.Set("resource", resource)
	}
	if m.audience {
		params.Set("audience", resource)
	}
	return tokenEndpoint{
		client: m.Client, url: m.endpoint, issuer: m.identifier, id: m.ClientID, secret: m.SecretValue, method: m.method,
		assertion: m.assertion, conceal: m.Conceal,
	}.request(ctx, params)
}

func (m *Machine) assertion() string {
	audience := m.identifier
	if m.assertsToEndpoint {
		audience = m.endpoint.String()
	}
	assertion, _ := m.SigningKey.assertion(m.ClientID, audience, m.algorithms) // ParseKey has signed with this key
	return assertion
}

// TryForeignToken has the issuer make a token for another server, and tries it on this one.
func (m *Machine) TryForeignToken(ctx context.Context, try func(context.Context, string) *record.Exchange) *record.ForeignToken {
	own, facts := m.Token(ctx), new(record.ForeignToken)
	var foreign token
	foreign, facts.Request = m.request(ctx, spec.ForeignResource)
	if !facts.Request.Issued {
		return facts
	}
	if facts.SameAudience = m.omitsResource || sameAudience(own, foreign.Access); facts.SameAudience {
		return facts
	}
	facts.Reply = try(ctx, foreign.Access)
	if facts.Reply.Admitted() && len(audiences(foreign.Access)) == 0 {
		// An issuer that gives the first token again has shown that the resource made the difference.
		again, _ := m.request(ctx, m.resource.name)
		facts.Opaque = again.Access != own
	}
	return facts
}
