package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

const (
	intermittent = "mcp.deployment.intermittent"
	recovered    = "mcp.deployment.recovered"
	slowStart    = "mcp.deployment.slow_start"
)

func TestUnsteadyNetwork(t *testing.T) { checkVerdicts(t, record.LevelStandard, unsteadyCases()) }

// everyRequest passes each request's number, from 1, to applies.
func everyRequest(applies func(n int) bool, answer func(*exchange)) func(*fake) {
	return func(f *fake) {
		var count atomic.Int32
		f.onIf("*", func(*exchange) bool { return applies(int(count.Add(1))) }, answer)
	}
}

func everySecond(answer func(*exchange)) func(*fake) {
	return everyRequest(func(n int) bool { return n%2 == 0 }, answer)
}

// closesAfterEachReply closes the connection and does not say so.
func closesAfterEachReply(f *fake) {
	f.onIf("*", func(x *exchange) bool { return x.Method != http.MethodGet }, func(x *exchange) {
		wire, reply := x.ResponseWriter, httptest.NewRecorder()
		x.ResponseWriter = reply
		x.serve()
		conn, _, _ := http.NewResponseController(wire).Hijack()
		defer conn.Close()
		result := reply.Result()
		result.ContentLength = int64(reply.Body.Len())
		_ = result.Write(conn)
		time.Sleep(5 * time.Millisecond) // long enough for the client to use it again
	})
}

func coldFor(d time.Duration) func(*fake) {
	return func(f *fake) {
		warmUp := sync.OnceFunc(func() { time.Sleep(d) })
		tampering(func(*exchange) { warmUp() })(f)
	}
}

func downFor(d time.Duration, answer func(*exchange)) func(*fake) {
	return func(f *fake) {
		firstAsked := sync.OnceValue(time.Now)
		f.onIf("*", func(*exchange) bool { return time.Since(firstAsked()) < d }, answer)
	}
}

func breaksInTheBody(x *exchange) {
	x.set("Content-Length", "100")
	x.send(http.StatusOK, "application/json", "{")
	_ = http.NewResponseController(x.ResponseWriter).Flush()
	x.reset()
}

func unsteadyCases() []verdict {
	const allWell = "gate=pass reliability.overall=pass"
	return []verdict{
		{name: "one 502", fault: firstOnly("tools/list", status(502)), want: advises(recovered), says: "tools/list got HTTP 502", card: allWell,
			check: fact("probe.retries.attempts.#.[request,status,recovered]", `[["tools/list",502,true]]`)},
		{name: "one 502, without retries", flags: consented + " --retries 0", fault: firstOnly("tools/list", status(502)), want: fails(runtime + "tools_list.invalid"), check: sent("tools/list", 1)},
		{name: "a 502 that stays", fault: answers("tools/list", status(502)), want: fails(runtime + "tools_list.invalid"), check: sent("tools/list", 3)},
		{name: "a 500 is not repeated", fault: firstOnly("tools/list", status(500)), want: fails(runtime + "tools_list.invalid"), check: sent("tools/list", 1)},
		{name: "a reset in the body", fault: firstOnly("prompts/list", breaksInTheBody), want: advises(recovered), card: allWell, check: func(t *testing.T, f *fake, _ gjson.Result) {
			if tries := f.requests("prompts/list"); len(tries) != 2 || tries[0].id() == tries[1].id() {
				t.Error("want two attempts, each with an id of its own")
			}
		}},
		{name: "a stream that is reset once", fault: firstOnly("GET", brokenStream), want: advises(recovered), card: allWell},
		{name: "the reply to a DELETE is lost", want: advises(recovered), card: "termination=pass", fault: firstOnly("DELETE", func(x *exchange) {
			x.fake.forget(x.session())
			x.reset()
		})},
		{name: "every second request gets 502", fault: everySecond(status(502)), want: fails(intermittent), says: "replica"},
		{name: "every second request is reset", fault: everySecond((*exchange).reset), want: fails(intermittent)},
		{name: "a retry meets a lost session", want: []string{"fail mcp.deployment.no_session_affinity", "info " + recovered}, fault: func(f *fake) {
			// Five pings go out together, so the sixth is the repeat.
			f.onIf("ping", func(x *exchange) bool { return x.nth == 1 }, status(502))
			f.onIf("ping", func(x *exchange) bool { return x.nth == 6 }, status(404))
		}},
		{name: "a cold start", fault: coldFor(6 * time.Second), want: advises(slowStart), says: "the first request took", card: allWell},
		{name: "a cold start, without retries", flags: consented + " --retries 0", fault: coldFor(6 * time.Second), want: fails(remote + "transport.timeout")},
		{name: "a deploy that is waited for", flags: consented + " --wait 30s", fault: downFor(3*time.Second, status(502)), want: advises(slowStart), card: allWell},
		{name: "a deploy that never comes up", flags: consented + " --wait 2s", fault: answers("*", status(503)), want: fails(remote + "http_status.invalid")},
		{name: "an idle timeout", observe: "--window=4s", want: warns(reliability + "get.failed"), fault: answers("GET", func(x *exchange) {
			x.events("")
			time.Sleep(time.Second)
			x.reset()
		}), check: func(t *testing.T, _ *fake, server gjson.Result) {
			if fix := server.Get("score.findings.0.suggestedFix").Str; !strings.Contains(fix, "idle timeout") || strings.Contains(fix, "buffering") {
				t.Errorf("the fix is %q", fix)
			}
		}},
	}
}

