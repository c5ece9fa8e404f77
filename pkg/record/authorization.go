package record

// Authorization is what a client without a credential finds at a protected server.
type Authorization struct {
	// Stranger is the request without a credential that was refused.
	Stranger  Exchange  `json:"stranger"`
	Challenge Challenge `json:"challenge"`
	// Resource is the protected-resource document.
	Resource Document `json:"resource"`
	// Issuers holds the metadata of each authorization server that was tried.
	Issuers []Document `json:"issuers,omitempty"`
	// OriginLayout says that Issuers was found at the origin, as in 2025-03-26.
	OriginLayout bool `json:"originLayout,omitempty"`
	// MadeUpToken is a handshake with a token that nobody issued, at the full level.
	MadeUpToken *Exchange `json:"madeUpToken,omitempty"`
	// ForeignToken is tried at the full level, with client credentials.
	ForeignToken *ForeignToken `json:"foreignToken,omitempty"`
	// Fallback is the issuer's metadata at the server's own origin. Clients turn
	// to it when they discard Resource, and only then is it looked for.
	Fallback *Document `json:"fallback,omitempty"`
}

// Challenge describes the WWW-Authenticate header.
type Challenge struct {
	Present bool `json:"present"`
	// Renamed says that a gateway moved it to another header.
	Renamed     bool       `json:"renamed,omitempty"`
	Bearer      bool       `json:"bearer,omitempty"`
	HasMetadata bool       `json:"hasMetadata,omitempty"`
	Error       OAuthError `json:"error,omitempty"`
	// Flaws name the header's parameters, where they concern one.
	Flaws []Flaw `json:"flaws,omitempty"`
}

// Document is the search for one metadata document.
type Document struct {
	// Found is absent when no candidate URL held the document.
	Found Place `json:"found,omitempty"`
	// Tried has one exchange for each candidate that was fetched.
	Tried []Exchange `json:"tried,omitempty"`
	Flaws []Flaw     `json:"flaws,omitempty"`
	// Offers is set for an issuer's document that was found.
	Offers *Offers `json:"offers,omitempty"`
}

// Offers are the ways of signing in that an authorization server advertises.
type Offers struct {
	AuthorizationCode bool `json:"authorizationCode"`
	ClientCredentials bool `json:"clientCredentials"`
	// Registration is dynamic client registration.
	Registration bool `json:"registration"`
	// ClientIDDocuments says that an https URL serves as a client id.
	ClientIDDocuments bool `json:"clientIdDocuments"`
	// PublicClients says that AuthMethods has none.
	PublicClients bool `json:"publicClients"`
	S256          bool `json:"s256"`
	// AuthMethods lists those of the known methods that the token endpoint takes.
	AuthMethods []AuthMethod `json:"authMethods,omitempty"`
	// NamesIssuer says that responses carry iss, as in RFC 9207. It is absent from an older capture.
	NamesIssuer *bool `json:"namesIssuer,omitempty"`
}

// Place is the kind of URL at which a document was found.
type Place string

// The places.
const (
	PlaceChallenge    Place = "challenge"
	PlaceWellKnown    Place = "well_known"
	PlaceRoot         Place = "well_known_root"
	PlaceOAuth        Place = "rfc8414"
	PlaceOpenID       Place = "openid"
	PlaceOpenIDSuffix Place = "openid_appended"
)

// Flaw is a fault in one member of a document, without the member's value.
type Flaw struct {
	Member string   `json:"member,omitempty"`
	Kind   FlawKind `json:"kind"`
}

// Discards reports whether the TypeScript SDK does without a document for this
// flaw, although it has all that signing in needs.
func (f Flaw) Discards() bool {
	switch f.Kind {
	case FlawNull, FlawShadowed, FlawMisplaced, FlawNotFirst:
		return true
	case FlawWrongType, FlawNotURL:
		return f.Member != "resource" && f.Member != "authorization_servers" && f.Member != "resource_metadata"
	}
	return false
}

// FlawKind is one of a closed set.
type FlawKind string

// The kinds of flaw.
const (
	FlawMissing      FlawKind = "missing"
	FlawWrongType    FlawKind = "wrong_type"
	FlawNotURL       FlawKind = "not_url"
	FlawPlainHTTP    FlawKind = "plain_http"
	FlawForbidden    FlawKind = "forbidden_address"
	FlawFragment     FlawKind = "fragment"
	FlawQuery        FlawKind = "query"
	FlawOtherOrigin  FlawKind = "other_origin"
	FlawOtherPath    FlawKind = "other_path"
	FlawFinalSlash   FlawKind = "final_slash"
	FlawSpelling     FlawKind = "spelling"
	FlawPathPrefix   FlawKind = "path_prefix"
	FlawTenant       FlawKind = "tenant_template"
	FlawNoS256       FlawKind = "no_s256"
	FlawNoCode       FlawKind = "no_code_flow"
	FlawNoClients    FlawKind = "no_registration"
	FlawEmptyArray   FlawKind = "empty_array"
	FlawLacksValue   FlawKind = "lacks_value"
	FlawAlgNone      FlawKind = "alg_none"
	FlawNotSigned    FlawKind = "not_signed"
	FlawIncomplete   FlawKind = "incomplete"
	FlawMediaType    FlawKind = "media_type"
	FlawGrammar      FlawKind = "grammar"
	FlawRepeated     FlawKind = "repeated"
	FlawCharacters   FlawKind = "characters"
	FlawNoParameters FlawKind = "no_parameters"
	FlawStrictType   FlawKind = "wrong_type_strict"
	FlawNull         FlawKind = "null"
	FlawExtraSlash   FlawKind = "extra_slash"
	FlawNoPKCE       FlawKind = "no_pkce"
	FlawNoPublic     FlawKind = "no_public_clients"
	FlawOpenID       FlawKind = "openid_member"
	FlawMachineOnly  FlawKind = "machine_only"
	FlawShadowed     FlawKind = "shadowed"
	FlawMisplaced    FlawKind = "misplaced"
	FlawNotFirst     FlawKind = "bearer_not_first"
)
