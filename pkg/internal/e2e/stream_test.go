package e2e

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/record"
)

func TestStream(t *testing.T) { checkVerdicts(t, record.LevelBasic, streamCases()) }

var resumable = answers("GET", openStream("id: EVENT-MARKER\ndata: DATA-MARKER\n\n"))

var noListen = answers("subscriptions/listen", func(x *exchange) { x.refuse(404, -32601, "") })

func firstOnly(what string, answer func(*exchange)) func(*fake) {
	return func(f *fake) { f.onIf(what, func(x *exchange) bool { return x.nth == 1 }, answer) }
}

func expired(x *exchange) {
	x.fake.forget(x.session())
	x.serve()
}

func streamCases() []verdict {
	cases := []verdict{
		{name: "405", base: answers("GET", status(405)), card: "getSse=pass sessionPropagation=pass disconnectSafety=skipped reliability.overall=pass"},
		{name: "an event without an id", base: answers("GET", openStream("data: x\n\n")), card: "getSse=pass resumability=skipped disconnectSafety=pass", check: sent("resume", 0)},
		{name: "quiet", card: "getSse=pass disconnectSafety=pass sessionRestart=skipped termination=pass"},
		{name: "a comment is no event", observe: "--expect-event", base: answers("GET", openStream(": ok\n\n")), want: warns(reliability + "get.inconclusive"), card: "getSse=warn disconnectSafety=warn"},
		{name: "a late event, expected", observe: "--expect-event", base: answers("GET", func(x *exchange) {
			x.events("")
			time.Sleep(500 * time.Millisecond)
			openStream("data: x\n\n")(x)
		})},
		{name: "404 without a session", base: stateless, fault: answers("GET", status(404)), want: warns(reliability + "get.status"), check: sent("initialize", 2)},

		{name: "resumed, quiet", base: resumable, card: "resumability=pass", check: func(t *testing.T, f *fake, _ gjson.Result) {
			if resumes := f.requests("resume"); len(resumes) != 1 || resumes[0].header("Last-Event-ID") != "EVENT-MARKER" {
				t.Errorf("got %d resumes, want one from the event's id", len(resumes))
			}
		}},
		{name: "resumed, with an event", base: all(resumable, answers("resume", openStream("id: 2\ndata: x\n\n"))), card: "resumability=pass", check: sent("resume", 1)},
		{name: "retry is honoured", card: "resumability=pass", base: func(f *fake) {
			var told atomic.Int64
			f.on("GET", func(x *exchange) { told.Store(time.Now().UnixNano()); openStream("id: 1\nretry: 400\n\n")(x) })
			f.onIf("resume", func(*exchange) bool { return time.Since(time.Unix(0, told.Load())) < 400*time.Millisecond }, status(500))
		}},
		{name: "an invalid retry", base: answers("GET", openStream("id: 1\nretry: 9999s\n\n")), card: "resumability=pass"},
		{name: "a long retry", fault: answers("GET", openStream("id: 1\nretry: 99999999999999999999999\n\n")), want: warns(reliability + "resume.inconclusive"), card: "resumability=warn", check: sent("resume", 0)},
		{name: "a retry that leaves little time", observe: "--timeout=8s", base: answers("GET", openStream("id: 1\nretry: 4100\n\n")), fault: answers("resume", (*exchange).hang), want: warns(reliability + "resume.inconclusive")},
		{name: "409 once", base: all(resumable, firstOnly("resume", status(409))), card: "resumability=pass", check: sent("resume", 2)},
		{name: "409 twice", base: resumable, fault: answers("resume", status(409)), want: warns(reliability + "resume.status"), check: sent("resume", 2)},

		{name: "restart", base: firstOnly("GET", expired), card: "sessionRestart=pass getSse=pass termination=pass", check: sent("initialize", 3)},
		{name: "restart from the resume", base: all(resumable, answers("resume", expired)), card: "sessionRestart=pass resumability=skipped", check: sent("resume", 1)},
		{name: "a second 404", fault: answers("GET", expired), want: warns(reliability + "session_restart.failed"), card: "sessionRestart=warn", check: sent("GET", 2)},
		{name: "the new handshake fails", base: firstOnly("GET", expired), want: fails(reliability + "session_restart.failed"), fault: func(f *fake) {
			f.onIf("initialize", func(x *exchange) bool { return x.nth == 3 }, status(500))
		}},

		{name: "DELETE gets 405", base: answers("DELETE", status(405)), card: "termination=pass"},
		{name: "DELETE gets 500", fault: answers("DELETE", status(500)), want: warns(reliability + "termination.failed"), card: "termination=warn"},
		{name: "DELETE after a failure", fault: answers("GET", status(500)), want: warns(reliability + "get.status"), card: "termination=pass", check: sent("DELETE", 2)},
		{name: "no consent for DELETE", flags: local, want: advises("mcp.session.left_open"), says: "2 sessions", card: "termination=skipped status=pass", check: sent("DELETE", 0)},

		{name: "listen", base: modernOnly, card: "getSse=pass sessionPropagation=skipped resumability=skipped termination=skipped"},
		{name: "listen, something else first", base: modernOnly, want: warns(reliability + "get.malformed"),
			fault: answers("subscriptions/listen", func(x *exchange) { openStream(x.notification("notifications/tools/list_changed", ""))(x) })},
		{name: "listen, nothing", base: modernOnly, fault: answers("subscriptions/listen", openStream("")), want: warns(reliability + "get.failed"), says: "buffering"},
		{name: "listen, closed", base: modernOnly, fault: answers("subscriptions/listen", closedStream("")), want: warns(reliability + "get.failed")},
		{name: "listen, missing", base: all(modernOnly, declares(`{"tools":{"listChanged":true}}`)), fault: noListen, want: warns(reliability + "get.status")},
		{name: "listen, missing and not promised", base: all(modernOnly, noListen), card: "gate=pass getSse=pass"},

		{name: "a long watch", observe: "--window=1s", base: answers("GET", func(x *exchange) {
			for x.Context().Err() == nil {
				x.events(": keep-alive\n\n")
				time.Sleep(50 * time.Millisecond)
			}
		}), check: func(t *testing.T, _ *fake, server gjson.Result) {
			if get := server.Get("stream.get"); get.Get("keepAliveMs").Num <= 0 || get.Get("longestSilenceMs").Num <= 0 || get.Get("cut").Bool() {
				t.Errorf("the watch gave %s", get)
			}
		}},
		{name: "a long watch, cut", observe: "--window=1s", fault: answers("GET", closedStream("data: {\"jsonrpc\":\"2.0\",\"method\":\"notifications/x\"}\n\n")), want: advises("mcp.stream.cut"), check: fact("stream.get.cut", "true")},
	}
	// A resume goes wrong in the same ways as a first GET.
	for _, way := range []struct {
		name, finding string
		answer        func(*exchange)
	}{
		{"closes without an event", "warn inconclusive", closedStream(": bye\n\n")},
		{"never finishes an event", "warn inconclusive", openStream("data: x\n")},
		{"gets 400", "warn status", status(400)},
		{"gets a page", "warn content_type", page(200, "")},
		{"gets no headers", "fail failed", (*exchange).hang},
		{"is reset", "warn failed", brokenStream},
		{"is too large", "warn failed", endless("text/event-stream", "x")},
		{"has a long id", "warn malformed", openStream("id: " + strings.Repeat("x", 1025) + "\n\n")},
		{"has an id with a space", "warn malformed", openStream("id: a b\n\n")},
	} {
		severity, fault, _ := strings.Cut(way.finding, " ")
		card := "getSse=" + severity
		if fault == "inconclusive" || fault == "malformed" {
			card += " disconnectSafety=" + severity
		}
		cases = append(cases,
			verdict{name: "GET " + way.name, fault: answers("GET", way.answer), want: []string{severity + " " + reliability + "get." + fault}, card: card, check: sent("resume", 0)},
			verdict{name: "resume " + way.name, base: resumable, fault: answers("resume", way.answer), want: warns(reliability + "resume." + fault), card: "getSse=pass resumability=warn"})
	}
	return cases
}

func TestUnobservedStreamIsNotReliable(t *testing.T) {
	f, _ := startFake(t, nil)
	server, code := shellServer(t, `plan "$URL" | probe `+consented+" | score --require-remote-reliability", "URL="+f.url)
	if expect(t, server, nil, "", "reliability.overall=skipped status=pass gate=fail"); code != 1 {
		t.Errorf("exit %d", code)
	}
}
