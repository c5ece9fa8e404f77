package e2e

import (
	"cmp"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/record"
)

const (
	loginIncomplete      = "mcp.login.incomplete"
	registrationRefused  = "mcp.login.registration_refused"
	authorizationRefused = "mcp.login.authorization_refused"
	callbackInvalid      = "mcp.login.callback_invalid"
	replyInvalid         = "mcp.login.reply_invalid"
	refreshFailed        = "mcp.login.refresh_failed"
	expiredNot401        = "mcp.login.expired_not_401"
)

// loginCase is a working deployment with one change.
type loginCase struct {
	name   string
	issuer func(*issuer)
	server func(*fake)
	// plan adds flags of plan, separated by |, and flags those of the acting stages.
	plan, flags string
	full        bool
	want        []string
	// says is part of the findings, and fits lists verdicts as "client=fit".
	says, fits string
	// pages is how often the person signs in.
	pages int
	// typeScript names the SDK versions that cannot sign in, list, and go on after the token has expired.
	typeScript string
}

func (c loginCase) start(t *testing.T) (*fake, *issuer) {
	i := new(issuer)
	if c.issuer != nil {
		c.issuer(i)
	}
	f, _ := listenFake(t, nil, i.apply, c.server)
	return f, i
}

func refusingClients(code string, refuses func(sent gjson.Result) bool) func(*issuer) {
	return func(i *issuer) {
		i.refusesClient = func(sent gjson.Result) string { return map[bool]string{true: code}[refuses(sent)] }
	}
}

func refusingAddress(code, part string) func(*issuer) {
	return refusingClients(code, func(sent gjson.Result) bool { return strings.Contains(sent.Get("redirect_uris").Raw, part) })
}

func refusingRequests(code, parameter, part string) func(*issuer) {
	return func(i *issuer) {
		i.refusesRequest = func(query url.Values) string {
			return map[bool]string{true: code}[strings.Contains(query.Get(parameter), part)]
		}
	}
}

func callingBack(name string, values ...string) func(*issuer) {
	return func(i *issuer) { i.callback = func(query url.Values) { query[name] = values } }
}

func needingScope(parameters string, refreshes bool) func(*issuer) {
	return func(i *issuer) {
		i.needs, i.noRefresh, i.seconds = "tools/list", !refreshes, 1e7
		i.narrow = challenge(http.StatusForbidden, `error="insufficient_scope"`+parameters)
	}
}

// beforeTheIssuer lets a hook answer first.
func beforeTheIssuer(hook func(*exchange) bool) func(*fake) {
	return func(f *fake) { f.hooks = slices.Insert(f.hooks, 0, hook) }
}

