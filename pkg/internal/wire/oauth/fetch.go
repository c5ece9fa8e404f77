package oauth

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/record"
)

const (
	maxDocumentBytes = 128 << 10
	maxRedirects     = 5

	// MetadataPurpose marks the requests for a document, several of which miss on a healthy server.
	MetadataPurpose = "OAuth metadata"
)

// discovery is one search. The requests that follow one another share one timeout.
type discovery struct {
	client *netguard.Client
	left   time.Duration
}

func newDiscovery(client *netguard.Client) discovery { return discovery{client, client.Timeout()} }

// candidate is a URL that may hold a document.
type candidate struct {
	place record.Place
	url   string
	// flaw is set where the TypeScript SDK does not look.
	flaw record.FlawKind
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
		value, exchange := d.follow(ctx, u)
		shadowed := slices.ContainsFunc(facts.Tried, endsSearch)
		facts.Tried = append(facts.Tried, exchange)
		if value.Exists() {
			facts.Found = c.place
			doc := document{value, *d, facts}
			doc.flaw("", c.flaw)
			if shadowed && c.flaw == "" {
				doc.flaw("", record.FlawShadowed)
			}
			if exchange.Media != record.MediaJSON {
				doc.flaw("", record.FlawMediaType)
			}
			return value
		}
		if d.left <= 0 || exchange.Status == 0 && exchange.Failure != record.FailureReset {
			break
		}
	}
	return gjson.Result{}
}

// endsSearch reports whether clients try no further URL after a reply that is not the document.
func endsSearch(e record.Exchange) bool {
	return e.Accepted() && e.Failure == "" || e.Status >= http.StatusInternalServerError
}

// follow follows redirects within the origin, as clients do.
func (d *discovery) follow(ctx context.Context, u address.URL) (gjson.Result, record.Exchange) {
	visited := []string{u.String()}
	for {
		value, response := d.fetch(ctx, u)
		location, err := u.Parse(response.Header.Get("Location"))
		if response.Status/100 != 3 || err != nil {
			return value, response.Exchange
		}
		location.Fragment = ""
		next, refusal := address.Parse(location.String())
		if refusal != "" || next.Origin() != u.Origin() {
			response.Sign = record.SignRedirectOrigin
			return value, response.Exchange
		}
		if len(visited) > maxRedirects || slices.Contains(visited, next.String()) {
			return value, response.Exchange
		}
		u, visited = next, append(visited, next.String())
	}
}

func (d *discovery) fetch(ctx context.Context, u address.URL) (gjson.Result, *netguard.Response) {
	var body []byte
	response := d.client.Do(ctx, netguard.Request{
		Method: http.MethodGet, Purpose: MetadataPurpose, URL: &u, Anonymous: true, Limit: maxDocumentBytes,
		Header: http.Header{"Accept": {"application/json"}}, Patience: max(d.left, time.Millisecond),
		Read: func(response *netguard.Response) {
			if body = nil; response.Accepted() {
				body, _ = io.ReadAll(response) // the response notes a failure
			}
		},
	})
	response.Close()
	d.left -= record.Duration(response.Millis)
	if bytes.HasPrefix(bytes.TrimSpace(body), []byte("<")) {
		response.Media = record.MediaHTML
	}
	// A catch-all route answers with JSON too, but with none of these.
	members := []string{"resource", "authorization_servers", "issuer", "authorization_endpoint", "token_endpoint"}
	value, _ := mcp.ParseJSON(body)
	if response.Failure != "" || !value.IsObject() || !slices.ContainsFunc(members, func(name string) bool { return value.Get(name).Exists() }) {
		return gjson.Result{}, response
	}
	return value, response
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
