package e2e

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

const (
	modernRevision = "2026-07-28"
	goodTool       = `{"name":"search","inputSchema":{"type":"object","properties":{"q":{"type":"string"}}}}`
	cacheHints     = `"resultType":"complete","ttlMs":0,"cacheScope":"public"`
)

// fake is a correct MCP server, which a test then breaks in one way.
type fake struct {
	stateless, modern, modernOnly, eventStream bool
	revision, capabilities                     string
	// replyStatus replaces the 200 that comes with a result.
	replyStatus int
	// results replaces a method's result. It holds the members, without braces.
	results map[string]string
	// hooks run first. One that returns true has answered.
	hooks []func(*exchange) bool

	url string

	mu       sync.Mutex
	sessions map[string]bool
	issued   int
	seen     []*exchange
}

// exchange is one request to the fake.
type exchange struct {
	http.ResponseWriter
	*http.Request
	fake *fake
	sent string
	body gjson.Result
	// what is the JSON-RPC method of a POST, "resume", or else the HTTP method.
	what string
	// nth counts the requests with this what, from 1.
	nth int
}

func (f *fake) hook(h func(*exchange) bool) { f.hooks = append(f.hooks, h) }

func (f *fake) on(what string, answer func(*exchange)) {
	f.onIf(what, func(*exchange) bool { return true }, answer)
}

func (f *fake) onIf(what string, applies func(*exchange) bool, answer func(*exchange)) {
	f.hook(func(x *exchange) bool {
		if what != "*" && x.what != what || !applies(x) {
			return false
		}
		answer(x)
		return true
	})
}

func (f *fake) result(method, members string) {
	if f.results == nil {
		f.results = map[string]string{}
	}
	f.results[method] = members
}

func (f *fake) requests(what string) (matching []*exchange) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(f.seen), func(x *exchange) bool { return what != "*" && x.what != what })
}

func (f *fake) liveSessions() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.sessions)
}

func (f *fake) forget(session string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.sessions, session)
}

func (f *fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	x := &exchange{ResponseWriter: w, Request: r, fake: f, sent: string(body), body: gjson.ParseBytes(body), what: r.Method}
	if r.Method == http.MethodPost && gjson.ValidBytes(body) {
		x.what = cmp.Or(x.body.Get("method").Str, x.body.Get("0.method").Str, r.Method)
	} else if r.Header.Get("Last-Event-ID") != "" {
		x.what = "resume"
	} else if strings.Contains(r.URL.Path, "/.well-known/") {
		x.what = "metadata"
	}
	f.mu.Lock()
	f.seen = append(f.seen, x)
	f.mu.Unlock()
	x.nth = len(f.requests(x.what))
	if !slices.ContainsFunc(f.hooks, func(h func(*exchange) bool) bool { return h(x) }) {
		x.serve()
	}
}

func (x *exchange) header(name string) string { return x.Request.Header.Get(name) }
func (x *exchange) set(name, value string)    { x.ResponseWriter.Header().Set(name, value) }
func (x *exchange) session() string           { return x.header("Mcp-Session-Id") }
func (x *exchange) isModern() bool {
	return x.body.Get("params._meta").Map()["io.modelcontextprotocol/protocolVersion"].Exists()
}

func (x *exchange) send(status int, media, body string) {
	x.set("Content-Type", media)
	x.WriteHeader(status)
	_, _ = io.WriteString(x.ResponseWriter, body)
}

func (x *exchange) id() string { return cmp.Or(x.body.Get("id").Raw, x.body.Get("0.id").Raw, "null") }

func (x *exchange) response(members string) string {
	return `{"jsonrpc":"2.0","id":` + x.id() + `,"result":{` + members + `}}`
}

