package e2e

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/record"
)

func TestOAuthDiscovery(t *testing.T) { checkVerdicts(t, record.LevelBasic, oauthCases()) }

const (
	rootDocument = "/.well-known/oauth-protected-resource"
	pathDocument = rootDocument + "/mcp"
	oauthPath    = "/.well-known/oauth-authorization-server"
	openIDPath   = "/.well-known/openid-configuration"
	withToken    = "--header=Authorization: Bearer ${TEST_TOKEN}"
	tokenAllowed = consented + " --allow-env TEST_TOKEN"
)

type members = map[string]any

var null = json.RawMessage("null")

// protection is a correct OAuth set-up, apart from what a case changes. In its
// texts, $SERVER and $ISSUER are the two origins.
type protection struct {
	challengeHeader, challenge string
	resourcePath, issuerPath   string
	// A nil value removes the member.
	resource, issuer members
	// open lists the requests that need no token.
	open []string
}

func (p protection) apply(f *fake) {
	origin := strings.TrimSuffix(f.url, "/mcp")
	fill := strings.NewReplacer("$SERVER", origin, "$ISSUER", strings.Replace(origin, publicName, issuerName, 1), "$PORT", origin[strings.LastIndex(origin, ":")+1:]).Replace
	document := func(base, changes members) func(*exchange) {
		maps.Copy(base, changes)
		maps.DeleteFunc(base, func(_ string, value any) bool { return value == nil })
		text, _ := json.Marshal(base)
		return jsonBody(fill(string(text)))
	}
	documents := map[string]func(*exchange){
		cmp.Or(p.resourcePath, pathDocument): document(members{"resource": "$SERVER/mcp", "authorization_servers": []string{"$ISSUER"}, "resource_name": "NAME-MARKER"}, p.resource),
		cmp.Or(p.issuerPath, oauthPath): document(members{
			"issuer": "$ISSUER", "authorization_endpoint": "$ISSUER/PATH-MARKER", "token_endpoint": "$ISSUER/token", "registration_endpoint": "$ISSUER/register",
			"response_types_supported": []string{"code"}, "code_challenge_methods_supported": []string{"S256"}, "jwks_uri": "$ISSUER/keys",
			"subject_types_supported": []string{"public"}, "id_token_signing_alg_values_supported": []string{"RS256"},
		}, p.issuer),
	}
	// A fault's set-up goes ahead of the base's, and hides it.
	f.hooks = append([]func(*exchange) bool{func(x *exchange) bool {
		switch serve := documents[x.URL.Path]; {
		case serve != nil:
			serve(x)
		case x.what == "metadata":
			page(http.StatusNotFound, "")(x)
		case x.header("Authorization") != "Bearer "+token && !slices.Contains(p.open, x.what):
			x.set(cmp.Or(p.challengeHeader, "WWW-Authenticate"), fill(cmp.Or(p.challenge, `Bearer realm="REALM-MARKER"`)))
			status(http.StatusUnauthorized)(x)
		default:
			return false
		}
		return true
	}}, f.hooks...)
}

func ahead(what string, answer func(*exchange)) func(*fake) {
	return func(f *fake) {
		later := f.hooks
		f.hooks = nil
		f.on(what, answer)
		f.hooks = append(f.hooks, later...)
	}
}

// at answers one path, ahead of the other hooks.
func at(path string, answer func(*exchange)) func(*fake) {
	return func(f *fake) {
		f.hooks = append([]func(*exchange) bool{func(x *exchange) bool {
			if x.URL.Path == path {
				answer(x)
			}
			return x.URL.Path == path
		}}, f.hooks...)
	}
}

// The handshake and the lists are open, and all else needs the token.
func TestOpenHandshake(t *testing.T) {
	lazy := protection{open: []string{"initialize", "notifications/initialized", "tools/list"}}.apply
	for _, level := range []record.Level{record.LevelBasic, record.LevelStandard, record.LevelFull} {
		t.Run(string(level), func(t *testing.T) {
			checkVerdicts(t, level, []verdict{
				{name: "without a token", base: lazy, card: "initialize=pass authorization=pass gate=pass"},
				{name: "with a token", base: lazy, plan: withToken, flags: tokenAllowed, card: "authorization=pass gate=pass"},
			})
		})
	}
	checkVerdicts(t, record.LevelStandard, []verdict{
		{name: "a broken tool", base: lazy, fault: listsTool(`{"name":"broken"}`), want: fails(runtime + "tools_list.invalid"), says: "/tools/1"},
		{name: "a stale token", base: lazy, plan: "--header=Authorization: Bearer ${WRONG_TOKEN}", flags: consented + " --allow-env WRONG_TOKEN", want: fails("mcp.auth.credential_refused")},
	})
}

