package e2e

import (
	"crypto/rand"
	"crypto/sha1"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/record"
)

// assertionPart is the header (0) or the claims (1) of a token request's client assertion.
func (x *exchange) assertionPart(index int) gjson.Result {
	decoded, _ := base64.RawURLEncoding.DecodeString(strings.Split(x.form().Get("client_assertion")+"..", ".")[index])
	return gjson.ParseBytes(decoded)
}

// grantingIf has the token endpoint refuse whatever lacks the condition.
func grantingIf(condition func(*exchange) bool, refusal func(*exchange)) func(*fake) {
	return at("/token", func(x *exchange) {
		if condition(x) {
			grants(token)(x)
		} else {
			refusal(x)
		}
	})
}

// freshTokens issues a new token each time, for any resource. It is good for so many seconds or requests, unless that is 0.
func freshTokens(seconds, requests int) func(*fake) {
	return func(f *fake) {
		var mu sync.Mutex
		issuedAt, used := map[string]time.Time{}, map[string]int{}
		f.hooks = slices.Insert(f.hooks, 0, func(x *exchange) bool {
			mu.Lock()
			defer mu.Unlock()
			if x.URL.Path == "/token" {
				fresh := "FRESH-MARKER-" + rand.Text()
				issuedAt["Bearer "+fresh] = time.Now()
				jsonBody(fmt.Sprintf(`{"token_type":"bearer","access_token":%q,"expires_in":%d}`, fresh, seconds))(x)
				return true
			}
			sent := x.header("Authorization")
			since, issued := issuedAt[sent]
			if used[sent]++; issued && (seconds == 0 || time.Since(since).Seconds() < float64(seconds)) && (requests == 0 || used[sent] <= requests) {
				x.Request = x.Clone(x.Context())
				x.Request.Header.Set("Authorization", "Bearer "+token)
			}
			return false
		})
	}
}

// throttlingOnce refuses the first token request, and any that comes too early or repeats an assertion.
func throttlingOnce(code int) func(*fake) {
	return func(f *fake) {
		var first time.Time
		var ids []string
		grantingIf(func(x *exchange) bool {
			if first.IsZero() {
				first = time.Now()
			}
			id := x.assertionPart(1).Get("jti").Str
			defer func() { ids = append(ids, id) }()
			return time.Since(first) > 2*time.Second && !slices.Contains(ids, id)
		}, func(x *exchange) {
			if len(ids) > 1 {
				oauthError(400, "invalid_grant")(x)
				return
			}
			x.set("Retry-After", "2")
			status(code)(x)
		})(f)
	}
}

func TestMachineAtEachProvider(t *testing.T) {
	certFile, keyFile := trusted.files(t)
	cert, _ := os.ReadFile(certFile)
	key, _ := os.ReadFile(keyFile)
	block, _ := pem.Decode(cert)
	thumbprint := sha1.Sum(block.Bytes)
	t.Setenv("CLIENT_SECRET", string(key)+string(cert))
	byKey := strings.Replace(asMachine, "client-secret", "client-key", 1)

	okta := grantingIf(func(x *exchange) bool { return x.assertionPart(1).Get("aud").Str == "https://"+x.Host+"/token" }, oauthError(401, "invalid_client"))
	auth0 := grantingIf(func(x *exchange) bool { return x.form().Get("audience") == x.fake.url }, oauthError(403, "access_denied"))
	entra := func(code string) func(*fake) {
		return grantingIf(func(x *exchange) bool {
			return !x.form().Has("resource") && x.assertionPart(0).Get("x5t").Str == base64.RawURLEncoding.EncodeToString(thumbprint[:])
		}, oauthError(400, code))
	}
	needsScope := func(scope string) func(*fake) {
		return grantingIf(func(x *exchange) bool { return x.form().Get("scope") == scope }, oauthError(400, "invalid_scope"))
	}
	asking := func(scope string) func(*fake) { return protection{challenge: `Bearer scope="` + scope + `"`}.apply }
	open := protection{}.apply
	slowLists := ahead("tools/list", func(x *exchange) {
		time.Sleep(2100 * time.Millisecond)
		x.serve()
	})
	const passes = "initialize=pass authorization=pass getSse=pass gate=pass"
	cases := []verdict{
		{name: "Okta", base: all(open, okta), card: passes},
		{name: "Auth0", base: all(open, auth0), card: passes},
		{name: "Entra ID", base: all(open, entra("invalid_request")), plan: byKey + "|--oauth-scope=api://app/.default", card: passes},
		{name: "Entra ID, lately", base: all(asking("$SERVER/mcp/.default"), entra("invalid_target")), card: passes},
		{name: "a server that asks Entra ID for another's token", base: all(asking("https://other.example.test/.default"), entra("invalid_target")), want: fails(signInFailed)},
		{name: "the challenge's scope", base: all(asking("a b"), needsScope("a b")), card: passes},
		{name: "the given scope", base: all(asking("a b"), needsScope("c")), plan: byKey + "|--oauth-scope=c", card: passes},
		{name: "a scope that is for people", base: all(asking("openid"), needsScope("")), card: passes},
		{name: "429", base: all(open, throttlingOnce(429)), card: passes},
		{name: "503", base: all(open, throttlingOnce(503)), flags: secretAllowed + " --timeout 1500ms", card: "authorization=pass"},
		{name: "a token that expires", base: all(slowLists, open, freshTokens(2, 0)), flags: secretAllowed + " --timeout 20s", want: advises("mcp.catalog.slow"), card: passes, check: fact("probe.credential.signIn.renewal.issued", "true")},
		{name: "a token that ends unannounced", base: all(open, freshTokens(0, 12)), card: passes, check: fact("probe.credential.signIn.renewal.issued", "true")},
		{name: "another issuer is named", want: fails("mcp.auth.issuer_unlisted"), base: all(
			protection{resource: members{"authorization_servers": []string{"$ISSUER/t1"}}, issuerPath: oauthPath + "/t1", issuer: members{"issuer": "$ISSUER/t1"}}.apply,
			at(oauthPath, func(x *exchange) {
				jsonBody(fmt.Sprintf(`{"issuer":"https://%s","token_endpoint":"https://%[1]s/token"}`, x.Host))(x)
			}), at("/token", grants(token)))},
	}
	for i := range cases {
		if cases[i].plan == "" {
			cases[i].plan = byKey
		}
	}
	checkVerdicts(t, record.LevelStandard, asMachines(cases))
}

func TestOnlyTheStreamIsProtected(t *testing.T) {
	refusing := func(challenge string) func(*fake) {
		return answers(http.MethodGet, func(x *exchange) {
			x.set("WWW-Authenticate", challenge)
			status(http.StatusUnauthorized)(x)
		})
	}
	checkVerdicts(t, record.LevelStandard, []verdict{
		{name: "a sound challenge", base: refusing(`Bearer realm="x"`), card: "getSse=skipped gate=pass"},
	})
}

func TestProxyThatWantsALogin(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusProxyAuthRequired) }))
	defer proxy.Close()
	want := fails("mcp.network.proxy_login_required")
	checkVerdicts(t, record.LevelBasic, []verdict{
		{name: "named", flags: consented + " --proxy " + proxy.URL, want: want, check: sent("*", 0)},
		{name: "transparent", fault: answers("*", status(http.StatusProxyAuthRequired)), want: want},
	})
}
