package oauth

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"golang.org/x/net/http/httpguts"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/record"
)

// TokenPurpose marks the requests to a token endpoint.
const TokenPurpose = "token request"

const (
	// issuerPatience is the least time that an issuer gets. Giving up on a code or a refresh token can lose it.
	issuerPatience = 15 * time.Second
	// renewalMargin is how long before its end a token is renewed, unless that is over half its life.
	renewalMargin = 10 * time.Second

	formType = "application/x-www-form-urlencoded"
	jsonType = "application/json"
)

// token is what a token endpoint issued. Its zero value is no token.
type token struct {
	Access  string `json:"accessToken"`
	Refresh string `json:"refreshToken,omitempty"`
	// Both times are zero when the lifetime is not known.
	Expiry  time.Time `json:"expiry,omitzero"`
	RenewAt time.Time `json:"renewAt,omitzero"`
}

func (t token) due() bool { return !t.RenewAt.IsZero() && time.Now().After(t.RenewAt) }

// tokenEndpoint asks one issuer for tokens, as one client.
type tokenEndpoint struct {
	client *netguard.Client
	url    address.URL
	// issuer is the identifier that a token's iss should hold.
	issuer     string
	id, secret string
	method     record.AuthMethod
	// assertion is set for record.AuthPrivateKey.
	assertion func() string
	conceal   func(credential string)
	// asJSON sends JSON, as no client does, to see whether the endpoint wants that.
	asJSON bool
}

// request asks for a token with any grant. The token is zero unless the facts say Issued.
func (e tokenEndpoint) request(ctx context.Context, params url.Values) (token, *record.TokenRequest) {
	facts := &record.TokenRequest{Method: e.method}
	// Unlike the library's own refresh, this can send the resource parameter.
	config := clientcredentials.Config{ClientID: e.id, TokenURL: e.url.String(), EndpointParams: params, AuthStyle: oauth2.AuthStyleInParams}
	switch e.method {
	case record.AuthSecretBasic:
		config.ClientSecret, config.AuthStyle = e.secret, oauth2.AuthStyleInHeader
	case record.AuthSecretPost:
		config.ClientSecret = e.secret
	}
	issued, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, &http.Client{Transport: guardedEndpoint{e, facts}}))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		facts.Error, facts.Cause = knownError(refusal.ErrorCode), causeIn(refusal.ErrorDescription)
	}
	if err != nil || !httpguts.ValidHeaderFieldValue(issued.AccessToken) {
		return token{}, facts
	}
	e.conceal(issued.AccessToken)
	e.conceal(issued.RefreshToken)
	t := token{Access: issued.AccessToken, Refresh: issued.RefreshToken, Expiry: issued.Expiry}
	claims := jwtPart(t.Access, 1)
	if expires := claims.Get("exp").Int(); t.Expiry.IsZero() && expires > 0 {
		// Counted from iat, the lifetime does not depend on the issuer's clock.
		t.Expiry = time.Unix(expires+time.Now().Unix()-cmp.Or(claims.Get("iat").Int(), time.Now().Unix()), 0)
	}
	if !t.Expiry.IsZero() {
		lifetime := time.Until(t.Expiry)
		t.RenewAt, facts.Seconds = t.Expiry.Add(-min(lifetime/2, renewalMargin)), int(lifetime.Round(time.Second).Seconds())
	}
	facts.Issued, facts.Refreshable, facts.Cause = true, t.Refresh != "", e.oddClaim(claims, params.Get("resource"))
	return t, facts
}

// oddClaim names the claim for which a server would refuse a JWT.
func (e tokenEndpoint) oddClaim(claims gjson.Result, resource string) record.OAuthCause {
	switch issuer := claims.Get("iss").Str; {
	case !claims.IsObject():
	case resource != "" && !slices.Contains(texts(claims.Get("aud")), resource):
		return record.CauseAudience
	case issuer != "" && issuer != e.issuer:
		return record.CauseIssuer
	}
	return ""
}

// guardedEndpoint carries the library's request to the token endpoint through the address guard.
type guardedEndpoint struct {
	tokenEndpoint
	facts *record.TokenRequest
}

func (g guardedEndpoint) RoundTrip(request *http.Request) (*http.Response, error) {
	defer request.Body.Close()
	if err := request.ParseForm(); err != nil {
		return nil, err
	}
	g.conceal(request.Header.Get("Authorization"))
	header := request.Header.Clone()
	header.Set("Accept", jsonType)
	if g.asJSON {
		header.Set("Content-Type", jsonType)
	}
	encode := func() []byte { return g.encode(request.PostForm) }
	response, body := send(request.Context(), g.client, netguard.Request{
		Method: http.MethodPost, Purpose: TokenPurpose, URL: &g.url, Header: header, Body: encode(), Renew: encode, Follow: true,
	})
	if g.facts.Exchange = response.Exchange; response.Failure != "" {
		return nil, errors.New(string(response.Failure))
	}
	contentType := jsonType
	reply, _ := mcp.ParseJSON(body)
	if form, _ := url.ParseQuery(string(body)); !reply.IsObject() && (form.Has("access_token") || form.Has("error")) {
		contentType, g.facts.Flaws = formType, []record.Flaw{{Kind: record.FlawMediaType}}
	} else if reply.Get("access_token").Exists() {
		g.facts.Flaws = replyFlaws(reply, tokenMembers, "token_type", aString)
	}
	// The library refuses a fraction, which the TypeScript clients take.
	if seconds := reply.Get("expires_in"); strings.Contains(seconds.Raw, ".") && seconds.Float() > 0 {
		body, _ = sjson.SetBytes(body, "expires_in", math.Ceil(seconds.Float())) // the member was just found
		g.facts.Flaws = append(g.facts.Flaws, record.Flaw{Kind: record.FlawStrictType, Member: "expires_in"})
	}
	// Without a Location header the library cannot follow a redirect, which would carry the secret elsewhere.
	return &http.Response{
		StatusCode: response.Status, Body: io.NopCloser(bytes.NewReader(body)), Header: http.Header{"Content-Type": {contentType}},
	}, nil
}

// encode gives each attempt an assertion of its own, since an issuer takes each only once.
func (e tokenEndpoint) encode(form url.Values) []byte {
	if e.method == record.AuthPrivateKey {
		form.Set("client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer")
		form.Set("client_assertion", e.assertion())
		e.conceal(form.Get("client_assertion"))
	}
	if !e.asJSON {
		return []byte(form.Encode())
	}
	members := map[string]string{}
	for name := range form {
		members[name] = form.Get(name)
	}
	body, _ := json.Marshal(members) // strings always encode
	return body
}

// send makes one request to an issuer, without the server's headers, and reads the reply.
func send(ctx context.Context, client *netguard.Client, request netguard.Request) (response *netguard.Response, body []byte) {
	request.Anonymous, request.Limit, request.HeedsRetryAfter = true, maxDocumentBytes, true
	request.Patience, request.Costly = max(client.Timeout(), issuerPatience), true
	request.Read = func(response *netguard.Response) { body, _ = io.ReadAll(response) } // the response notes a failure
	response = client.Do(ctx, request)
	response.Close()
	return response, body
}

// texts gives a list of strings, or the one string that stands in its place.
func texts(value gjson.Result) (all []string) {
	for _, item := range value.Array() {
		all = append(all, item.Str)
	}
	return all
}
