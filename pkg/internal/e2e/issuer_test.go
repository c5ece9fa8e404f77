package e2e

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"
)

// browserCommand makes the test binary a browser, whose person consents to everything.
const browserCommand = "browse"

func init() {
	if len(os.Args) == 3 && os.Args[1] == browserCommand {
		browse(os.Args[2])
		os.Exit(0)
	}
}

// browse follows redirects, and has the cookie of someone who is already logged in.
func browse(page string) {
	u, _ := url.Parse(page)
	jar, _ := cookiejar.New(nil)
	jar.SetCookies(u, []*http.Cookie{{Name: "person", Value: "here"}})
	if response, err := (&http.Client{Jar: jar}).Get(page); err == nil {
		response.Body.Close()
	}
}

func testBrowser() string {
	self, _ := os.Executable()
	return self + " " + browserCommand
}

// issuer is a correct authorization server on a fake's origin, and the check of its tokens. A case changes one thing.
type issuer struct {
	metadata members
	// refusesClient and refusesRequest give the error for a registration or an authorization request, or "".
	refusesClient  func(sent gjson.Result) string
	refusesRequest func(query url.Values) string
	// These change what is sent back. A nil member is left out.
	registered, issued members
	callback           func(query url.Values)
	// seconds is a token's lifetime, and an hour when 0. needs is a method that needs the scope tools.
	seconds int
	needs   string
	// The answers to a token that has ended, and to one with too little scope.
	ended, narrow func(*exchange)

	fixedPort, anyRedirect, anyVerifier, keepsCodes, burnsCodes bool
	jsonOnly, answersForm, noRefresh, refusesRefresh            bool
	// losesAudience names the grants whose tokens are for nobody.
	losesAudience string

	mu sync.Mutex
	// clients holds the registrations, and grants the codes and tokens that are still good.
	clients map[string]gjson.Result
	grants  map[string]*grant
	// pages counts the sign-ins in a browser.
	pages, refreshes int
}

type grant struct {
	url.Values
	until time.Time
	// access is the token that ends when this refresh token is used.
	access string
}

func (i *issuer) apply(f *fake) {
	i.clients, i.grants = map[string]gjson.Result{}, map[string]*grant{}
	metadata := members{"authorization_endpoint": "$ISSUER/login", "token_endpoint_auth_methods_supported": []string{"none", "client_secret_post"}}
	maps.Copy(metadata, i.metadata)
	protection{challenge: `Bearer scope="read"`, issuer: metadata}.apply(f)
	f.hooks = slices.Insert(f.hooks, 0, func(x *exchange) bool {
		i.mu.Lock()
		defer i.mu.Unlock()
		switch path, id, _ := strings.Cut(x.URL.Path[1:], "/"); {
		case path == "register" && x.Method == http.MethodDelete && x.header("Authorization") == "Bearer MANAGE-MARKER":
			delete(i.clients, id)
		case path == "register":
			i.register(x)
		case path == "login":
			i.authorize(x)
		case path == "token":
			i.token(x)
		case path == "expire":
			i.expire()
		default:
			return i.verify(x)
		}
		return true
	})
}

func (i *issuer) expire() {
	for _, g := range i.grants {
		g.until = time.Now()
	}
}

func changed(base, changes members) string {
	maps.Copy(base, changes)
	maps.DeleteFunc(base, func(_ string, value any) bool { return value == nil })
	text, _ := json.Marshal(base)
	return string(text)
}

func (i *issuer) register(x *exchange) {
	if i.refusesClient != nil && i.refusesClient(x.body) != "" {
		oauthError(http.StatusBadRequest, i.refusesClient(x.body))(x)
		return
	}
	id, reply := rand.Text(), members{}
	_ = json.Unmarshal([]byte(x.sent), &reply)
	maps.Copy(reply, members{"client_id": id, "registration_access_token": "MANAGE-MARKER", "registration_client_uri": "http://" + x.Host + "/register/" + id})
	if reply["token_endpoint_auth_method"] != "none" {
		reply["client_secret"] = clientSecret
	}
	i.clients[id] = x.body
	x.send(http.StatusCreated, "application/json", changed(reply, i.registered))
}

// client also knows the ids that were given beforehand.
func (i *issuer) client(id string) gjson.Result {
	switch id {
	case "public", "https://client.example.test/client.json":
		return gjson.Parse(`{"redirect_uris":["http://127.0.0.1/callback"],"token_endpoint_auth_method":"none"}`)
	case "confidential":
		return gjson.Parse(`{"redirect_uris":["http://localhost/back"]}`)
	}
	return i.clients[id]
}

