package record

import (
	"slices"
	"time"
)

// Visit is what both acting stages note about their contact with a server.
type Visit struct {
	ObservedAt time.Time `json:"observedAt"`
	// Refusal is set when the server was not contacted.
	Refusal *Refusal `json:"refusal,omitempty"`
	// Credential is absent when none is configured.
	Credential *Credential `json:"credential,omitempty"`
	// Login is absent unless a person was to sign in, and the server asks for it.
	Login *Login `json:"login,omitempty"`
	// ClientCertificate is absent unless the server asked for one.
	ClientCertificate CertificateUse `json:"clientCertificate,omitempty"`
	Sessions          *Sessions      `json:"sessions,omitempty"`
	Requests          int            `json:"requests,omitempty"`
	// Throttled counts the replies with status 429.
	Throttled int      `json:"throttled,omitempty"`
	Retries   *Retries `json:"retries,omitempty"`
	Quirks    []Quirk  `json:"quirks,omitempty"`
	// StartMillis is how long the first request took in all, if that was over the timeout or it had to wait for the server.
	StartMillis float64 `json:"startMs,omitempty"`
	// OutOfBudget says that the server's deadline or request ceiling cut the checks short.
	OutOfBudget bool    `json:"outOfBudget,omitempty"`
	Millis      float64 `json:"ms,omitempty"`
}

// Probe is what the probe stage saw.
type Probe struct {
	Visit
	// Transport is the one that the server turned out to speak.
	Transport  Transport   `json:"transport,omitempty"`
	Connection *Connection `json:"connection,omitempty"`
	// Discover is the server/discover request that tells the eras apart.
	Discover *Exchange `json:"discover,omitempty"`
	// Legacy is the era of initialize, and Modern that of 2026-07-28.
	Legacy *Era `json:"legacy,omitempty"`
	Modern *Era `json:"modern,omitempty"`
	// Endpoint is the opening of the old HTTP+SSE transport.
	Endpoint  *Endpoint      `json:"endpoint,omitempty"`
	Revisions []Revision     `json:"revisions,omitempty"`
	Auth      *Authorization `json:"auth,omitempty"`
	// Stranger is what a client without a credential was served.
	Stranger *Stranger `json:"stranger,omitempty"`
	// Tools is absent unless the tools were listed to the last page, or none is declared.
	Tools []Tool `json:"tools,omitzero"`
	// Summary holds the digests and size of the catalog, and Catalog its text under --record-catalog.
	Summary *CatalogSummary `json:"catalogSummary,omitempty"`
	Catalog *Catalog        `json:"catalog,omitempty"`
	// Calls has a report for each call of the plan, from the first era. ModernCalls has those of 2026-07-28, when that is the second.
	Calls       []CallReport `json:"calls,omitempty"`
	ModernCalls []CallReport `json:"modernCalls,omitempty"`
	// ReadOnlyCalls are those of each era in turn. CallsAllowed says that probe had --allow-calls for them.
	ReadOnlyCalls []ReadOnlyCall `json:"readOnlyCalls,omitempty"`
	CallsAllowed  bool           `json:"callsAllowed,omitempty"`
	// Clients has a run for each client that the plan tries.
	Clients []ClientRun `json:"clients,omitempty"`
	// ServerName is recorded under --record-names.
	ServerName string    `json:"serverName,omitempty"`
	Processes  []Process `json:"processes,omitempty"`
}

// Eras returns the eras that were tried, legacy first.
func (p *Probe) Eras() []*Era {
	if p == nil {
		return nil
	}
	return slices.DeleteFunc([]*Era{p.Legacy, p.Modern}, func(e *Era) bool { return e == nil })
}

// Connected reports whether a handshake was completed in any era.
func (p *Probe) Connected() bool { return p != nil && (p.Legacy.Ready() || p.Modern.Ready()) }

// Connection describes the first connection to a remote server.
type Connection struct {
	Address AddressClass `json:"address,omitempty"`
	HTTP    string       `json:"http,omitempty"`
	TLS     string       `json:"tls,omitempty"`
	// CertificateDays is how long the certificate chain stays valid.
	CertificateDays *int `json:"certificateDays,omitempty"`
	// The phases follow one another; FirstByteMillis starts when the connection is ready.
	DNSMillis       float64 `json:"dnsMs"`
	ConnectMillis   float64 `json:"connectMs"`
	TLSMillis       float64 `json:"tlsMs"`
	FirstByteMillis float64 `json:"firstByteMs"`
}

