// Package oauth follows a 401 to the metadata that a client needs in order to
// sign in, and signs in as a [Person] or a [Machine]. The facts that it returns
// hold no token, and none of a document's values.
package oauth

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/record"
)

const (
	resourceSuffix = "/.well-known/oauth-protected-resource"
	oauthSuffix    = "/.well-known/oauth-authorization-server"
	openIDSuffix   = "/.well-known/openid-configuration"
)

// Discover starts from the reply that asked for credentials, and goes the way of
// the TypeScript SDK, which most clients embed. Where that would give up it looks
// further, so that a finding can say what stands in the way.
func Discover(ctx context.Context, client *netguard.Client, denial *mcp.Reply, planned address.URL) *record.Authorization {
	d := newDiscovery(client)
	challenge := readChallenge(denial.Header)
	facts, link := &record.Authorization{Stranger: denial.Exchange, Challenge: challenge.Challenge}, challenge.link
	resource := d.findResource(ctx, &facts.Resource, link, planned)
	if !resource.Exists() {
		if len(facts.Resource.Flaws) > 0 {
			return facts
		}
		// Where the challenge names a document, its absence is the fault, unless the origin is truly an issuer.
		issuer := d.issuer(ctx, d.origin())
		otherIssuer := slices.ContainsFunc(issuer.Flaws, func(f record.Flaw) bool { return f.Member == "issuer" && f.Kind != record.FlawFinalSlash })
		if issuer.Found != "" && !(link.present && otherIssuer) {
			facts.Issuers, facts.OriginLayout = []record.Document{issuer}, true
		}
		return facts
	}
	issuers := d.checkResource(resource, &facts.Resource, link.url)
	facts.Issuers = make([]record.Document, min(len(issuers), spec.MaxIssuers))
	var searches []func()
	for i := range facts.Issuers {
		searches = append(searches, func() { facts.Issuers[i] = d.issuer(ctx, issuers[i]) })
	}
	if slices.ContainsFunc(facts.Resource.Flaws, record.Flaw.Discards) {
		searches = append(searches, func() { facts.Fallback = new(d.issuer(ctx, d.origin())) })
	}
	netguard.Concurrently(searches...)
	return facts
}

func (d discovery) origin() string { return d.client.URL.Scheme + "://" + d.client.URL.Host }

// findResource looks for the protected-resource document. Clients that are given its URL do not look elsewhere.
func (d *discovery) findResource(ctx context.Context, facts *record.Document, link metadataLink, planned address.URL) gjson.Result {
	candidates := d.wellKnownResources(planned)
	switch {
	case link.overlooked:
		candidates = append(candidates, candidate{record.PlaceChallenge, link.url, record.FlawNotFirst})
	case link.present:
		candidates = []candidate{{record.PlaceChallenge, link.url, ""}}
	}
	return d.find(ctx, facts, "resource_metadata", candidates)
}

// wellKnownResources leaves out a path or query that holds a secret, and so differs from the planned URL's.
func (d discovery) wellKnownResources(planned address.URL) []candidate {
	base := d.origin() + resourceSuffix
	root := candidate{record.PlaceRoot, base, ""}
	path, query := d.client.URL.EscapedPath(), ""
	if planned.RawQuery != "" && planned.RawQuery == d.client.URL.RawQuery {
		query = "?" + planned.RawQuery
	}
	trimmed := strings.TrimSuffix(path, "/")
	if trimmed == "" || planned.Path != d.client.URL.Path {
		return []candidate{root}
	}
	candidates := []candidate{{record.PlaceWellKnown, base + trimmed + query, ""}, root}
	if path != trimmed {
		candidates = append(candidates, candidate{record.PlaceWellKnown, base + path + query, record.FlawMisplaced})
	}
	if query != "" {
		candidates = append(candidates, candidate{record.PlaceWellKnown, base + trimmed, record.FlawMisplaced})
	}
	return candidates
}

func issuerCandidates(issuer string) []candidate {
	u, refusal := address.Parse(issuer)
	if refusal != "" {
		return []candidate{{record.PlaceOAuth, issuer, ""}} // find says what is wrong with it
	}
	origin, path := u.Scheme+"://"+u.Host, strings.TrimSuffix(u.EscapedPath(), "/")
	candidates := []candidate{{record.PlaceOAuth, origin + oauthSuffix + path, ""}, {record.PlaceOpenID, origin + openIDSuffix + path, ""}}
	if path != "" {
		candidates = append(candidates, candidate{record.PlaceOpenIDSuffix, origin + path + openIDSuffix, ""})
	}
	return candidates
}

func (d discovery) issuer(ctx context.Context, issuer string) (facts record.Document) {
	if !strings.Contains(issuer, "#") && strings.Contains(issuer, "?") {
		facts.Flaws = []record.Flaw{{Member: "authorization_servers", Kind: record.FlawQuery}}
	} else if metadata := d.find(ctx, &facts, "authorization_servers", issuerCandidates(issuer)); metadata.Exists() {
		d.checkIssuer(metadata, &facts, issuer)
	}
	return facts
}
