// Package oauth follows a 401 to the metadata that a client needs in order to
// sign in. It only ever reads documents, and keeps none of their values.
package oauth

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/client/mcp"
	"mcplumb/pkg/internal/client/netguard"
	"mcplumb/pkg/record"
)

const (
	maxIssuers       = 4
	maxDocumentBytes = 128 << 10

	resourceSuffix = "/.well-known/oauth-protected-resource"
	oauthSuffix    = "/.well-known/oauth-authorization-server"
	openIDSuffix   = "/.well-known/openid-configuration"
)

// discovery is one search. The requests that follow one another share one timeout.
type discovery struct {
	client *netguard.Client
	left   time.Duration
}

type candidate struct {
	place record.Place
	url   string
}

// Discover starts from the reply that asked for credentials. A path or query that
// holds a secret, and so differs from the planned URL's, is left out of the well-known URLs.
func Discover(ctx context.Context, client *netguard.Client, denial *mcp.Reply, planned address.URL) *record.Authorization {
	d := discovery{client, client.Timeout()}
	facts := &record.Authorization{Stranger: denial.Exchange}
	var named string
	facts.Challenge, named = readChallenge(denial.Header)
	candidates := d.wellKnownResources(planned)
	if facts.Challenge.HasMetadata {
		// Clients that are given a URL do not look elsewhere.
		candidates = []candidate{{record.PlaceChallenge, named}}
	}
	resource := d.find(ctx, &facts.Resource, "resource_metadata", candidates)
	if !resource.Exists() {
		if origin := d.origin(); !facts.Challenge.HasMetadata {
			if issuer := d.issuer(ctx, origin, []candidate{{record.PlaceOAuth, origin + oauthSuffix}}); issuer.Found != "" {
				facts.Issuers, facts.OriginLayout = []record.Document{issuer}, true
			}
		}
		return facts
	}
	issuers := d.checkResource(resource, &facts.Resource, named)
	facts.Issuers = make([]record.Document, min(len(issuers), maxIssuers))
	var searches []func()
	for i := range facts.Issuers {
		searches = append(searches, func() { facts.Issuers[i] = d.issuer(ctx, issuers[i].Str, issuerCandidates(issuers[i].Str)) })
	}
	netguard.Concurrently(searches...)
	return facts
}

func (d discovery) origin() string { return d.client.URL.Scheme + "://" + d.client.URL.Host }

func (d discovery) wellKnownResources(planned address.URL) []candidate {
	var candidates []candidate
	path, query := d.client.URL.EscapedPath(), ""
	if planned.RawQuery != "" && planned.RawQuery == d.client.URL.RawQuery {
		query = "?" + planned.RawQuery
	}
	if trimmed := strings.TrimSuffix(path, "/"); trimmed != "" && planned.Path == d.client.URL.Path {
		for _, suffix := range slices.Compact([]string{path + query, trimmed + query, trimmed}) {
			candidates = append(candidates, candidate{record.PlaceWellKnown, d.origin() + resourceSuffix + suffix})
		}
	}
	return append(candidates, candidate{record.PlaceRoot, d.origin() + resourceSuffix})
}

func issuerCandidates(issuer string) []candidate {
	u, refusal := address.Parse(issuer)
	if refusal != "" || u.RawQuery != "" {
		return []candidate{{record.PlaceOAuth, issuer}} // find says what is wrong with it
	}
	origin, path := u.Scheme+"://"+u.Host, strings.TrimSuffix(u.EscapedPath(), "/")
	candidates := []candidate{{record.PlaceOAuth, origin + oauthSuffix + path}, {record.PlaceOpenID, origin + openIDSuffix + path}}
	if path != "" {
		candidates = append(candidates, candidate{record.PlaceOpenIDSuffix, origin + path + openIDSuffix})
	}
	return candidates
}

func (d discovery) issuer(ctx context.Context, issuer string, candidates []candidate) (facts record.Document) {
	if !strings.Contains(issuer, "#") && strings.Contains(issuer, "?") {
		facts.Flaws = []record.Flaw{{Member: "authorization_servers", Kind: record.FlawQuery}}
	} else if metadata := d.find(ctx, &facts, "authorization_servers", candidates); metadata.Exists() {
		d.checkIssuer(metadata, &facts, issuer)
	}
	return facts
}

// find returns the first candidate's document. A URL that may not be fetched
// is a flaw of the member that named it.
func (d *discovery) find(ctx context.Context, facts *record.Document, member string, candidates []candidate) gjson.Result {
	for _, c := range candidates {
		u, _ := address.Parse(c.url)
		kind := d.urlFlaw(c.url)
		if kind == "" && !d.client.Permits(ctx, u) {
			kind = record.FlawForbidden
		}
		if kind != "" {
			facts.Flaws = append(facts.Flaws, record.Flaw{Member: member, Kind: kind})
			break
		}
		document, exchange := d.fetch(ctx, u)
		facts.Tried = append(facts.Tried, exchange)
		if document.Exists() {
			facts.Found = c.place
			if exchange.Media != record.MediaJSON {
				facts.Flaws = append(facts.Flaws, record.Flaw{Kind: record.FlawMediaType})
			}
			return document
		}
		if d.left <= 0 || exchange.Status == 0 && exchange.Failure != record.FailureReset {
			break
		}
	}
	return gjson.Result{}
}

func (d *discovery) fetch(ctx context.Context, u address.URL) (gjson.Result, record.Exchange) {
	response := d.client.Do(ctx, netguard.Request{
		Method: http.MethodGet, Purpose: "OAuth metadata", URL: &u, Anonymous: true, Limit: maxDocumentBytes,
		Header: http.Header{"Accept": {"application/json"}}, Patience: max(d.left, time.Millisecond),
	})
	var document gjson.Result
	if response.Status == http.StatusOK {
		if body, err := io.ReadAll(response); err == nil {
			document, _ = mcp.ParseJSON(body)
			if strings.HasPrefix(strings.TrimSpace(string(body[:min(len(body), 64)])), "<") {
				response.Media = record.MediaHTML
			}
		}
	}
	response.Close()
	d.left -= record.Duration(response.Millis)
	// A catch-all route answers with JSON too, but with none of these.
	members := []string{"resource", "authorization_servers", "issuer", "authorization_endpoint", "token_endpoint"}
	if !document.IsObject() || !slices.ContainsFunc(members, func(name string) bool { return document.Get(name).Exists() }) {
		return gjson.Result{}, response.Exchange
	}
	return document, response.Exchange
}

// urlFlaw judges a URL that a document names, without DNS.
func (d discovery) urlFlaw(raw string) record.FlawKind {
	home := d.client.URL
	switch u, refusal := address.Parse(raw); {
	case refusal == record.RefusedURLFragment:
		return record.FlawFragment
	case refusal == record.RefusedURLLiteral:
		return record.FlawForbidden
	case refusal != "":
		return record.FlawNotURL
	case u.Origin() == home.Origin(), u.Loopback && home.Loopback:
		return ""
	case u.Loopback, u.Literal.IsValid() && !d.client.Permits(context.Background(), u):
		return record.FlawForbidden
	case u.Scheme == "http":
		return record.FlawPlainHTTP
	}
	return ""
}
