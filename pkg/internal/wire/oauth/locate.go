package oauth

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/record"
)

// offlineScope asks an OpenID provider for a refresh token.
const offlineScope = "offline_access"

// provider is where a person signs in to one server, as the metadata has it.
type provider struct {
	key sessionKey
	// identifier is the issuer as it spells itself. resource is empty without a protected-resource document.
	identifier, resource                string
	authorizeURL, tokenURL, registerURL address.URL
	offers                              *record.Offers
	// sendsIssuer says that every callback must have iss.
	sendsIssuer bool
	// scopes are those that the issuer lists, and namedScope what the operator or the server says to ask for.
	scopes     []string
	namedScope string
}

// locate reads the issuer's metadata, and reports whether a sign-in can begin.
// Only what makes it impossible or unsafe counts as a flaw here; Discover judges the rest.
func (p *Person) locate(ctx context.Context, r Resource) bool {
	d, facts := newDiscovery(p.Client), &p.Facts.Issuer
	p.key = sessionKey{r.name, cmp.Or(p.Issuer, r.metadata.Get("authorization_servers.0").Str, d.origin())}
	if r.metadata.Exists() {
		p.resource = r.name
	}
	switch {
	case r.metadata.Exists() && r.name != r.metadata.Get("resource").Str:
		facts.Flaws = []record.Flaw{{Member: "resource", Kind: record.FlawOtherPath}}
		return false
	case p.Issuer != "" && r.Omits(p.Issuer):
		facts.Flaws = []record.Flaw{{Member: "authorization_servers", Kind: record.FlawLacksValue}}
		return false
	}
	value := d.find(ctx, facts, "authorization_servers", issuerCandidates(p.key.Issuer))
	if !value.Exists() {
		return false
	}
	doc := document{value, d, facts}
	facts.Flaws, facts.Offers = nil, doc.offers()
	p.offers, p.identifier, p.scopes = facts.Offers, doc.identifier(p.key.Issuer), texts(value.Get("scopes_supported"))
	p.sendsIssuer = value.Get("authorization_response_iss_parameter_supported").Bool()
	p.authorizeURL, p.tokenURL = doc.endpoint(ctx, "authorization_endpoint"), doc.endpoint(ctx, "token_endpoint")
	if p.offers.Registration {
		p.registerURL = doc.endpoint(ctx, "registration_endpoint")
	}
	if len(facts.Flaws) == 0 && !mayOpen(p.authorizeURL) {
		doc.flaw("authorization_endpoint", record.FlawPlainHTTP)
	}
	doc.flaw(pkceMethods, flawUnless(p.offers.S256 || !value.Get(pkceMethods).Exists(), record.FlawNoS256))
	doc.flaw(grantTypes, flawUnless(p.offers.AuthorizationCode, record.FlawNoCode))

	if p.scope = p.Scope; p.Scope == "" || p.Scope == offlineScope {
		p.scope = addScopes(cmp.Or(r.challenge.scope, strings.Join(texts(r.metadata.Get("scopes_supported")), " ")), p.Scope)
	}
	p.namedScope = p.scope
	p.Facts.OffersOffline = slices.Contains(p.scopes, offlineScope) && !hasScopes(p.scope, offlineScope)
	return len(facts.Flaws) == 0
}

// identifier is the document's issuer, which may differ from the expected one in spelling alone.
func (doc document) identifier(expected string) string {
	if !doc.require("issuer", aString) {
		return expected
	}
	switch kind := mismatch(doc.Get("issuer").Str, expected); kind {
	case record.FlawFinalSlash, record.FlawSpelling:
		return doc.Get("issuer").Str
	case record.FlawTenant:
	default:
		doc.flaw("issuer", kind)
	}
	return expected
}

// endpoint applies the address policy to a member.
func (doc document) endpoint(ctx context.Context, member string) (u address.URL) {
	if !doc.require(member, aString) {
		return u
	}
	u, _ = address.Parse(doc.Get(member).Str) // urlFlaw says what is wrong with it
	kind := doc.urlFlaw(doc.Get(member).Str)
	if kind == "" && !doc.client.Permits(ctx, u) {
		kind = record.FlawForbidden
	}
	doc.flaw(member, kind)
	return u
}
