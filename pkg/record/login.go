package record

// Login is how a person's sign-in went. It holds no token, code or address.
type Login struct {
	// SignedIn says that there was a token to send.
	SignedIn bool `json:"signedIn"`
	// Stopped is the step that failed. It is absent when none did.
	Stopped LoginStep `json:"stopped,omitempty"`
	// Stored says that the token came from an earlier sign-in, so that no step before the refresh was made.
	Stored bool `json:"stored,omitempty"`
	// Issuer holds the flaws that stopped the sign-in at discovery, and otherwise what the issuer offers.
	Issuer Document `json:"issuer"`
	// OffersOffline says that the issuer lists the scope offline_access, and it was not asked for.
	OffersOffline bool `json:"offersOffline,omitempty"`

	// Registration is absent when the client id was given.
	Registration  *Registration         `json:"registration,omitempty"`
	Authorization *AuthorizationRequest `json:"authorization,omitempty"`
	// OtherPort is the same request from another loopback port than the registered one.
	OtherPort *AuthorizationRequest `json:"otherPort,omitempty"`
	Callback  *Callback             `json:"callback,omitempty"`
	Token     *TokenRequest         `json:"token,omitempty"`
	// StepUp is set when a request got insufficient_scope.
	StepUp StepUp `json:"stepUp,omitempty"`

	// Refresh is the latest refresh, and Refreshed the server's answer to its token.
	Refresh   *TokenRequest `json:"refresh,omitempty"`
	Refreshed *Exchange     `json:"refreshed,omitempty"`
	// OldToken is the server's answer to a token that has expired, or else has been replaced.
	OldToken        *Exchange `json:"oldToken,omitempty"`
	OldTokenExpired bool      `json:"oldTokenExpired,omitempty"`

	// The members from here on are tried at the full level.

	WrongVerifier *TokenRequest         `json:"wrongVerifier,omitempty"`
	ReusedCode    *TokenRequest         `json:"reusedCode,omitempty"`
	Unregistered  *AuthorizationRequest `json:"unregistered,omitempty"`
	Clients       []ClientLogin         `json:"clients,omitempty"`
}

// LoginStep is one step of a person's sign-in.
type LoginStep string

// The steps, in their order. StepRefresh stops a sign-in whose stored token has expired and cannot be renewed.
const (
	StepDiscovery     LoginStep = "discovery"
	StepRegistration  LoginStep = "registration"
	StepAuthorization LoginStep = "authorization"
	StepCallback      LoginStep = "callback"
	StepToken         LoginStep = "token"
	StepRefresh       LoginStep = "refresh"
)

// Registration is one dynamic client registration.
type Registration struct {
	Exchange
	// Registered says that the reply held a client id.
	Registered bool       `json:"registered"`
	Error      OAuthError `json:"error,omitempty"`
	// Cause is what the refusal was about.
	Cause OAuthCause `json:"cause,omitempty"`
	// Flaws are the reply's members for which the TypeScript SDK refuses it.
	Flaws []Flaw `json:"flaws,omitempty"`
	// Deleted says that the registration was removed again.
	Deleted bool `json:"deleted,omitempty"`
}

// AuthorizationRequest is what the authorization endpoint answers, before anyone has signed in.
type AuthorizationRequest struct {
	Exchange
	// Accepted is absent when the answer was meant for robots, or never came.
	Accepted *bool `json:"accepted,omitempty"`
	// SentBack says that the answer was a redirect to the request's redirect address.
	SentBack bool       `json:"sentBack,omitempty"`
	Error    OAuthError `json:"error,omitempty"`
	Cause    OAuthCause `json:"cause,omitempty"`
}

// Refused reports whether the endpoint is known to turn the request down.
func (r *AuthorizationRequest) Refused() bool { return r != nil && r.Accepted != nil && !*r.Accepted }

// Callback is how the browser came back.
type Callback struct {
	Outcome CallbackOutcome `json:"outcome"`
	Error   OAuthError      `json:"error,omitempty"`
}

// CallbackOutcome is one of a closed set.
type CallbackOutcome string

// The outcomes. Only after CallbackCode is the code used.
const (
	CallbackCode        CallbackOutcome = "code"
	CallbackError       CallbackOutcome = "error"
	CallbackNoState     CallbackOutcome = "state_missing"
	CallbackWrongState  CallbackOutcome = "state_wrong"
	CallbackNoIssuer    CallbackOutcome = "iss_missing"
	CallbackWrongIssuer CallbackOutcome = "iss_wrong"
	CallbackTimeout     CallbackOutcome = "timeout"
	CallbackSkipped     CallbackOutcome = "skipped"
	CallbackNoPort      CallbackOutcome = "port_unavailable"
)

// StepUp is what followed a 403 with insufficient_scope.
type StepUp string

// The challenge named a new scope and it was asked for, or could not be without a browser; or it named none.
const (
	StepUpAsked      StepUp = "asked"
	StepUpNotAllowed StepUp = "not_allowed"
	StepUpNoScope    StepUp = "no_scope"
	StepUpSameScope  StepUp = "same_scope"
)

// ClientLogin is the start of a sign-in, made as some clients make it.
type ClientLogin struct {
	Clients []ClientName `json:"clients"`
	// Older says that only their older versions do it this way.
	Older        bool         `json:"older,omitempty"`
	Registration Registration `json:"registration"`
	// Authorization is absent when the registration was refused.
	Authorization *AuthorizationRequest `json:"authorization,omitempty"`
}

// OAuthCause is the part of a request, or of a token, that a refusal was about.
// It is found by changing one part at a time, or else from the error's code or words.
type OAuthCause string

// The causes.
const (
	CausePublicClient OAuthCause = "public_client"
	CauseRedirect     OAuthCause = "redirect_uri"
	CauseLoopbackIP   OAuthCause = "loopback_ip"
	CauseRefreshGrant OAuthCause = "refresh_grant"
	CauseScope        OAuthCause = "scope"
	CauseNoScope      OAuthCause = "scope_missing"
	CauseResource     OAuthCause = "resource"
	CauseEncoding     OAuthCause = "encoding"
	CauseAudience     OAuthCause = "audience"
	CauseIssuer       OAuthCause = "issuer"
	CauseExpired      OAuthCause = "expired"
)