func (i *issuer) authorize(x *exchange) {
	query := x.URL.Query()
	back, err := url.Parse(query.Get("redirect_uri"))
	known := err == nil && slices.ContainsFunc(i.client(query.Get("client_id")).Get("redirect_uris").Array(), func(registered gjson.Result) bool {
		r, _ := url.Parse(registered.Str)
		return i.anyRedirect || registered.Str == back.String() || !i.fixedPort && r.Scheme == "http" && r.Hostname() == back.Hostname() && r.Path == back.Path
	})
	answer := url.Values{"state": query["state"]}
	switch {
	case !known:
		page(http.StatusBadRequest, "invalid_request")(x)
		return
	case i.refusesRequest != nil && i.refusesRequest(query) != "":
		answer.Set("error", i.refusesRequest(query))
	case x.header("Cookie") == "" && !i.anyRedirect:
		page(http.StatusOK, "Sign in")(x)
		return
	default:
		i.pages++
		answer.Set("code", i.issue("CODE", query))
		if i.callback != nil {
			i.callback(answer)
		}
	}
	back.RawQuery = answer.Encode()
	x.set("Location", back.String())
	x.WriteHeader(http.StatusFound)
}

func (i *issuer) issue(kind string, request url.Values) string {
	value := kind + "-MARKER-" + rand.Text()
	i.grants[value] = &grant{Values: request, until: time.Now().Add(time.Duration(cmp.Or(i.seconds, 3600)) * time.Second)}
	return value
}

func (i *issuer) token(x *exchange) {
	form := x.form()
	if i.jsonOnly {
		form = url.Values{}
		for name, value := range x.body.Map() {
			form.Set(name, value.Str)
		}
	}
	kind, presented := form.Get("grant_type"), cmp.Or(form.Get("code"), form.Get("refresh_token"))
	g, refreshing := i.grants[presented], kind == "refresh_token"
	if i.burnsCodes {
		delete(i.grants, presented)
	}
	switch public := i.client(form.Get("client_id")).Get("token_endpoint_auth_method").Str == "none"; {
	case kind == "":
		oauthError(http.StatusBadRequest, "invalid_request")(x)
		return
	case !public && form.Get("client_secret") != clientSecret:
		oauthError(http.StatusUnauthorized, "invalid_client")(x)
		return
	case g == nil || g.Get("client_id") != form.Get("client_id") || refreshing && i.refusesRefresh,
		!refreshing && !i.anyVerifier && oauth2.S256ChallengeFromVerifier(form.Get("code_verifier")) != g.Get("code_challenge"):
		oauthError(http.StatusBadRequest, "invalid_grant")(x)
		return
	case refreshing:
		i.refreshes++
		i.grants[g.access].until = time.Now()
	}
	if !i.keepsCodes {
		delete(i.grants, presented)
	}
	granted := maps.Clone(g.Values)
	if granted.Set("resource", form.Get("resource")); strings.Contains(i.losesAudience, kind) {
		granted.Del("resource")
	}
	access := i.issue("ACCESS", granted)
	reply := members{"access_token": access, "token_type": "Bearer", "expires_in": cmp.Or(i.seconds, 3600)}
	if !i.noRefresh {
		refresh := i.issue("REFRESH", granted)
		reply["refresh_token"], i.grants[refresh].access = refresh, access
	}
	if i.answersForm {
		x.send(http.StatusOK, "application/x-www-form-urlencoded", fmt.Sprintf("access_token=%s&token_type=bearer", access))
		return
	}
	x.send(http.StatusOK, "application/json", changed(reply, i.issued))
}

func challenge(code int, parameters string) func(*exchange) {
	return func(x *exchange) {
		x.set("WWW-Authenticate", "Bearer "+parameters)
		status(code)(x)
	}
}

// verify answers a bad token, and hands a good one on as the token that protection takes.
func (i *issuer) verify(x *exchange) (answered bool) {
	switch g := i.grants[strings.TrimPrefix(x.header("Authorization"), "Bearer ")]; {
	case g == nil:
		return false
	case time.Now().After(g.until) && i.ended != nil:
		i.ended(x)
	case time.Now().After(g.until):
		challenge(http.StatusUnauthorized, `error="invalid_token"`)(x)
	case g.Get("resource") != x.fake.url:
		challenge(http.StatusUnauthorized, `error="invalid_token", error_description="wrong audience"`)(x)
	case x.what == i.needs && !strings.Contains(g.Get("scope"), "tools"):
		i.narrow(x)
	default:
		x.Request = x.Clone(x.Context())
		x.Request.Header.Set("Authorization", "Bearer "+token)
		return false
	}
	return true
}
