package e2e

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/tidwall/gjson"

	"mcplumb/pkg/record"
)

const (
	followed       = "mcp.http.redirect_followed"
	framingRefused = "mcp.http.framing_refused"
	framingUnusual = "mcp.http.framing_unusual"
)

// moved redirects /mcp, and serves it at the path of location instead.
func moved(code int, location string) func(*fake) {
	return func(f *fake) {
		f.hook(func(x *exchange) bool {
			if x.URL.Path != "/mcp" {
				x.URL.Path = "/mcp"
				return false
			}
			x.set("Location", location)
			x.WriteHeader(code)
			return true
		})
	}
}

func TestRedirects(t *testing.T) {
	refused := fails("mcp.http.redirect")
	checkVerdicts(t, record.LevelFull, []verdict{
		{name: "307 to the slash", fault: moved(307, "/mcp/"), want: warns(followed), says: "/mcp/; it was followed", card: "gate=pass reliability.overall=pass", check: fact("probe.tools.#", "1")},
		{name: "308 from the slash", url: "http://127.0.0.1:$PORT/mcp/", want: warns(followed), says: "/mcp; it was followed", card: "gate=pass", base: func(f *fake) {
			f.onIf("*", func(x *exchange) bool { return x.URL.Path == "/mcp/" }, func(x *exchange) { http.Redirect(x.ResponseWriter, x.Request, "/mcp", http.StatusPermanentRedirect) })
		}},
		{name: "to another path, signed in", tls: trusted, plan: "--header|Authorization: Bearer ${TEST_TOKEN}", flags: tokenAllowed,
			base: all(dualEra, moved(307, "/PATH-MARKER#top"), protection{}.apply), want: warns(followed), says: "another path", card: "gate=pass authorization=pass"},
		{name: "the endpoint of HTTP+SSE", want: append(warns(followed), "warn mcp.transport.deprecated_sse"), says: "endpoint event", card: "gate=pass", base: func(f *fake) {
			oldSSE("/post")(f)
			f.hooks = append([]func(*exchange) bool{func(x *exchange) bool {
				if x.URL.Path == "/post" {
					redirect("/messages")(x)
				}
				return x.URL.Path == "/post"
			}}, f.hooks...)
		}},
		{name: "302", fault: moved(302, "/mcp/"), want: refused, check: sent("*", 2)},
		{name: "no Location", fault: moved(307, ""), want: refused, check: sent("*", 2)},
	})
}

func TestRedirectElsewhereIsNotContacted(t *testing.T) {
	other, _ := startFake(t, nil)
	withLogin := func(f *fake) { moved(307, strings.Replace(f.url, "//", "//user:MARKER@", 1)+"/")(f) }
	for _, fault := range []func(*fake){moved(307, other.url), moved(308, strings.TrimPrefix(other.url, "http:")+"/"), withLogin} {
		f, server := verdict{}.run(t, record.LevelStandard, fault)
		expect(t, server, fails("mcp.http.redirect"), "not followed", "gate=fail")
		sent("*", 2)(t, f, server)
	}
	sent("*", 0)(t, other, gjson.Result{})
}

// framed answers as the fake does, in bytes that frame makes from the head, which lacks a length and its blank line, and the body.
func framed(what string, frame func(head, body string) string) func(*fake) {
	return func(f *fake) {
		streams := func(x *exchange) bool { return what == "*" && x.what == http.MethodGet }
		f.onIf(what, func(x *exchange) bool { return !streams(x) }, func(x *exchange) {
			conn, _, _ := http.NewResponseController(x.ResponseWriter).Hijack()
			defer conn.Close()
			reply := httptest.NewRecorder()
			x.ResponseWriter = reply
			x.serve()
			var head strings.Builder
			fmt.Fprintf(&head, "HTTP/1.1 %d Fine\r\nConnection: close\r\n", reply.Code)
			_ = reply.Header().Write(&head)
			_, _ = io.WriteString(conn, frame(head.String(), reply.Body.String()))
		})
	}
}

func length(body string) string { return fmt.Sprintf("Content-Length: %d\r\n", len(body)) }

func sized(head, body string) string { return head + length(body) + "\r\n" + body }

func inChunks(head, body, trailer string) string {
	if body != "" {
		body = fmt.Sprintf("%x\r\n%s\r\n", len(body), body)
	}
	return head + "Transfer-Encoding: chunked\r\n\r\n" + body + "0\r\n" + trailer + "\r\n"
}