// AddressClass is where an IP address leads.
type AddressClass string

// The address classes. Private needs --allow-cidr; nothing permits Forbidden.
const (
	AddressPublic    AddressClass = "public"
	AddressLoopback  AddressClass = "loopback"
	AddressPrivate   AddressClass = "private"
	AddressForbidden AddressClass = "forbidden"
)

// Era is one conversation, opened by initialize or by server/discover.
type Era struct {
	Handshake Exchange `json:"handshake"`
	// Missing points at the required member that the handshake's result lacks.
	Missing string `json:"missing,omitempty"`
	// Revision is a date. It is absent when the handshake's result named none that can be used.
	Revision string `json:"revision,omitempty"`
	// Retried says that the server refused the first version instead of offering another.
	Retried     bool         `json:"retried,omitempty"`
	Session     SessionState `json:"session,omitempty"`
	Initialized *Exchange    `json:"initialized,omitempty"`
	// Complete says that the handshake ran to its end.
	Complete bool `json:"complete"`
	// Capabilities lists those of the known capabilities that were declared.
	Capabilities []string `json:"capabilities,omitempty"`
	// ListChanged says whether any capability promises notifications. It is recorded for 2026-07-28.
	ListChanged *bool     `json:"listChanged,omitempty"`
	Affinity    *Affinity `json:"affinity,omitempty"`
	// Lists and Calls are keyed by method. Calls go to stdio servers only.
	Lists      map[string]*List    `json:"lists,omitempty"`
	Calls      map[string]*Call    `json:"calls,omitempty"`
	Trials     map[Trial]*Exchange `json:"trials,omitempty"`
	Deviations []Deviation         `json:"deviations,omitempty"`
	// Extensions are those that were declared, and Widgets those that the tools name.
	Extensions Extensions `json:"extensions,omitzero"`
	Widgets    []Widget   `json:"widgets,omitempty"`
}

// Ready reports whether the era was tried and its handshake completed.
func (e *Era) Ready() bool { return e != nil && e.Complete }

// SessionState is what became of the Mcp-Session-Id header.
type SessionState string

// The session states.
const (
	SessionAbsent  SessionState = "absent"
	SessionValid   SessionState = "present-valid"
	SessionInvalid SessionState = "present-invalid"
)

// Affinity counts what a live session met on new connections, and what became of further sessions.
type Affinity struct {
	Tried    int `json:"tried"`
	Answered int `json:"answered"`
	Refused  int `json:"refused"`
	// A further session is lost when the server refuses it on the request that follows initialize.
	SessionsKept int `json:"sessionsKept,omitempty"`
	SessionsLost int `json:"sessionsLost,omitempty"`
}

// TrialAfterThird is a ping on the second session once a third client has come.
// It is made only when the first session ended with the second client.
const TrialAfterThird Trial = "after_third_client"

// Revision says whether a server lists a revision, and whether it really accepts it.
type Revision struct {
	Revision string `json:"revision"`
	Listed   bool   `json:"listed,omitempty"`
	// Accepted is absent when the revision was not tried, or the answer was unclear.
	Accepted *bool `json:"accepted,omitempty"`
}

// Endpoint is the GET that opens the old HTTP+SSE transport.
type Endpoint struct {
	Exchange
	// Announced is absent when the first event was not an endpoint event.
	Announced EndpointTarget `json:"announced,omitempty"`
}

// EndpointTarget is where an endpoint event points.
type EndpointTarget string

// The endpoint targets.
const (
	EndpointSameOrigin  EndpointTarget = "same_origin"
	EndpointOtherOrigin EndpointTarget = "other_origin"
	EndpointInvalid     EndpointTarget = "invalid"
)

// Sessions counts the sessions that a stage opened.
type Sessions struct {
	Opened int `json:"opened"`
	// LeftOpen counts those that got no DELETE, for lack of consent.
	LeftOpen int `json:"leftOpen,omitempty"`
	// AtLimit says that the stage could open no more, since it could not delete these.
	AtLimit bool `json:"atLimit,omitempty"`
	// Delete is the DELETE that went worst.
	Delete *Exchange `json:"delete,omitempty"`
}

// ListMillis is how long a list took in the slower era, and zero if it was not answered.
func (p *Probe) ListMillis(method string) (millis float64) {
	for _, era := range p.Eras() {
		millis = max(millis, era.Lists[method].Took())
	}
	return millis
}