func (x *exchange) reply(members string) {
	switch f := x.fake; {
	case !f.eventStream:
		x.send(cmp.Or(f.replyStatus, http.StatusOK), "application/json", x.response(members))
	case f.replyStatus != 0:
		x.send(f.replyStatus, "text/event-stream", "data: "+x.response(members)+"\n\n")
	default:
		x.events("data: " + x.response(members) + "\n\n")
	}
}

func (x *exchange) refuse(status, code int, data string) {
	x.send(status, "application/json", fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":"no","data":%s}}`, x.id(), code, cmp.Or(data, "null")))
}

func (x *exchange) events(text string) {
	x.set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(x.ResponseWriter, text)
	_ = http.NewResponseController(x.ResponseWriter).Flush()
}

func (x *exchange) hang() { <-x.Context().Done() }

func (x *exchange) reset() { panic(http.ErrAbortHandler) }

// serve answers as a correct server does.
func (x *exchange) serve() {
	f := x.fake
	f.mu.Lock()
	known := f.stateless || f.sessions[x.session()]
	f.mu.Unlock()
	switch version := x.header("Mcp-Protocol-Version"); {
	case x.URL.Path != "/mcp":
		x.send(http.StatusNotFound, "text/plain", "not found")
	case x.header("Origin") != "":
		x.send(http.StatusForbidden, "text/plain", "origin")
	case x.body.Get("result").Exists() || x.body.Get("error").Exists():
		x.WriteHeader(http.StatusAccepted)
	case x.what == http.MethodPost:
		x.refuse(http.StatusBadRequest, -32700, "")
	case x.isModern() && (f.modern || f.modernOnly):
		x.serveModern()
	case f.modernOnly:
		x.refuse(http.StatusBadRequest, -32022, `{"supported":["2026-07-28"]}`)
	case x.what == "initialize":
		x.initialize()
	case version == modernRevision || version < "2024":
		x.refuse(http.StatusBadRequest, -32000, "")
	case !known:
		x.refuse(http.StatusNotFound, -32001, "")
	default:
		x.serveSession()
	}
}

func (x *exchange) initialize() {
	f := x.fake
	revision := x.body.Get("params.protocolVersion").Str
	if f.revision != "" || revision < "2024" {
		revision = cmp.Or(f.revision, "2025-11-25")
	}
	if !f.stateless && x.ResponseWriter.Header().Get("Mcp-Session-Id") == "" {
		f.mu.Lock()
		if f.issued++; f.sessions == nil {
			f.sessions = map[string]bool{}
		}
		id := fmt.Sprint("SESSION-MARKER-", f.issued)
		f.sessions[id] = true
		f.mu.Unlock()
		x.set("Mcp-Session-Id", id)
	}
	x.reply(cmp.Or(f.results["initialize"], fmt.Sprintf(`"protocolVersion":%q,"capabilities":%s,"serverInfo":{"name":"fake","version":"1"}`, revision, f.declared())))
}

func (f *fake) declared() string {
	return cmp.Or(f.capabilities, `{"tools":{},"resources":{},"prompts":{}}`)
}

func (x *exchange) serveSession() {
	switch result, known := x.fake.resultOf(x.what); {
	case x.what == http.MethodGet || x.what == "resume":
		x.events("")
		x.hang()
	case x.what == http.MethodDelete:
		x.fake.forget(x.session())
	case x.id() == "null":
		x.WriteHeader(http.StatusAccepted)
	case x.what == "tasks/get" || x.body.Get("params.cursor").Exists():
		x.refuse(http.StatusOK, -32602, "")
	case known:
		x.reply(result)
	default:
		x.refuse(http.StatusOK, -32601, "")
	}
}

func (f *fake) resultOf(method string) (members string, known bool) {
	if members, known = f.results[method]; known {
		return members, true
	}
	if capability, _, _ := strings.Cut(method, "/"); method != "ping" && !gjson.Get(f.declared(), capability).Exists() {
		return "", false
	}
	members, known = map[string]string{
		"ping": "", "tools/list": `"tools":[` + goodTool + `]`, "prompts/list": `"prompts":[{"name":"p"}]`, "tasks/list": `"tasks":[]`,
		"resources/list": `"resources":[{"uri":"note://a","name":"a"}]`, "resources/templates/list": `"resourceTemplates":[]`,
	}[method]
	return members, known
}

func (x *exchange) serveModern() {
	meta := x.body.Get("params._meta").Map()
	version := meta["io.modelcontextprotocol/protocolVersion"].Str
	switch result, known := x.fake.resultOf(x.what); {
	case x.header("Mcp-Method") != x.what || x.header("Mcp-Protocol-Version") != version:
		x.refuse(http.StatusBadRequest, -32020, "")
	case version != modernRevision:
		x.refuse(http.StatusBadRequest, -32022, `{"supported":["2026-07-28"]}`)
	case !meta["io.modelcontextprotocol/clientCapabilities"].Exists():
		x.refuse(http.StatusBadRequest, -32602, "")
	case x.what == "server/discover":
		x.reply(cmp.Or(result, cacheHints+`,"supportedVersions":["2026-07-28"],"capabilities":`+x.fake.declared()))
	case x.what == "subscriptions/listen":
		x.events(x.notification("notifications/subscriptions/acknowledged", `"notifications":{"toolsListChanged":true},`))
		x.hang()
	case known:
		x.reply(result + "," + cacheHints)
	default:
		x.refuse(http.StatusNotFound, -32601, "")
	}
}

func (x *exchange) notification(method, params string) string {
	return `data: {"jsonrpc":"2.0","method":"` + method + `","params":{` + params + `"_meta":{"io.modelcontextprotocol/subscriptionId":` + x.id() + "}}}\n\n"
}

// The answers that many cases share.

func status(code int) func(*exchange) {
	return func(x *exchange) { x.send(code, "text/plain", "refused") }
}

func page(code int, html string) func(*exchange) {
	return func(x *exchange) { x.send(code, "text/html", "<html>"+html) }
}

func jsonBody(body string) func(*exchange) {
	return func(x *exchange) { x.send(http.StatusOK, "application/json", strings.ReplaceAll(body, "$ID", x.id())) }
}

func rpcError(code int) func(*exchange) {
	return func(x *exchange) { x.refuse(http.StatusOK, code, "") }
}

func openStream(text string) func(*exchange) {
	return func(x *exchange) {
		x.events(text)
		x.hang()
	}
}

func closedStream(text string) func(*exchange) { return func(x *exchange) { x.events(text) } }

func brokenStream(x *exchange) {
	x.events(": hello\n\n")
	time.Sleep(20 * time.Millisecond)
	x.reset()
}

func endless(media, piece string) func(*exchange) {
	return func(x *exchange) {
		x.set("Content-Type", media)
		for chunk := strings.Repeat(piece, 1<<14/len(piece)); x.Context().Err() == nil; {
			if _, err := io.WriteString(x.ResponseWriter, chunk); err != nil {
				return
			}
		}
	}
}

func redirect(location string) func(*exchange) {
	return func(x *exchange) {
		x.set("Location", location)
		x.WriteHeader(http.StatusTemporaryRedirect)
	}
}

func answers(what string, answer func(*exchange)) func(*fake) {
	return func(f *fake) { f.on(what, answer) }
}

func returns(method, members string) func(*fake) { return func(f *fake) { f.result(method, members) } }

func all(changes ...func(*fake)) func(*fake) {
	return func(f *fake) {
		for _, change := range changes {
			change(f)
		}
	}
}

func stateless(f *fake)  { f.stateless = true }
func dualEra(f *fake)    { f.modern = true }
func modernOnly(f *fake) { f.modernOnly = true }

func declares(capabilities string) func(*fake) {
	return func(f *fake) { f.capabilities = capabilities }
}

func negotiates(revision string) func(*fake) { return func(f *fake) { f.revision = revision } }