func filler(bytes int) string { return "X-Filler: " + strings.Repeat("x", bytes) + "\r\n" }

func compress[W io.WriteCloser](newWriter func(io.Writer) W, text string) string {
	var out bytes.Buffer
	w := newWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func zipped(text string) string { return compress(gzip.NewWriter, text) }

func encoded(coding string, encode func(string) string) func(head, body string) string {
	return func(head, body string) string { return sized(head+"Content-Encoding: "+coding+"\r\n", encode(body)) }
}

func twoLengths(head, body string) string { return sized(head+length(body), body) }

// A framing is one way to put a reply into bytes. Node's fetch throws on just those that fail.
type framing struct {
	name  string
	want  []string
	frame func(head, body string) string
}

func framings() []framing {
	refused, unusual, broken := fails(framingRefused), warns(framingUnusual), fails(remote+"transport.failed")
	rawDeflate := func(w io.Writer) *flate.Writer { z, _ := flate.NewWriter(w, 1); return z }
	return []framing{
		{"20 KB of headers", refused, func(h, b string) string { return sized(h+filler(20_000), b) }},
		{"two lengths", refused, twoLengths},
		{"a length and chunks", refused, func(h, b string) string { return inChunks(h+length(b), b, "") }},
		{"a length and identity", refused, func(h, b string) string { return sized(h+"Transfer-Encoding: identity\r\n", b) }},
		{"LF alone", refused, func(h, b string) string { return strings.ReplaceAll(sized(h, b), "\r", "") }},
		{"an unasked 100", refused, func(h, b string) string { return "HTTP/1.1 100 Continue\r\n\r\n" + sized(h, b) }},

		{"two different lengths", broken, func(h, b string) string { return sized(h+length(b+" "), b) }},
		{"gzip and more", broken, encoded("gzip", func(b string) string { return zipped(b) + strings.Repeat("junk", 4) })},
		{"gzip in name only", broken, encoded("gzip", strings.Clone)},
		{"a 20 KB trailer", fails(remote + "transport.response_too_large"), func(h, b string) string {
			return inChunks(strings.Replace(h, "Connection: close\r\n", "", 1), b, filler(20_000))
		}},

		{"a 6 KB trailer", unusual, func(h, b string) string { return inChunks(h, b, filler(6000)) }},
		{"identity", unusual, func(h, b string) string { return h + "Transfer-Encoding: identity\r\n\r\n" + b }},
		{"chunked twice", unusual, func(h, b string) string { return inChunks(h+"Transfer-Encoding: chunked\r\n", b, "") }},
		{"deflate", unusual, encoded("deflate", func(b string) string { return compress(zlib.NewWriter, b) })},
		{"raw deflate", unusual, encoded("deflate", func(b string) string { return compress(rawDeflate, b) })},
		{"br", unusual, encoded("br", func(b string) string { return compress(brotli.NewWriter, b) })},
		{"gzip twice", unusual, encoded("gzip, gzip", func(b string) string { return zipped(zipped(b)) })},
		{"padded gzip", unusual, encoded("gzip", func(b string) string { return zipped(b) + strings.Repeat("\x00", 64) })},
		{"unfinished gzip", unusual, encoded("gzip", func(b string) string { z := zipped(b); return z[:len(z)-8] })},

		{"15 KB of headers", nil, func(h, b string) string { return sized(h+filler(15_000), b) }},
		{"early hints", nil, func(h, b string) string { return "HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + sized(h, b) }},
		{"gzip in two parts", nil, encoded("gzip", func(b string) string { return zipped(b[:len(b)/2]) + zipped(b[len(b)/2:]) })},
		{"a charset for an encoding", nil, encoded("utf-8", strings.Clone)},
	}
}

func TestFraming(t *testing.T) {
	cases := []verdict{
		{name: "only a list", fault: framed("tools/list", twoLengths), want: fails(framingRefused), says: "tools/list has more than one Content-Length", check: fact("probe.tools.#", "1")},
		{name: "only DELETE", fault: framed("DELETE", twoLengths), want: warns(framingRefused), card: "gate=pass"},
		{name: "large headers over HTTP/2", tls: trusted, want: fails(framingRefused), fault: answers("initialize", func(x *exchange) {
			x.set("X-Filler", strings.Repeat("x", 20_000))
			x.serve()
		})},
	}
	for _, c := range framings() {
		cases = append(cases, verdict{name: c.name, base: all(stateless, framed("*", c.frame)), want: c.want})
	}
	checkVerdicts(t, record.LevelStandard, cases)
}