func loginCases() []loginCase {
	const allWork, allBlocked, metadataError = "codex=works claude-connectors=works sdk-typescript=works", "codex=blocked claude-connectors=blocked sdk-typescript=blocked", "invalid_client_metadata"
	closed := func(code int) loginCase {
		return loginCase{name: "registration answers " + http.StatusText(code), server: at("/register", status(code)),
			want: fails(registrationRefused), says: "an id given beforehand", fits: allBlocked, typeScript: "1 2"}
	}
	ended := func(name string, answer func(*exchange)) loginCase {
		return loginCase{name: "an expired token gets " + name, issuer: func(i *issuer) { i.seconds, i.ended = 3, answer },
			want: fails(expiredNot401), says: "an expired token", fits: allBlocked, pages: 1, typeScript: "1 2"}
	}
	offering := func(member string, value any) func(*issuer) {
		return func(i *issuer) { i.metadata = members{member: value} }
	}
	publicRefused := refusingClients(metadataError, func(sent gjson.Result) bool { return sent.Get("token_endpoint_auth_method").Str == "none" })
	return []loginCase{
		{name: "healthy", fits: allWork, pages: 1},
		{name: "healthy, in full", full: true, fits: allWork, pages: 2},
		{name: "a wrong verifier withdraws the code", issuer: func(i *issuer) { i.burnsCodes = true }, full: true, pages: 3},
		{name: "2026-07-28", server: dualEra, pages: 1},
		// The TypeScript clients of this test speak only Streamable HTTP, and have no client id given.
		{name: "HTTP+SSE", server: func(f *fake) {
			login := f.hooks
			f.hooks = nil
			oldSSE("/messages")(f)
			f.hooks = append(login, f.hooks...)
		}, want: warns("mcp.transport.deprecated_sse"), pages: 1, typeScript: "1 2"},
		{name: "an open handshake", server: beforeTheIssuer(func(x *exchange) bool {
			switch {
			case x.URL.Path != "/mcp":
				return false
			case x.what == http.MethodGet: // a 401 here too would start two sign-ins in the TypeScript client
				status(http.StatusMethodNotAllowed)(x)
			case x.what == "initialize", x.what == "notifications/initialized", x.what == http.MethodDelete:
				x.serve()
			default:
				return false
			}
			return true
		}), fits: allWork, pages: 1},
		{name: "endpoints that have moved", server: beforeTheIssuer(func(x *exchange) bool {
			moved := x.URL.Path == "/register" || x.URL.Path == "/token"
			if moved {
				http.Redirect(x.ResponseWriter, x.Request, x.URL.Path+"/", http.StatusTemporaryRedirect)
			}
			return moved
		}), fits: allWork, pages: 1},
		{name: "an error page for ChatGPT's address", server: beforeTheIssuer(func(x *exchange) bool {
			refused := strings.Contains(x.URL.Query().Get("redirect_uri"), "chatgpt.com")
			if refused {
				http.Redirect(x.ResponseWriter, x.Request, "/home/error?errorId=1", http.StatusFound)
			}
			return refused
		}), full: true, want: warns(authorizationRefused), fits: "chatgpt=blocked codex=works", pages: 2},
		{name: "a client given beforehand", server: at("/register", status(404)), plan: "--oauth-client-id=public", pages: 1, typeScript: "1 2"},
		{name: "a client-id document", issuer: offering("client_id_metadata_document_supported", true), plan: "--oauth-client-id=https://client.example.test/client.json", pages: 1},
		{name: "a client that is not known", plan: "--oauth-client-id=other", want: fails(authorizationRefused), says: "--oauth-redirect", fits: "codex=unknown"},
		{name: "no registration", issuer: offering("registration_endpoint", nil), want: []string{"fail " + loginIncomplete, "warn mcp.auth.registration_missing"}, says: "--oauth-client-id", typeScript: "1 2"},
		{name: "a firewall turns programs away", server: beforeTheIssuer(func(x *exchange) bool {
			robot := x.URL.Path == "/login" && x.header("Cookie") == ""
			if robot {
				page(http.StatusForbidden, "")(x)
			}
			return robot
		}), pages: 1},
		{name: "registration is rate limited", server: beforeTheIssuer(func(x *exchange) bool {
			limited := x.URL.Path == "/register" && strings.Contains(x.sent, "chatgpt")
			if limited {
				x.set("Retry-After", "3600")
				status(http.StatusTooManyRequests)(x)
			}
			return limited
		}), full: true, want: advises("mcp.login.untried"), fits: "codex=works chatgpt=unknown cursor=unknown", pages: 2},

		closed(http.StatusUnauthorized), closed(http.StatusForbidden), closed(http.StatusNotFound),
		{name: "registration demands a scope", issuer: refusingClients(metadataError, func(sent gjson.Result) bool { return !sent.Get("scope").Exists() }), full: true,
			want: warns(registrationRefused), says: "demands a scope, which stops older versions of Codex", fits: "codex=degraded claude-code=works", pages: 2},
		{name: "registration refuses a public client", issuer: publicRefused, want: fails(registrationRefused), says: "public client", fits: "codex=blocked claude-connectors=works", pages: 1, typeScript: "1 2"},
		{name: "registration refuses a public client, in full", issuer: publicRefused, full: true, want: fails(registrationRefused), fits: "codex=blocked claude-connectors=works", pages: 2, typeScript: "1 2"},
		{name: "registration refuses loopback", issuer: refusingAddress(metadataError, "http://"), full: true,
			want: fails(registrationRefused), says: "redirect address", fits: "codex=blocked claude-code=blocked claude-connectors=unknown", typeScript: "1 2"},
		{name: "registration refuses 127.0.0.1", issuer: refusingAddress("invalid_redirect_uri", "127.0.0.1"),
			want: fails(registrationRefused), says: "takes localhost", fits: "codex=blocked claude-code=works", pages: 1, typeScript: "1 2"},
		{name: "registration refuses Claude's address", issuer: refusingAddress("invalid_redirect_uri", "claude.ai"), full: true,
			want: warns(registrationRefused), says: "https://claude.ai/api/mcp/auth_callback", fits: "claude-connectors=blocked chatgpt=works codex=works", pages: 2},
		{name: "registration refuses Cursor's scheme", issuer: refusingAddress(metadataError, "cursor:"), full: true, want: advises(registrationRefused), fits: "cursor=blocked codex=works", pages: 2},
		{name: "a null in the registration reply", issuer: func(i *issuer) { i.registered = members{"client_secret": null} },
			want: fails(replyInvalid), says: "client_secret is null", fits: "sdk-typescript=blocked", pages: 1, typeScript: "1 2"},
		{name: "no redirect_uris in the registration reply", issuer: func(i *issuer) { i.registered = members{"redirect_uris": nil} },
			want: fails(replyInvalid), says: "redirect_uris is missing", pages: 1, typeScript: "1 2"},

		{name: "the authorization endpoint answers 500", server: at("/login", status(500)), want: fails(authorizationRefused), says: "HTTP 500", fits: allBlocked, typeScript: "1 2"},
		{name: "it refuses resource", issuer: refusingRequests("invalid_request", "resource", "http"), want: fails(authorizationRefused), says: "resource parameter", fits: allBlocked, typeScript: "1 2"},
		{name: "it refuses the advertised scope", issuer: refusingRequests("invalid_scope", "scope", "read"), want: fails(authorizationRefused), says: "refuses the scope", typeScript: "1 2"},
		{name: "it refuses ChatGPT's address", issuer: refusingRequests("invalid_request", "redirect_uri", "chatgpt.com"), full: true, want: warns(authorizationRefused), fits: "chatgpt=blocked codex=works", pages: 2},
		{name: "a fixed port", issuer: func(i *issuer) { i.fixedPort = true }, want: warns("mcp.login.port_fixed"), fits: allWork, pages: 1},

		// The SDKs leave the check of state to the application.
		{name: "no state", issuer: callingBack("state"), want: fails(callbackInvalid), says: "lacks state", pages: 1},
		{name: "another state", issuer: callingBack("state", "other"), want: fails(callbackInvalid), says: "state is not", pages: 1},
		{name: "another iss", issuer: callingBack("iss", "https://other.example.test"), want: fails(callbackInvalid), says: "iss is not", pages: 1, typeScript: "2"},
		{name: "no iss, though promised", issuer: offering("authorization_response_iss_parameter_supported", true), want: fails(callbackInvalid), says: "lacks iss", pages: 1, typeScript: "2"},
		{name: "consent is denied", issuer: callingBack("error", "access_denied"), want: fails(loginIncomplete), says: "access_denied", fits: "codex=unknown", pages: 1, typeScript: "1 2"},
		{name: "resource is refused after the page", issuer: callingBack("error", "invalid_target"), want: fails(authorizationRefused), says: "resource parameter", pages: 1, typeScript: "1 2"},
		{name: "the page never comes back", server: at("/login", page(200, "")), flags: "--login-timeout 100ms", want: fails(loginIncomplete), says: "in time", typeScript: "1 2"},

		{name: "the token endpoint wants JSON", issuer: func(i *issuer) { i.jsonOnly = true }, want: fails("mcp.login.token_refused"), says: "form encoding", fits: allBlocked, pages: 1, typeScript: "1 2"},
		{name: "the token endpoint answers with a form", issuer: func(i *issuer) { i.answersForm = true }, want: fails(replyInvalid), says: "form encoding", pages: 1, typeScript: "1 2"},
		{name: "no token_type", issuer: func(i *issuer) { i.issued = members{"token_type": nil} }, want: fails(replyInvalid), says: "token_type is missing", pages: 1, typeScript: "1 2"},
		{name: "expires_in with a fraction", issuer: func(i *issuer) { i.issued = members{"expires_in": 3599.5} }, want: warns(replyInvalid), says: "has a fraction",
			fits: "sdk-typescript=works sdk-go=blocked", pages: 1},
		{name: "a null refresh_token", issuer: func(i *issuer) { i.issued, i.seconds = members{"refresh_token": null}, 1e7 }, want: fails(replyInvalid), says: "refresh_token is null", pages: 1, typeScript: "1 2"},
		{name: "the server refuses its new token", issuer: func(i *issuer) { i.losesAudience = "authorization_code refresh_token" },
			want: fails(credentialRefused), says: "wrong audience", fits: allBlocked, pages: 1, typeScript: "1 2"},
		{name: "a list needs more scope", issuer: needingScope(`, scope="tools"`, false), want: warns("mcp.login.scope_added"), fits: allWork, pages: 2},
		{name: "a list needs more scope, with a refresh token", issuer: needingScope(`, scope="tools"`, true), want: warns("mcp.login.scope_added"), fits: "sdk-typescript=blocked codex=works", pages: 2, typeScript: "1"},
		{name: "a list needs a scope that is not named", issuer: needingScope("", true), want: fails("mcp.login.scope_insufficient"), fits: allBlocked, pages: 1, typeScript: "1 2"},

		{name: "no refresh token", issuer: func(i *issuer) {
			i.noRefresh, i.metadata = true, members{"scopes_supported": []string{"read", "offline_access"}}
		},
			want: warns("mcp.login.refresh_missing"), says: "every 1h0m0s; the issuer offers offline_access", pages: 1},
		{name: "the refresh is refused", issuer: func(i *issuer) { i.refusesRefresh = true }, want: fails(refreshFailed), says: "invalid_grant", fits: allBlocked, pages: 1, typeScript: "1 2"},
		{name: "the refresh loses the audience", issuer: func(i *issuer) { i.losesAudience = "refresh_token" }, want: fails(refreshFailed), says: "refreshed token", pages: 1, typeScript: "1 2"},
		{name: "a short token", issuer: func(i *issuer) { i.seconds = 3 }, pages: 1},
		ended("500", status(500)), ended("403", status(403)), ended("an error", rpcError(-32001)),

		{name: "any verifier", issuer: func(i *issuer) { i.anyVerifier = true }, full: true, want: fails("mcp.security.wrong_verifier_accepted"), fits: allWork, pages: 2},
		{name: "a code twice", issuer: func(i *issuer) { i.keepsCodes = true }, full: true, want: fails("mcp.security.code_reuse_accepted"), pages: 2},
		{name: "any redirect address", issuer: func(i *issuer) { i.anyRedirect = true }, full: true, want: fails("mcp.security.unregistered_redirect_accepted"), pages: -1},

		{name: "a page that is not http", issuer: offering("authorization_endpoint", "file:///etc/passwd"), want: fails(metadata + "invalid"), typeScript: "1 2"},
		{name: "a page on plain http", issuer: offering("authorization_endpoint", "http://"+issuerName+"/login"), want: fails(metadata + "invalid"), typeScript: "1 2"},
	}
}

