package oauth

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/record"
)

// TokenPurpose marks the requests to a token endpoint.
const TokenPurpose = "token request"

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
	m.identifier, m.methods = m.Issuer, facts.Offers.AuthMethods
	for _, algorithm := range value.Get(authAlgs).Array() {
		m.algorithms = append(m.algorithms, algorithm.Str)
	}
	if doc.require("issuer", aString) {
		switch kind := mismatch(value.Get("issuer").Str, m.Issuer); kind {
		case record.FlawFinalSlash, record.FlawSpelling:
			m.identifier = value.Get("issuer").Str
		case record.FlawTenant:
		default:
			doc.flaw("issuer", kind)
		}
	}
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

// Token asks for a token for one resource, after FindEndpoint. The token is empty unless the facts say Issued.
func (m *Machine) Token(ctx context.Context, resource string) (token string, facts *record.TokenRequest) {
	if m.SigningKey != nil {
		return m.request(ctx, resource, record.AuthPrivateKey)
	}
	takesPost := slices.Contains(m.methods, record.AuthSecretPost)
	if slices.Contains(m.methods, record.AuthSecretBasic) || !takesPost {
		token, facts = m.request(ctx, resource, record.AuthSecretBasic)
		// An issuer that takes both may still hold each client to the one that it was registered with.
		if refused := facts.Error == record.OAuthInvalidClient || facts.Status == http.StatusUnauthorized; !refused || !takesPost {
			return token, facts
		}
	}
	return m.request(ctx, resource, record.AuthSecretPost)
}

func (m *Machine) request(ctx context.Context, resource string, method record.AuthMethod) (string, *record.TokenRequest) {
	facts := &record.TokenRequest{Method: method}
	config := clientcredentials.Config{
		ClientID: m.ClientID, ClientSecret: m.SecretValue, TokenURL: m.endpoint.String(), Scopes: strings.Fields(m.Scope),
		EndpointParams: url.Values{"resource": {resource}}, AuthStyle: oauth2.AuthStyleInParams,
	}
	switch method {
	case record.AuthSecretBasic:
		config.AuthStyle = oauth2.AuthStyleInHeader
	case record.AuthPrivateKey:
		assertion, err := m.SigningKey.assertion(m.ClientID, m.identifier, m.algorithms)
		if err != nil {
			return "", facts
		}
		m.Conceal(assertion)
		config.EndpointParams.Set("client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer")
		config.EndpointParams.Set("client_assertion", assertion)
	}
	token, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, &http.Client{Transport: guardedEndpoint{m, facts}}))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		facts.Error = knownError(refusal.ErrorCode)
	}
	if err != nil || token.Type() != "Bearer" || !httpguts.ValidHeaderFieldValue(token.AccessToken) {
		return "", facts
	}
	m.Conceal(token.AccessToken)
	facts.Issued = true
	return token.AccessToken, facts
}

// guardedEndpoint carries the library's request to the token endpoint through the address guard.
type guardedEndpoint struct {
	*Machine
	facts *record.TokenRequest
}

func (g guardedEndpoint) RoundTrip(request *http.Request) (*http.Response, error) {
	defer request.Body.Close()
	form, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, err
	}
	g.Conceal(request.Header.Get("Authorization"))
	header := request.Header.Clone()
	header.Set("Accept", "application/json")
	var body []byte
	response := g.Client.Do(request.Context(), netguard.Request{
		Method: http.MethodPost, Purpose: TokenPurpose, URL: &g.endpoint, Anonymous: true, Header: header, Body: form, Limit: maxDocumentBytes,
		Read: func(response *netguard.Response) { body, _ = io.ReadAll(response) }, // the response notes a failure
	})
	response.Close()
	if g.facts.Exchange = response.Exchange; response.Failure != "" {
		return nil, errors.New(string(response.Failure))
	}
	// Without a Location header the library cannot follow a redirect, which would carry the secret elsewhere.
	return &http.Response{
		StatusCode: response.Status, Body: io.NopCloser(bytes.NewReader(body)),
		Header: http.Header{"Content-Type": {"application/json"}},
	}, nil
}