// passesCleanly allows for advice, which depends on timing here.
func passesCleanly(t *testing.T, server gjson.Result) {
	t.Helper()
	if score := server.Get("score"); score.Get("status").Str != "pass" || score.Get("gate").Str != "pass" || score.Get("scorecard.reliability.overall").Str != "pass" || !server.Get("probe.tools.0").Exists() {
		t.Errorf("got %s\nprobe: %s\nstream: %s", score.Get("findings.#.[id,message]"), server.Get("probe"), server.Get("stream"))
	}
}

func TestConnectionsClosedWithoutNotice(t *testing.T) {
	for range 4 {
		_, server := verdict{}.run(t, record.LevelStandard, closesAfterEachReply)
		passesCleanly(t, server)
	}
}

// limitConnections passes on two connections at a time, and closes any other at once.
func limitConnections(t *testing.T, endpoint string) string {
	upstream, _ := url.Parse(endpoint)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	var open atomic.Int32
	relay := func(client net.Conn) {
		defer client.Close()
		defer open.Add(-1)
		if open.Add(1) > 2 {
			return
		}
		server, err := net.Dial("tcp", upstream.Host)
		if err != nil {
			return
		}
		go func() { _, _ = io.Copy(server, client); server.Close() }()
		_, _ = io.Copy(client, server)
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go relay(client)
		}
	}()
	return "http://" + listener.Addr().String() + upstream.Path
}

func TestProxyThatAllowsTwoConnections(t *testing.T) {
	f, _ := startFake(t, nil, dualEra)
	passesCleanly(t, onlyServer(t, runStages(t, []string{limitConnections(t, f.url)}, consented, "")))
}

// relayTo makes the fake a proxy for a real server.
func relayTo(endpoint string) func(*fake) {
	upstream, _ := url.Parse(endpoint)
	proxy := &httputil.ReverseProxy{FlushInterval: -1, Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(&url.URL{Scheme: "http", Host: upstream.Host}) }}
	return answers("*", func(x *exchange) {
		x.Body = io.NopCloser(strings.NewReader(x.body.Raw))
		proxy.ServeHTTP(x.ResponseWriter, x.Request)
	})
}

func TestFaultOnEachRequestInTurn(t *testing.T) {
	sdk := relayTo(testkit.GoServer(t, "gosdk-events"))
	f, _ := verdict{}.run(t, record.LevelStandard, sdk)
	type position struct {
		kind string
		n    int
	}
	faults := map[string]func(*exchange){"502": status(502), "reset": (*exchange).reset, "stall": (*exchange).hang}
	var positions []position
	for kind := range faults {
		for n := range len(f.requests("*")) {
			positions = append(positions, position{kind, n + 1})
		}
	}
	concurrently(t, positions, func(p position) string { return fmt.Sprint(p.kind, " on ", p.n) }, func(t *testing.T, p position) {
		_, server := verdict{flags: consented + " --timeout 1s"}.run(t, record.LevelStandard, everyRequest(func(n int) bool { return n == p.n }, faults[p.kind]), sdk)
		passesCleanly(t, server)
	})
}

func TestOwnStallFailsNoServer(t *testing.T) {
	for stage, request := range map[string]string{"probe": "tools/list", "sse-observe": "GET"} {
		t.Run(stage, func(t *testing.T) {
			t.Parallel()
			// The reply is ready half a second after the stage has woken, and so 4.5 s after the request.
			dir := t.TempDir()
			f, _ := startFake(t, nil, firstOnly(request, func(x *exchange) {
				testkit.Shell(t, `pid=$(cat "$DIR/pid"); kill -STOP $pid; sleep 4; kill -CONT $pid; sleep 0.5`, "DIR="+dir)
				x.serve()
			}))
			stages := map[string]string{"probe": "probe", "sse-observe": "sse-observe"}
			stages[stage] = `sh -c 'echo $$ > "$DIR/pid"; exec "$@"' - ` + stage
			flags := " --retries 0 " + consented
			server, _ := shellServer(t, `plan "$URL" | `+stages["probe"]+flags+" | "+stages["sse-observe"]+flags+" | score", "URL="+f.url, "DIR="+dir)
			expect(t, server, nil, "", "gate=pass getSse=pass")
		})
	}
}

func TestWaitingFitsTheLowestCeiling(t *testing.T) {
	_, server := verdict{flags: consented + " --wait 8s"}.run(t, record.LevelBasic, downFor(7*time.Second, status(503)))
	expect(t, server, advises(slowStart), "", "gate=pass")
}