func oauthCases() []verdict {
	works := func(name string, p protection) verdict {
		return verdict{name: name, base: p.apply, card: "authorization=pass initialize=skipped gate=pass"}
	}
	flawed := func(name string, p protection, want []string, says string) verdict {
		severity, _, _ := strings.Cut(want[0], " ")
		card := map[string]string{"fail": "authorization=fail gate=fail", "warn": "authorization=warn gate=pass", "info": "authorization=pass"}[severity]
		return verdict{name: name, base: protection{}.apply, fault: p.apply, want: want, says: says, card: card}
	}
	tenant := func(path string) protection {
		return protection{issuerPath: path, resource: members{"authorization_servers": []string{"$ISSUER/t1"}}, issuer: members{"issuer": "$ISSUER/t1"}}
	}
	resource := func(member string, value any) protection { return protection{resource: members{member: value}} }
	issuer := func(member string, value any) protection { return protection{issuer: members{member: value}} }
	invalid, nearMiss, minor := fails(metadata+"invalid"), warns("mcp.auth.identifier_near_miss"), "mcp.auth.metadata_nonconforming"
	noOAuth := protection{resourcePath: "/none", issuerPath: "/none"}
	unavailable := func(name, variable, flags, says string) verdict {
		return verdict{name: name, base: noOAuth.apply, plan: "--header=Authorization: Bearer ${" + variable + "}", flags: consented + flags,
			want: fails("mcp.credential.unavailable"), says: says, card: "authorization=fail gate=fail", check: sentNoCredential}
	}
	cases := []verdict{
		works("through the challenge", protection{resourcePath: "/doc", challenge: `Bearer scope="x y", resource_metadata="$SERVER/doc", Basic realm="a, b"`}),
		works("Bearer second, and the well-known URL", protection{challenge: `Basic realm="a, b", Bearer resource_metadata="$SERVER` + pathDocument + `"`}),
		works("at the path's well-known URL", protection{}),
		works("at the root, naming the endpoint", protection{resourcePath: rootDocument}),
		works("at the root, naming the origin", protection{resourcePath: rootDocument, resource: members{"resource": "$SERVER"}}),
		works("an issuer with a path", tenant(oauthPath+"/t1")),
		works("OpenID, inserted", tenant("/.well-known/openid-configuration/t1")),
		works("OpenID, appended", tenant("/t1/.well-known/openid-configuration")),
		works("client-id documents", protection{issuer: members{"registration_endpoint": nil, "client_id_metadata_document_supported": true, "token_endpoint_auth_methods_supported": []string{"none"}}}),
		works("a null that no client reads", issuer("op_policy_uri", null)),
		{name: "a redirect within the origin", base: all(protection{resourcePath: "/doc"}.apply, at(pathDocument, redirect("/doc"))), card: "authorization=pass"},
		{name: "an issuer's redirect within the origin", base: all(protection{issuerPath: "/doc"}.apply, at(oauthPath, redirect("/doc"))), card: "authorization=pass"},
		{name: "a redirect to another origin", base: protection{}.apply, fault: at(oauthPath, redirect("https://other.example.test/")), want: fails(metadata + "unavailable"), says: "another origin"},
		{name: "a redirect to itself", base: protection{}.apply, fault: at(oauthPath, redirect(oauthPath)), want: fails(metadata + "unavailable"), check: sent("metadata", 3)},
		{name: "a page ahead of the issuer's document", base: protection{issuerPath: openIDPath}.apply, fault: at(oauthPath, page(200, "")), want: invalid, says: "never reached"},
		{name: "an error ahead of the issuer's document", base: protection{issuerPath: openIDPath}.apply, fault: at(oauthPath, status(500)), want: invalid, says: "never reached"},
		{name: "a page ahead of the root document", base: protection{resourcePath: rootDocument}.apply, fault: at(pathDocument, page(200, "")), want: invalid, says: "never reached"},

		flawed("Bearer second", protection{resourcePath: "/doc", challenge: `Basic realm="x", Bearer resource_metadata="$SERVER/doc"`}, invalid, "does not start with Bearer"),
		flawed("a null in the issuer's document", issuer("scopes_supported", null), invalid, "scopes_supported is null"),
		flawed("a null in the resource's document", resource("resource_name", null), invalid, "resource_name is null"),
		flawed("a null, and the issuer at the origin", protection{
			resource: members{"resource_name": null, "authorization_servers": []string{"$SERVER"}}, issuer: members{"issuer": "$SERVER"},
		}, warns(metadata+"invalid"), "the issuer at the server's origin"),
		flawed("a number among the scopes", issuer("scopes_supported", []int{1}), invalid, "scopes_supported has the wrong type"),
		flawed("an empty registration endpoint", issuer("registration_endpoint", ""), invalid, "registration_endpoint is not an absolute"),
		flawed("a type that only Go minds", issuer("jwks_uri", 1), warns(minor), "Go SDK"),
		flawed("client-id documents without none", protection{issuer: members{"registration_endpoint": nil, "client_id_metadata_document_supported": true}},
			warns("mcp.auth.registration_missing"), "lacks none"),
		flawed("a broken first issuer", resource("authorization_servers", []string{"$ISSUER/gone", "$ISSUER"}), fails("mcp.auth.issuer_broken"), "issuer 1 of 2"),

		flawed("resource with a final slash", resource("resource", "$SERVER/mcp/"), fails("mcp.auth.identifier_near_miss"), "resource differs from the expected identifier by a final slash"),
		flawed("issuer with a final slash", issuer("issuer", "$ISSUER/"), nearMiss, "issuer differs from the expected identifier by a final slash"),
		flawed("an Entra issuer", issuer("issuer", "$ISSUER/{tenantid}/v2.0"), nearMiss, "{tenantid}"),
		flawed("no challenge", protection{challengeHeader: "X-Other"}, warns("mcp.auth.challenge_missing"), "no WWW-Authenticate"),
		flawed("a renamed challenge", protection{challengeHeader: "X-Amzn-Remapped-Www-Authenticate"}, warns("mcp.auth.challenge_missing"), "renamed"),
		flawed("no Bearer scheme", protection{challenge: `Basic realm="x"`}, warns("mcp.auth.challenge_missing"), "Bearer"),
		flawed("no registration", issuer("registration_endpoint", nil), warns("mcp.auth.registration_missing"), "registration_endpoint"),
		flawed("the 2025-03-26 layout", protection{resourcePath: "/none", issuer: members{"issuer": "$SERVER"}}, warns("mcp.auth.legacy_layout"), ""),
		flawed("another resource", resource("resource", "https://other.example.test/VALUE-MARKER"), invalid, "resource names another origin"),
		flawed("another path", resource("resource", "$SERVER/other"), invalid, "resource names another path"),
		flawed("a fragment", resource("resource", "$SERVER/mcp#x"), warns(remote+"authorization.metadata.invalid"), "fragment"),
		flawed("another issuer", issuer("issuer", "https://other.example.test"), invalid, "issuer names another origin"),
		flawed("no issuers", resource("authorization_servers", []string{}), invalid, "authorization_servers is missing"),
		flawed("an issuer with a query", resource("authorization_servers", []string{"$ISSUER?x=1"}), invalid, "query"),
		flawed("no header method", resource("bearer_methods_supported", []string{"body"}), warns(remote+"authorization.metadata.invalid"), "bearer_methods_supported"),
		flawed("no token endpoint", issuer("token_endpoint", nil), invalid, "token_endpoint is missing"),
		flawed("no authorization endpoint", issuer("authorization_endpoint", nil), invalid, "authorization_endpoint is missing"),
		flawed("no response types", issuer("response_types_supported", nil), invalid, "response_types_supported"),
		flawed("a plain http endpoint", issuer("token_endpoint", "http://"+issuerName+"/token"), invalid, "token_endpoint is plain http"),
		flawed("plain http keys", issuer("jwks_uri", "http://"+issuerName+"/keys"), warns(remote+"authorization.metadata.invalid"), "jwks_uri is plain http"),
		flawed("an endpoint with a fragment", issuer("token_endpoint", "$ISSUER/token#x"), warns(remote+"authorization.metadata.invalid"), "fragment"),
		flawed("no S256", issuer("code_challenge_methods_supported", []string{"plain"}), fails("mcp.auth.pkce_missing"), "S256"),
		flawed("no PKCE", issuer("code_challenge_methods_supported", nil), warns("mcp.auth.pkce_missing"), "is absent"),
		flawed("no document", noOAuth, fails(metadata+"unavailable"), "protected-resource metadata"),
		flawed("no issuer document", protection{issuerPath: "/none"}, fails(metadata+"unavailable"), "authorization server metadata"),
		flawed("one broken issuer", resource("authorization_servers", []string{"$ISSUER", "$ISSUER/gone"}), warns("mcp.auth.issuer_broken"), "issuer 2 of 2"),
		flawed("an empty array", resource("scopes_supported", []string{}), advises(minor), "empty array"),
		flawed("JWT authentication without algorithms", issuer("token_endpoint_auth_methods_supported", []string{"private_key_jwt"}), advises(minor), "signing_alg"),
		flawed("the algorithm none", issuer("token_endpoint_auth_signing_alg_values_supported", []string{"none"}), warns(minor), "none"),
		flawed("unsigned metadata", resource("signed_metadata", "e30.e30."), warns(minor), "signed JWT"),
		flawed("OpenID without keys", protection{issuerPath: openIDPath, issuer: members{"jwks_uri": nil}}, invalid, "jwks_uri"),
		flawed("an unquoted URL", protection{challenge: "Bearer resource_metadata=$SERVER" + pathDocument}, warns(minor), "grammar"),
		flawed("a repeated parameter", protection{challenge: `Bearer scope="a", Scope="b"`}, warns(minor), "repeats"),
		flawed("a quote in a description", protection{challenge: `Bearer error_description="\"x\""`}, advises(minor), "character"),
		{name: "a page in a document's place", base: protection{}.apply, fault: ahead("metadata", page(200, "")), want: invalid, says: "HTML"},
		{name: "metadata on loopback", base: protection{}.apply, fault: resource("authorization_servers", []string{"https://localhost:$PORT"}).apply, want: invalid, says: "not fetched", check: sent("metadata", 1)},
		{name: "a challenge for loopback", base: protection{}.apply, fault: protection{challenge: `Bearer resource_metadata="https://127.0.0.1:$PORT` + pathDocument + `"`}.apply, want: invalid, says: "resource_metadata", check: sent("metadata", 0)},
		{name: "many issuers", base: resource("authorization_servers", strings.Fields(strings.Repeat("$ISSUER ", 9))).apply, check: sent("metadata", 5)},

		{name: "signed in", base: protection{}.apply, plan: withToken, flags: tokenAllowed, card: "authorization=pass reliability.overall=pass", check: fact("probe.auth.resource.found", `"well_known"`)},
		{name: "signed in, OAuth broken", base: protection{}.apply, fault: issuer("token_endpoint", nil).apply, plan: withToken, flags: tokenAllowed, want: invalid, card: "initialize=pass"},
		{name: "a refused credential", base: protection{}.apply, plan: "--header=Authorization: Bearer ${WRONG_TOKEN}", flags: consented + " --allow-env WRONG_TOKEN", want: fails("mcp.auth.credential_refused"), card: "authorization=fail"},
		{name: "a static key", base: noOAuth.apply, plan: withToken, flags: tokenAllowed, card: "authorization=pass gate=pass"},
		{name: "a static key, and a JSON catch-all", base: all(noOAuth.apply, ahead("metadata", jsonBody(`{"status":"ok"}`))), plan: withToken, flags: tokenAllowed, card: "gate=pass"},
		{name: "a key refused with 403", fault: answers("*", status(403)), plan: withToken, flags: tokenAllowed, want: fails("mcp.auth.credential_refused")},
		{name: "a default", plan: "--header=X-Team: ${TEST_TOKEN:-blue}", card: "gate=pass", base: func(f *fake) {
			f.onIf("*", func(x *exchange) bool { return x.header("X-Team") != "blue" }, status(500))
		}},
		unavailable("not allowed", "TEST_TOKEN", "", "--allow-env TEST_TOKEN"),
		unavailable("bound to another origin", "TEST_TOKEN", " --allow-env TEST_TOKEN=https://"+issuerName+":$PORT --allow-env TEST_*", "--allow-env TEST_TOKEN"),
		unavailable("unset", "UNSET_TOKEN", " --allow-env UNSET_TOKEN", "UNSET_TOKEN is not set"),
		unavailable("empty", "EMPTY_TOKEN", " --allow-env EMPTY_TOKEN", "EMPTY_TOKEN is empty"),
		unavailable("with a line break", "BROKEN_TOKEN", " --allow-env BROKEN_TOKEN", "line break"),

		{name: "untrusted", tls: &certificate{untrusted: true}, want: fails(remote + "transport.failed"), says: "untrusted", check: sent("*", 0)},
		{name: "expired", tls: &certificate{lifetime: -2 * day}, want: fails(remote + "transport.failed"), says: "expired"},
		{name: "for another name", tls: &certificate{name: "other.example.test"}, want: fails(remote + "transport.failed"), says: "another name"},
		{name: "expiring", tls: &certificate{lifetime: 5 * day}, want: warns("mcp.tls.certificate_expiring"), says: "5 days", check: fact("probe.connection.tls", `"TLS 1.3"`)},
	}
	for i := range cases {
		if cases[i].tls == nil {
			cases[i].tls = trusted
		}
	}
	return append(cases, works("plain http, all on loopback", protection{}))
}

func sentNoCredential(t *testing.T, f *fake, _ gjson.Result) {
	for _, x := range f.requests("*") {
		if x.header("Authorization") != "" {
			t.Errorf("%s carried a credential", x.what)
		}
	}
}
