package rules

import (
	"cmp"
	"slices"
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/record"
)

const resourceFix = "Register the server's URL as a resource at the issuer (RFC 8707), or have the issuer ignore the parameter."

// loginRefusalRules are about the two steps on which clients differ.
func loginRefusalRules() []Rule {
	return []Rule{{
		ID: "mcp.login.registration_refused", Severity: fail, Clients: stopsAll,
		Summary:  "Dynamic registration is refused",
		Why:      "A client that cannot register never shows the sign-in page.",
		Fix:      "Let anyone register at registration_endpoint, or remove that member. Until then, clients need an id given beforehand.",
		Example:  "Registration answers 404, or refuses claude.ai's redirect address",
		Citation: authSpec + "#dynamic-client-registration",
		seen:     eachLogin(registrationRefusals),
	}, {
		ID: "mcp.login.authorization_refused", Severity: fail, Clients: stopsAll,
		Summary:  "The authorization endpoint refuses the request",
		Why:      "Users see an error in place of the sign-in.",
		Fix:      "Run with --show-errors to see the issuer's own words, and look in its logs.",
		Example:  "The endpoint answers 500, or invalid_target",
		Citation: oauthSpec + "#section-4.1.2.1",
		seen:     eachLogin(authorizationRefusals),
	}}
}

// refusalCauses has the words that follow a refusal, and the fix.
var refusalCauses = map[record.OAuthCause]struct{ words, fix string }{
	record.CausePublicClient: {"it refuses a public client, whose token_endpoint_auth_method is none", "Accept none. A client on a user's machine can keep no secret, and PKCE protects it."},
	record.CauseRedirect:     {"it refuses the redirect address", "Accept loopback addresses on any port, and those of the hosted clients."},
	record.CauseLoopbackIP:   {"it refuses the loopback address 127.0.0.1, and takes localhost", "Accept both, on any port."},
	record.CauseRefreshGrant: {"it refuses refresh_token among grant_types", "Accept it, or leave it out of the reply, in place of refusing the client."},
	record.CauseScope:        {"it refuses the scope", "Let new clients have every scope that the challenge and the metadata advertise."},
	record.CauseNoScope:      {"it demands a scope", "Give a client that sends no scope a default one, and name the scope in the challenge."},
	record.CauseResource:     {"it refuses the resource parameter", resourceFix},
}

// loginRefusal is a request that was turned down, and the clients whose requests are turned down for the same cause.
type loginRefusal struct {
	hit
	cause record.OAuthCause
	// own says that mcplumb's own request is among them.
	own bool
	// redirects are those of the clients that were tried.
	redirects []string
}

// loginRefusals keeps one for each cause.
type loginRefusals []*loginRefusal

func (all *loginRefusals) of(h hit, cause record.OAuthCause) *loginRefusal {
	if i := slices.IndexFunc(*all, func(r *loginRefusal) bool { return r.cause == cause }); i >= 0 {
		return (*all)[i]
	}
	h.subject, h.clients = string(cause), Effect{otherClients: works}
	if known, found := refusalCauses[cause]; found {
		h.message, h.fix = h.message+"; "+known.words, known.fix
	}
	*all = append(*all, &loginRefusal{hit: h, cause: cause})
	return (*all)[len(*all)-1]
}

// stops notes the clients in whose manner a refused request was made.
func (r *loginRefusal) stops(tried record.ClientLogin) {
	for _, name := range tried.Clients {
		switch sends := clients.Named(name).SignIn.Sends; {
		case len(sends) == 0:
			r.clients[name] = blocked
		case tried.Older:
			r.clients[name] = cmp.Or(r.clients[name], degraded)
		default:
			r.clients[name], r.redirects = blocked, append(r.redirects, sends[0].Redirects...)
		}
	}
}