func TestLogin(t *testing.T) {
	if accuracyMode != "" {
		t.Skip("TestLoginVerdictsWithTheTypeScriptClients compares these")
	}
	t.Setenv("BROWSER", testBrowser())
	concurrently(t, loginCases(), func(c loginCase) string { return c.name }, func(t *testing.T, c loginCase) {
		f, i := c.start(t)
		level := map[bool]record.Level{true: record.LevelFull}[c.full]
		planArgs := slices.DeleteFunc(append(strings.Split(c.plan, "|"), "--login", "--checks="+string(cmp.Or(level, record.LevelStandard)), f.url), func(arg string) bool { return arg == "" })
		flags := consented + " --timeout 20s --token-file " + filepath.Join(t.TempDir(), "tokens") + " " + c.flags
		server := onlyServer(t, runPipeline(t, planArgs, flags+" --allow-login", flags))
		expect(t, server, c.want, "", "")
		if found := server.Get("score.findings").Raw; !strings.Contains(found, c.says) {
			t.Errorf("%q is not in %s", c.says, found)
		}
		for entry := range strings.FieldsSeq(c.fits) {
			name, fit, _ := strings.Cut(entry, "=")
			if got := server.Get("score.clients." + name); got.Get("verdict").Str != fit {
				t.Errorf("%s: want %s, got %s", name, fit, got)
			}
		}
		i.mu.Lock()
		defer i.mu.Unlock()
		if c.pages >= 0 && i.pages != c.pages {
			t.Errorf("the person signed in %d times, want %d", i.pages, c.pages)
		}
		if kept := map[bool]int{true: 1}[server.Get("probe.login.signedIn").Bool() && c.plan == ""]; len(i.clients) != kept {
			t.Errorf("%d registrations are left, want %d", len(i.clients), kept)
		}
		if c.want == nil && f.liveSessions() > 0 {
			t.Error("a session was left open")
		}
		if c.want == nil && (i.refreshes == 0 || server.Get("probe.login.refreshed.reply").Str != "result" || server.Get("score.scorecard.reliability.getSse").Str != "pass") {
			t.Errorf("the refresh or the stream was not checked: %s", server)
		}
		if server.Get("probe.login.stopped").Str == "callback" && slices.ContainsFunc(f.requests("*"), func(x *exchange) bool { return x.URL.Path == "/token" }) {
			t.Error("the code of a refused callback was used")
		}
	})
}
