package e2e

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/record"
)

const (
	signInFailed        = "mcp.auth.sign_in_failed"
	credentialRefused   = "mcp.auth.credential_refused"
	certificateRequired = "mcp.tls.client_certificate_required"
	certificateRefused  = "mcp.tls.client_certificate_refused"
)

const (
	clientSecret = "SECRET-MARKER+1"
	// foreignToken is what the issuer gives for any resource but the server.
	foreignToken = "FOREIGN-MARKER-0123456789"

	asMachine     = "--oauth-issuer=https://" + issuerName + ":$PORT|--oauth-client-id=ci|--oauth-client-secret=${CLIENT_SECRET}"
	secretAllowed = consented + " --allow-env CLIENT_SECRET=https://" + issuerName + ":$PORT"
)

// issuing adds a token endpoint that takes the secret by one method.
func issuing(method record.AuthMethod) func(*fake) {
	return at("/token", func(x *exchange) {
		form := x.form()
		id, secret := form.Get("client_id"), form.Get("client_secret")
		if method == record.AuthSecretBasic {
			id, secret, _ = x.BasicAuth()
			secret, _ = url.QueryUnescape(secret)
		}
		switch {
		case id != "ci" || secret != clientSecret || form.Get("grant_type") != "client_credentials":
			oauthError(http.StatusUnauthorized, "invalid_client")(x)
		case form.Get("resource") == x.fake.url:
			grants(token)(x)
		default:
			grants(foreignToken)(x)
		}
	})
}

func (x *exchange) form() url.Values {
	form, _ := url.ParseQuery(x.sent)
	return form
}

func grants(token string) func(*exchange) {
	return jsonBody(`{"token_type":"bearer","access_token":"` + token + `"}`)
}

func oauthError(status int, code string) func(*exchange) {
	return func(x *exchange) {
		x.send(status, "application/json", `{"error":"`+code+`","error_description":"TEXT-MARKER"}`)
	}
}

// accepting takes a token for the right one.
func accepting(other string) func(*fake) {
	return func(f *fake) {
		protected := f.hooks
		f.hooks = []func(*exchange) bool{func(x *exchange) bool {
			if x.header("Authorization") == "Bearer "+other {
				x.Request = x.Clone(x.Context())
				x.Request.Header.Set("Authorization", "Bearer "+token)
			}
			return slices.ContainsFunc(protected, func(hook func(*exchange) bool) bool { return hook(x) })
		}}
	}
}

func refusingToken(status int, code string) func(*fake) {
	return answers("*", func(x *exchange) {
		x.set("WWW-Authenticate", `Bearer error="`+code+`"`)
		x.WriteHeader(status)
	})
}

// tokenRequests also checks that the secret went to the issuer's token endpoint alone, and each token to the server alone.
func tokenRequests(want int) func(*testing.T, *fake, gjson.Result) {
	return func(t *testing.T, f *fake, _ gjson.Result) {
		got := 0
		for _, x := range f.requests("*") {
			_, password, _ := x.BasicAuth()
			atIssuer := strings.HasPrefix(x.Host, issuerName)
			if x.URL.Path == "/token" && atIssuer {
				got++
			} else if strings.Contains(password+x.sent+x.URL.RawQuery, "SECRET-MARKER") {
				t.Errorf("the secret went to %s%s", x.Host, x.URL)
			}
			if strings.HasPrefix(x.header("Authorization"), "Bearer") && (atIssuer || x.what == "metadata") {
				t.Errorf("a token went to %s%s", x.Host, x.URL)
			}
		}
		if got != want {
			t.Errorf("the issuer got %d token requests, want %d", got, want)
		}
	}
}

func asMachines(cases []verdict) []verdict {
	for i := range cases {
		c := &cases[i]
		c.tls, c.plan, c.flags = trusted, cmp.Or(c.plan, asMachine), cmp.Or(c.flags, secretAllowed)
		if c.base == nil {
			c.base = all(protection{}.apply, issuing(record.AuthSecretBasic))
		}
	}
	return cases
}

