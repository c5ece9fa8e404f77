package oauth

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/record"
)

// Resource is what a server tells a client without a token.
type Resource struct {
	url address.URL
	// name is the identifier for which a token is to be made. That is the one in the
	// server's own metadata where it covers the URL, as clients have it, and
	// otherwise the URL without any secret. So no server can get another's token.
	name      string
	denied    bool
	challenge demand
	metadata  gjson.Result
}

// FindResource asks the server without a credential, and reads its protected-resource document.
func FindResource(ctx context.Context, client *netguard.Client, planned address.URL) Resource {
	h := &mcp.HTTP{Client: client}
	// Unlike initialize, this request opens no session.
	reply := mcp.NewConversation(h, true).Request(ctx, mcp.Call{Method: "server/discover"})
	if reply.Status == http.StatusNotFound || reply.Status == http.StatusMethodNotAllowed {
		h.HandshakeTrial(record.TransportSSE)(ctx, "")
	}
	r, d := Resource{url: client.URL}, newDiscovery(client)
	if denial := h.Denial(); denial != nil {
		r.denied, r.challenge = true, readChallenge(denial.Header)
	}
	if reply.Status != 0 {
		r.metadata = d.findResource(ctx, new(record.Document), r.challenge.link, planned)
	}
	switch named := r.metadata.Get("resource").Str; {
	case covers(named, r.url):
		r.name = named
	case planned.Path != r.url.Path:
		r.name = d.origin()
	case planned.RawQuery != r.url.RawQuery:
		r.name = d.origin() + r.url.EscapedPath()
	default:
		r.name = r.url.String()
	}
	return r
}

// Protected reports whether the server asks for a token, now or for some later request.
func (r Resource) Protected() bool { return r.denied || r.metadata.Exists() }

// Omits reports whether the server names its issuers, and not this one.
func (r Resource) Omits(issuer string) bool {
	issuers := texts(r.metadata.Get("authorization_servers"))
	return len(issuers) > 0 && !slices.ContainsFunc(issuers, func(listed string) bool {
		return strings.EqualFold(strings.TrimSuffix(listed, "/"), strings.TrimSuffix(issuer, "/"))
	})
}

// covers reports whether a resource is the URL, or a folder above it.
func covers(resource string, u address.URL) bool {
	named, refusal := address.Parse(resource)
	return refusal == "" && named.Origin() == u.Origin() && (named.RawQuery == "" || named.RawQuery == u.RawQuery) &&
		strings.HasPrefix(u.Path+"/", strings.TrimSuffix(named.Path, "/")+"/")
}

// sameAudience reports whether two tokens are known to be meant for the same
// server. It can tell only for identical tokens, and for JWTs.
func sameAudience(a, b string) bool {
	others := audiences(b)
	return a == b || len(audiences(a)) > 0 && !slices.ContainsFunc(audiences(a), func(one string) bool { return !slices.Contains(others, one) })
}

func audiences(token string) []string { return texts(jwtPart(token, 1).Get("aud")) }