func (all loginRefusals) hits() (hits []hit) {
	for _, r := range all {
		var stopped []string
		wereRun := 0
		for _, c := range clients.Judged() {
			switch {
			case len(c.SignIn.Sends) == 0:
			case r.clients[c.Name] == degraded:
				stopped = append(stopped, "older versions of "+c.Title)
			case r.clients[c.Name] == blocked:
				if stopped = append(stopped, c.Title); c.SignIn.Sends[0].WasRun() {
					wereRun++
				}
			}
		}
		if len(stopped) > 0 && (r.cause != "" || !r.own) {
			r.message += ", which stops " + strings.Join(stopped, ", ")
		}
		if r.redirects = slices.Compact(r.redirects); r.cause == record.CauseRedirect && !r.own {
			r.fix = "Accept " + strings.Join(r.redirects, ", ") + ", with any port for loopback."
		}
		switch {
		case r.own || wereRun > 1:
		// The specification lets an issuer take only https and loopback.
		case r.cause == record.CauseRedirect && !slices.ContainsFunc(r.redirects, func(address string) bool { return strings.HasPrefix(address, "http") }):
			r.severity = info
			r.why = "Only clients with a URL scheme of their own are stopped, which the specification allows."
		default:
			r.severity = warn
		}
		hits = append(hits, r.hit)
	}
	return hits
}

func registrationRefusals(_ *view, l *record.Login) []hit {
	var all loginRefusals
	refusal := func(r *record.Registration) *loginRefusal {
		h := answered("POST", "registration", &r.Exchange, r.Error)
		if r.Accepted() {
			h.message, h.fix = "the reply to a registration holds no client_id", "Answer 201 with JSON that has client_id, and the metadata that was registered."
		}
		return all.of(h, r.Cause)
	}
	if own := l.Registration; own != nil && !own.Registered && !cutShort(&own.Exchange) {
		r := refusal(own)
		r.own = true
		for _, c := range clients.Judged() {
			if !slices.ContainsFunc(l.Clients, func(tried record.ClientLogin) bool {
				return slices.Contains(tried.Clients, c.Name) && !cutShort(&tried.Registration.Exchange)
			}) {
				r.clients[c.Name] = c.SignIn.AfterRefusal(own.Cause, l.Issuer.Offers)
			}
		}
	}
	for _, tried := range l.Clients {
		r := &tried.Registration
		takesSecret := r.Cause == record.CausePublicClient && slices.ContainsFunc(tried.Clients, func(name record.ClientName) bool {
			return clients.Named(name).SignIn.AfterRefusal(r.Cause, nil) == works
		})
		if !r.Registered && !cutShort(&r.Exchange) && !takesSecret {
			refusal(r).stops(tried)
		}
	}
	return all.hits()
}

func authorizationRefusals(v *view, l *record.Login) []hit {
	var all loginRefusals
	refusal := func(r *record.AuthorizationRequest) *loginRefusal {
		return all.of(answered("GET", "the authorization request", &r.Exchange, r.Error), r.Cause)
	}
	var own *loginRefusal
	if l.Stopped == record.StepAuthorization && l.Authorization != nil {
		own = refusal(l.Authorization)
	} else if c := l.Callback; c != nil && c.Outcome == record.CallbackError && c.Error != record.OAuthAccessDenied {
		causes := map[record.OAuthError]record.OAuthCause{record.OAuthInvalidTarget: record.CauseResource, record.OAuthInvalidScope: record.CauseScope}
		own = all.of(hit{message: "the sign-in ended with " + string(cmp.Or(c.Error, "an error"))}, causes[c.Error])
	}
	if own != nil {
		own.own, own.clients[otherClients] = true, blocked
		switch planned := v.Plan.OAuth; {
		case own.cause == record.CauseScope && planned.Scope != "":
			own.fix, own.clients[otherClients] = "Give --oauth-scope only scopes that the issuer grants.", unknown
		case planned.ClientID != "" && own.evidence.Status < statusInternalServerError && (own.cause == "" || own.cause == record.CauseRedirect):
			own.fix, own.clients[otherClients] = "Check --oauth-client-id, and give that client's registered redirect address with --oauth-redirect.", unknown
			if offers := l.Issuer.Offers; strings.HasPrefix(planned.ClientID, "https://") && offers != nil && !offers.ClientIDDocuments {
				own.message += "; the issuer does not advertise client-id documents"
			}
		}
	}
	for _, tried := range l.Clients {
		if tried.Authorization.Refused() {
			refusal(tried.Authorization).stops(tried)
		}
	}
	return all.hits()
}