func TestClientCredentials(t *testing.T) {
	t.Setenv("CLIENT_SECRET", clientSecret)
	issuer := func(member string, value any) func(*fake) { return protection{issuer: members{member: value}}.apply }
	byPost := func(listed ...string) func(*fake) {
		return all(issuer("token_endpoint_auth_methods_supported", listed), issuing(record.AuthSecretPost))
	}
	const passes = "initialize=pass authorization=pass getSse=pass gate=pass"
	failed := fails(signInFailed)
	checkVerdicts(t, record.LevelStandard, asMachines([]verdict{
		{name: "Basic", card: passes, check: tokenRequests(2)},
		{name: "in the form", base: byPost("client_secret_post"), card: passes, check: tokenRequests(2)},
		{name: "in the form, though both are listed", base: byPost("client_secret_basic", "client_secret_post"), card: passes, check: tokenRequests(4)},
		{name: "HTTP+SSE", base: all(oldSSE("/messages"), protection{}.apply, issuing(record.AuthSecretBasic)), want: warns("mcp.transport.deprecated_sse"), card: "initialize=pass"},

		{name: "no consent", flags: consented, want: fails("mcp.credential.unavailable"), says: "--allow-env CLIENT_SECRET=https://" + issuerName, check: tokenRequests(0)},
		{name: "consent without an origin", flags: consented + " --allow-env CLIENT_SECRET", want: fails("mcp.credential.unavailable"), check: tokenRequests(0)},
		{name: "consent for the server", flags: consented + " --allow-env CLIENT_SECRET=https://" + publicName + ":$PORT", want: fails("mcp.credential.unavailable"), check: tokenRequests(0)},
		{name: "no network", flags: "--allow-env CLIENT_SECRET=https://" + issuerName + ":$PORT", want: fails(remote + "network_not_approved"), check: sent("*", 0)},
		{name: "a secret that is no key", plan: strings.Replace(asMachine, "client-secret", "client-key", 1), want: fails("mcp.credential.unavailable"), says: "no private key", check: tokenRequests(0)},
		{name: "the server names itself as the issuer", base: all(protection{resource: members{"authorization_servers": []string{"$SERVER/t1"}}}.apply, issuing(record.AuthSecretBasic)),
			want: []string{"fail " + metadata + "unavailable", "fail mcp.auth.issuer_unlisted"}, card: "initialize=pass", check: tokenRequests(2)},
		{name: "the server names another's resource", base: all(protection{resource: members{"resource": "https://other.example.test/mcp"}}.apply, issuing(record.AuthSecretBasic)),
			want: fails(metadata + "invalid"), card: "initialize=pass"},
		{name: "a token endpoint on another origin", fault: all(issuer("token_endpoint", "$SERVER/token"), issuing(record.AuthSecretBasic)), want: failed, says: "another origin", check: tokenRequests(0)},
		{name: "a token endpoint that redirects elsewhere", fault: at("/token", redirect("https://other.example.test/token")), want: failed, says: "redirect", check: tokenRequests(1)},

		{name: "invalid_client", fault: at("/token", oauthError(401, "invalid_client")), want: failed, says: "invalid_client", card: "authorization=fail"},
		{name: "invalid_scope", fault: at("/token", oauthError(400, "invalid_scope")), want: failed, says: "invalid_scope"},
		{name: "a code of the issuer's own", fault: at("/token", oauthError(400, "CODE-MARKER")), want: failed, says: "HTTP 400"},
		{name: "no token in the reply", fault: at("/token", page(200, "")), want: failed, says: "no bearer token"},
		{name: "a token with a line break", fault: at("/token", grants(`a\r\nX-Injected: 1`)), want: failed},
		{name: "invalid_token", fault: refusingToken(401, "invalid_token"), want: fails(credentialRefused), says: "invalid_token"},
		{name: "insufficient_scope", fault: refusingToken(403, "insufficient_scope"), want: fails(credentialRefused), says: "insufficient_scope"},
	}))
}

func TestTokenForAnotherResource(t *testing.T) {
	t.Setenv("CLIENT_SECRET", clientSecret)
	const accepted, unchecked = "mcp.security.foreign_token_accepted", "mcp.auth.audience_unchecked"
	forOwnOnly := at("/token", func(x *exchange) {
		if x.form().Get("resource") == x.fake.url {
			grants(token)(x)
		} else {
			oauthError(400, "invalid_target")(x)
		}
	})
	lazy := protection{open: []string{"initialize", "notifications/initialized", "tools/list"}}.apply
	checkVerdicts(t, record.LevelFull, asMachines([]verdict{
		{name: "refused", card: "gate=pass", check: fact("probe.auth.foreignToken.reply.status", "401")},
		{name: "accepted", fault: accepting(foreignToken), want: fails(accepted), check: tokenRequests(4)},
		{name: "accepted in 2026-07-28", base: all(modernOnly, protection{}.apply, issuing(record.AuthSecretBasic)), fault: accepting(foreignToken), want: fails(accepted)},
		{name: "accepted behind an open handshake", base: all(lazy, issuing(record.AuthSecretBasic)), fault: accepting(foreignToken), want: fails(accepted)},
		{name: "accepted over HTTP+SSE", base: all(oldSSE("/messages"), protection{}.apply, issuing(record.AuthSecretBasic), accepting(foreignToken)),
			want: []string{"fail " + accepted, "warn mcp.transport.deprecated_sse"}},
		{name: "the issuer ignores the resource, and each token is new", base: all(protection{}.apply, freshTokens(0, 0)), want: warns(unchecked), says: "may have ignored"},
		{name: "not issued", fault: forOwnOnly, want: advises(unchecked), says: "invalid_target"},
		{name: "the issuer ignores the resource", fault: at("/token", grants(token)), want: warns(unchecked), says: "ignores"},
	}))
}

// The resource comes from the server's metadata, so that must be waited for too.
func TestSignInWaitsForTheServer(t *testing.T) {
	t.Setenv("CLIENT_SECRET", clientSecret)
	var refused atomic.Int32
	starting := func(f *fake) {
		at("/token", func(x *exchange) {
			if x.form().Get("resource")+"/mcp" == f.url {
				grants(token)(x)
			}
		})(f)
		f.hooks = slices.Insert(f.hooks, 0, func(x *exchange) bool {
			down := strings.HasPrefix(x.Host, publicName) && refused.Add(1) <= 2
			if down {
				status(http.StatusServiceUnavailable)(x)
			}
			return down
		})
	}
	c := verdict{tls: trusted, plan: asMachine, flags: secretAllowed + " --retries 0 --wait 30s"}
	_, server := c.run(t, record.LevelBasic, protection{resourcePath: rootDocument, resource: members{"resource": "$SERVER"}}.apply, starting)
	if server.Get("score.gate").Str != "pass" || !server.Get("probe.startMs").Exists() {
		t.Errorf("got %s", server)
	}
}
