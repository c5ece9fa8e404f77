package oauth

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/record"
)

// Resource gives the identifier for which a server's token is to be made. That is
// the one in the server's own metadata where it covers the URL, as clients have
// it, and otherwise the URL without any secret. So no server can get another's
// token. unlisted says that the metadata names issuers, and not the given one.
func Resource(ctx context.Context, client *netguard.Client, planned address.URL, issuer string) (resource string, unlisted bool) {
	// Unlike initialize, this request opens no session.
	denial := mcp.NewConversation(&mcp.HTTP{Client: client}, true).Request(ctx, mcp.Call{Method: "server/discover"})
	d := newDiscovery(client)
	var metadata gjson.Result
	if denial.Status != 0 {
		_, link := readChallenge(denial.Header)
		metadata = d.findResource(ctx, new(record.Document), link, planned)
	}
	issuers := metadata.Get("authorization_servers").Array()
	unlisted = len(issuers) > 0 && !slices.ContainsFunc(issuers, func(listed gjson.Result) bool {
		return strings.EqualFold(strings.TrimSuffix(listed.Str, "/"), strings.TrimSuffix(issuer, "/"))
	})
	asked := client.URL
	switch named := metadata.Get("resource").Str; {
	case covers(named, asked):
		return named, unlisted
	case planned.Path != asked.Path:
		return d.origin(), unlisted
	case planned.RawQuery != asked.RawQuery:
		return d.origin() + asked.EscapedPath(), unlisted
	}
	return asked.String(), unlisted
}

// covers reports whether a resource is the URL, or a folder above it.
func covers(resource string, u address.URL) bool {
	named, refusal := address.Parse(resource)
	return refusal == "" && named.Origin() == u.Origin() && (named.RawQuery == "" || named.RawQuery == u.RawQuery) &&
		strings.HasPrefix(u.Path+"/", strings.TrimSuffix(named.Path, "/")+"/")
}

// SameAudience reports whether two tokens are known to be meant for the same
// server. It can tell only for identical tokens, and for JWTs.
func SameAudience(a, b string) bool {
	shared := func(audience gjson.Result) bool {
		return slices.ContainsFunc(jwtPart(b, 1).Get("aud").Array(), func(other gjson.Result) bool { return other.Str == audience.Str })
	}
	audiences := jwtPart(a, 1).Get("aud").Array()
	return a == b || len(audiences) > 0 && !slices.ContainsFunc(audiences, func(audience gjson.Result) bool { return !shared(audience) })
}
