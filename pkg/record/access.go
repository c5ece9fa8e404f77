package record

// OAuthClient is how a server's token is got: by a person in a browser, or else by a machine with client credentials.
type OAuthClient struct {
	// Login says that a person signs in. Every other member is then optional.
	Login    bool   `json:"login,omitempty"`
	Issuer   string `json:"issuer,omitempty"`
	ClientID string `json:"clientId,omitempty"`
	// A machine has one of Secret and Key. It is a ${NAME} reference, never the value.
	Secret string `json:"secret,omitempty"`
	Key    string `json:"key,omitempty"`
	// Scope holds the scopes, separated by spaces.
	Scope string `json:"scope,omitempty"`
	// Redirect is the loopback address to which the browser comes back.
	Redirect string `json:"redirect,omitempty"`
}

// Fields lists every member, for the plan's digest.
func (c *OAuthClient) Fields() []string {
	fields := []string{c.Issuer, c.ClientID, c.Secret, c.Key, c.Scope}
	if c.Login {
		return append(fields, "login", c.Redirect)
	}
	return fields
}

// SignIn is how the request for an access token went. It never holds the token.
type SignIn struct {
	// Refusal is set when the issuer may not be contacted.
	Refusal *Refusal `json:"refusal,omitempty"`
	// Issuer is the search for the planned issuer's metadata. Its flaws are those that stopped the sign-in.
	Issuer Document `json:"issuer"`
	// Unlisted says that the server lists authorization servers, and not the planned one.
	Unlisted bool `json:"unlisted,omitempty"`
	// Token is absent when no token was asked for.
	Token *TokenRequest `json:"token,omitempty"`
	// Renewal is the latest request for a token in place of one that expired, or had too little scope.
	Renewal *TokenRequest `json:"renewal,omitempty"`
}

// TokenRequest is one request to a token endpoint.
type TokenRequest struct {
	Exchange
	Method AuthMethod `json:"method"`
	// Issued says that the reply held a bearer token.
	Issued bool       `json:"issued"`
	Error  OAuthError `json:"error,omitempty"`
	// Cause is what a refusal was about. For a JWT that was issued, it is the claim that is not the one asked for.
	Cause OAuthCause `json:"cause,omitempty"`
	// Flaws are what makes the TypeScript SDK refuse the reply.
	Flaws []Flaw `json:"flaws,omitempty"`
	// Seconds is the token's lifetime, where it is known.
	Seconds int `json:"seconds,omitempty"`
	// Refreshable says that a refresh token came with it.
	Refreshable bool `json:"refreshable,omitempty"`
}

// AuthMethod is how a client proves who it is at a token endpoint.
type AuthMethod string

// The methods, by their registered names. A public client uses AuthNone.
const (
	AuthNone        AuthMethod = "none"
	AuthSecretBasic AuthMethod = "client_secret_basic"
	AuthSecretPost  AuthMethod = "client_secret_post"
	AuthPrivateKey  AuthMethod = "private_key_jwt"
)

// OAuthError is an error code of RFC 6749, 6750, 7591 or 8707. Any other code is left out.
type OAuthError string

// The errors of an authorization server, and then of a server that refuses a token.
const (
	OAuthInvalidRequest      OAuthError = "invalid_request"
	OAuthInvalidClient       OAuthError = "invalid_client"
	OAuthInvalidGrant        OAuthError = "invalid_grant"
	OAuthUnauthorizedClient  OAuthError = "unauthorized_client"
	OAuthUnsupportedGrant    OAuthError = "unsupported_grant_type"
	OAuthInvalidScope        OAuthError = "invalid_scope"
	OAuthInvalidTarget       OAuthError = "invalid_target"
	OAuthAccessDenied        OAuthError = "access_denied"
	OAuthUnsupportedResponse OAuthError = "unsupported_response_type"
	OAuthServerError         OAuthError = "server_error"
	OAuthUnavailable         OAuthError = "temporarily_unavailable"
	OAuthInvalidRedirect     OAuthError = "invalid_redirect_uri"
	OAuthInvalidMetadata     OAuthError = "invalid_client_metadata"
	OAuthInvalidToken        OAuthError = "invalid_token"
	OAuthInsufficientScope   OAuthError = "insufficient_scope"
)

// ForeignToken is the trial of a token that the issuer made for another resource.
type ForeignToken struct {
	// Request is absent when the server refuses nothing, so that a token could prove nothing.
	Request *TokenRequest `json:"request,omitempty"`
	// SameAudience says that the issuer ignored the resource, and made the token for this server after all.
	SameAudience bool `json:"sameAudience,omitempty"`
	// Opaque says that nothing shows whether the issuer did make the token for the other resource.
	Opaque bool `json:"opaque,omitempty"`
	// Reply is the server's answer to the token. It is absent when the token was not sent.
	Reply *Exchange `json:"reply,omitempty"`
}

// Stranger is what a client without a credential got, beside the signed-in checks.
type Stranger struct {
	Handshake Exchange `json:"handshake"`
	// List is the first of the server's lists. It is absent when it was not asked for.
	List *Exchange `json:"list,omitempty"`
}

// Served reports whether the stranger got past the handshake, and was not refused the list.
func (s *Stranger) Served() bool {
	if s == nil {
		return false
	}
	return s.Handshake.Admitted() && !s.List.Unauthorized() && (s.List == nil || s.List.Status != 403)
}

// Admitted reports whether an opening request got a result, or the event stream of HTTP+SSE.
func (e *Exchange) Admitted() bool {
	return e.Answered() || e.Accepted() && e.Media == MediaSSE && e.Reply == "" && e.Failure == ""
}

// CertificateUse is what became of a server's request for a client certificate.
type CertificateUse string

// A server that never asked has neither.
const (
	CertificateAsked CertificateUse = "asked"
	CertificateSent  CertificateUse = "sent"
)
