package record

import (
	"slices"
	"strings"

	"mcplumb/pkg/internal/paths"
)

// Plan is everything that would be done to one server.
//
// URL, Command, Args, Cwd and the values of Headers and Env are templates:
// ${NAME} and ${NAME:-default} refer to the environment, $${ is a literal ${,
// and *** stands where a secret was withheld.
type Plan struct {
	Transport Transport `json:"transport"`
	// Enabled is absent for an entry that is switched on.
	Enabled *bool `json:"enabled,omitempty"`
	Checks  Level `json:"checks,omitempty"`

	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	// KeepURL says that the path and query were declared public.
	KeepURL bool `json:"keepUrl,omitempty"`
	// Fallback says that the entry's client tries HTTP+SSE when Streamable HTTP fails.
	Fallback bool `json:"fallback,omitempty"`

	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Cwd     string            `json:"cwd,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	// Root is the project or package folder of a stdio server.
	Root    string   `json:"root,omitempty"`
	Sandbox *Sandbox `json:"sandbox,omitempty"`
	// FixedRoot says that the config spells Root out, so the digest covers it as written.
	FixedRoot bool `json:"fixedRoot,omitempty"`
	// Packaged says that Root is a plugin package, which no argument may leave either.
	Packaged bool `json:"packaged,omitempty"`

	// Calls are the calls that the operator wrote for plan --calls.
	Calls []PlannedCall `json:"calls,omitempty"`
	// CallReadOnly has each tool that declares readOnlyHint called, with made-up arguments.
	CallReadOnly bool `json:"callReadOnly,omitempty"`
	// TryClients are the real clients to run against the server.
	TryClients []ClientName `json:"tryClients,omitempty"`
	// OAuth is the client that signs in to a remote server.
	OAuth *OAuthClient `json:"oauth,omitempty"`

	// AddedHeaders names the headers that came from plan --header.
	AddedHeaders []string `json:"addedHeaders,omitempty"`
	// Expanded holds the variables that plan --expand-env filled in.
	Expanded map[string]string `json:"expanded,omitempty"`

	// Withheld names the members that lost a secret: "url", "headers.NAME",
	// "command", "args.INDEX" or "env.NAME".
	Withheld []string  `json:"withheld,omitempty"`
	Problems []Problem `json:"problems,omitempty"`
	// SkipReason says why there is nothing to probe.
	SkipReason string `json:"skipReason,omitempty"`

	// The members from here on are derived, and an acting stage derives them again.

	// Refusal is a reason not to contact the server that no consent can lift.
	Refusal      *Refusal     `json:"refusal,omitempty"`
	NetworkClass NetworkClass `json:"networkClass,omitempty"`
	ProbeMethods []string     `json:"probeMethods"`
	// RequestCeiling bounds the requests of probe and sse-observe together.
	RequestCeiling       int       `json:"requestCeiling,omitempty"`
	ApprovalRequirements []string  `json:"approvalRequirements"`
	RiskLevel            RiskLevel `json:"riskLevel"`
	RiskReasons          []string  `json:"riskReasons"`
	Decision             Decision  `json:"decision"`
	Digest               string    `json:"digest"`
}

// Active reports whether the server is probed and gated.
func (p *Plan) Active() bool {
	return p.Transport != TransportNone && p.SkipReason == "" && (p.Enabled == nil || *p.Enabled)
}

// The values of SkipReason that later stages act on.
const (
	// SkipUnnamed is for a project's server that plan --installed found, and no argument named.
	SkipUnnamed = "it is the project's own, and is checked only if you name its folder"
	SkipAdjusts = "the entry only adjusts a server that is defined elsewhere"
)

// InUse reports whether the entry's client is meant to load it, even if it is not probed.
func (p *Plan) InUse() bool { return p.Active() || p.SkipReason == SkipUnnamed }

// Remote reports whether the server is reached over HTTP.
func (p *Plan) Remote() bool {
	return p.Transport == TransportHTTP || p.Transport == TransportSSE || p.Transport == TransportAuto
}

// Destination is the URL, or the command line as it reads in any checkout.
func (p *Plan) Destination() string {
	if p.Transport != TransportStdio {
		return p.URL
	}
	line := strings.Join(append([]string{p.Command}, p.Args...), " ")
	if len(p.Root) > 1 {
		line = strings.Join(paths.SplitAtRoot(line, p.Root), ".")
	}
	return line
}

// Transport is how a server is reached.
type Transport string

// The transports. SSE is the old HTTP+SSE; Auto tries Streamable HTTP first.
const (
	TransportHTTP  Transport = "http"
	TransportSSE   Transport = "sse"
	TransportAuto  Transport = "auto"
	TransportStdio Transport = "stdio"
	TransportNone  Transport = "none"
)

// Level is how much is sent to a server.
type Level string

// The levels. Each includes the one before it.
const (
	LevelBasic    Level = "basic"
	LevelStandard Level = "standard"
	LevelFull     Level = "full"
)

// Includes reports whether l sends everything that other does.
func (l Level) Includes(other Level) bool {
	order := []Level{LevelBasic, LevelStandard, LevelFull}
	return slices.Index(order, l) >= slices.Index(order, other)
}

// NetworkClass is what a URL shows about its destination, without DNS.
type NetworkClass string

// The network classes. Unresolved has a variable in its scheme, host or port.
const (
	NetworkPublicHTTPS   NetworkClass = "public_https"
	NetworkPublicHTTP    NetworkClass = "public_http"
	NetworkLoopbackHTTPS NetworkClass = "loopback_https"
	NetworkLoopbackHTTP  NetworkClass = "loopback_http"
	NetworkPrivateHTTPS  NetworkClass = "private_https"
	NetworkPrivateHTTP   NetworkClass = "private_http"
	NetworkUnresolved    NetworkClass = "unresolved"
	NetworkInvalid       NetworkClass = "invalid"
)

// RiskLevel grades what running the plan could do.
type RiskLevel string

// The risk levels.
const (
	RiskLow    RiskLevel = "low"
	RiskMedium RiskLevel = "medium"
	RiskHigh   RiskLevel = "high"
)

// Decision is the advice to whoever approves a plan. A denied server is never started.
type Decision string

// The decisions, from weakest to strongest.
const (
	DecisionAllow   Decision = "allow"
	DecisionReview  Decision = "review"
	DecisionSandbox Decision = "sandbox_recommended"
	DecisionDeny    Decision = "deny"
)

// Strongest returns the stricter of two decisions.
func (d Decision) Strongest(other Decision) Decision {
	order := []Decision{DecisionAllow, DecisionReview, DecisionSandbox, DecisionDeny}
	if slices.Index(order, other) > slices.Index(order, d) {
		return other
	}
	return d
}
