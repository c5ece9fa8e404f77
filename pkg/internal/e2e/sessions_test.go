package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/record"
)

const noAffinity = "mcp.deployment.no_session_affinity"

func holdsAtMost(sessions int) func(*fake) {
	return func(f *fake) {
		f.onIf("initialize", func(*exchange) bool { return f.liveSessions() >= sessions }, status(http.StatusServiceUnavailable))
	}
}

// losesSessions refuses the sessions with these numbers, from 1, as the wrong replica would.
func losesSessions(numbers ...int) func(*fake) {
	return func(f *fake) {
		f.onIf("*", func(x *exchange) bool {
			return slices.ContainsFunc(numbers, func(n int) bool { return x.session() == fmt.Sprint("SESSION-MARKER-", n) })
		}, status(http.StatusNotFound))
	}
}

// endsSessionWithStream does so for the first few streams.
func endsSessionWithStream(streams int) func(*fake) {
	return func(f *fake) {
		var dropped sync.Map
		f.onIf("GET", func(x *exchange) bool { return x.nth <= streams }, func(x *exchange) { dropped.Store(x.session(), x); x.serve() })
		f.onIf("*", func(x *exchange) bool {
			stream, had := dropped.Load(x.session())
			return had && stream.(*exchange).Context().Err() != nil
		}, status(http.StatusNotFound))
	}
}

// opensSessionOnDiscover does as the Python SDK does.
var opensSessionOnDiscover = answers("server/discover", func(x *exchange) {
	x.set("Mcp-Session-Id", x.fake.newSession())
	x.refuse(http.StatusBadRequest, -32600, "")
})

func (f *fake) newSession() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.issued++
	return fmt.Sprint("SESSION-MARKER-", f.issued)
}

func opened(sessions int) func(*testing.T, *fake, gjson.Result) {
	return func(t *testing.T, f *fake, _ gjson.Result) {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.issued != sessions {
			t.Errorf("%d sessions were opened, want %d", f.issued, sessions)
		}
	}
}

func TestSessionLimit(t *testing.T) {
	const key = "--header|Authorization: Bearer ${TEST_TOKEN}"
	signedIn := local + " --allow-env TEST_TOKEN"
	cases := []verdict{
		{name: "healthy", flags: local, says: "not checked: older revisions", card: "reliability.overall=pass"},
		{name: "a cap of four", flags: local, base: holdsAtMost(4), card: "gate=pass"},
		{name: "a session for server/discover", flags: local, base: opensSessionOnDiscover, says: "a second client"},
		{name: "a credential", plan: key, flags: signedIn},
		{name: "a credential, and a session for server/discover", plan: key, flags: signedIn, base: opensSessionOnDiscover},
		{name: "DELETE gets 405", base: answers("DELETE", status(405)), says: "does not end a session"},
		{name: "the first two are lost", flags: local, base: losesSessions(1, 2), want: fails(noAffinity)},
	}
	for i := range cases {
		cases[i].check = opened(3)
	}
	checkVerdicts(t, record.LevelStandard, append(cases,
		verdict{name: "a lost session is replaced", flags: local, base: firstOnly("GET", expired), want: advises("mcp.deployment.recovered"), card: "gate=pass sessionRestart=pass", check: opened(4)},
		verdict{name: "a 404 for a live session", flags: local, base: firstOnly("GET", status(404)), card: "gate=pass sessionRestart=pass", check: opened(4)},
		verdict{name: "it is replaced once", flags: local, base: answers("GET", expired), want: fails(reliability + "session_restart.failed"), check: opened(4)},
		verdict{name: "a second stream", flags: local, base: endsSessionWithStream(9), want: fails(reliability + "disconnect.failed"), says: "once the stream was dropped", check: opened(4)}))
	checkVerdicts(t, record.LevelFull, []verdict{{name: "full", flags: local, check: opened(3)}})
}

func TestSessionsWithConsent(t *testing.T) {
	cases := []verdict{
		{name: "each is deleted once it has served", base: holdsAtMost(2), check: func(t *testing.T, f *fake, server gjson.Result) {
			if opened(12)(t, f, server); f.liveSessions() > 0 {
				t.Errorf("%d sessions are left", f.liveSessions())
			}
		}},
		{name: "none is kept", fault: answers("notifications/initialized", expired), want: fails(remote + "initialized.failed")},
	}
	for _, lost := range [][]int{{1}, {2}, {7}, {11}, {12}, {1, 2, 3, 4, 5, 6, 7, 8}} {
		cases = append(cases, verdict{name: fmt.Sprint("lost: ", lost), base: losesSessions(lost...), want: fails(noAffinity), says: "refused at once", check: func(t *testing.T, _ *fake, server gjson.Result) {
			if fix := server.Get("score.findings.0.suggestedFix").Str; strings.Contains(fix, "hash") || strings.Contains(fix, "Mcp-Session-Id") {
				t.Errorf("the fix suggests the fault: %s", fix)
			}
		}})
	}
	checkVerdicts(t, record.LevelStandard, cases)
}

// Each fault here shows once, and must not be given the cause that it resembles.
func TestCauseNeedsEvidenceThatRepeats(t *testing.T) {
	withoutRetries := consented + " --retries 0"
	checkVerdicts(t, record.LevelStandard, []verdict{
		{name: "compression", flags: withoutRetries, base: firstOnly("GET", (*exchange).hang), card: "getSse=pass"},
		{name: "blocking", flags: withoutRetries, card: "getSse=pass", base: func(f *fake) {
			var stalled atomic.Bool
			f.onIf("ping", func(*exchange) bool { return len(f.requests("GET")) > 0 && !stalled.Swap(true) }, (*exchange).hang)
		}},
		{name: "a refused client", want: advises("mcp.deployment.recovered"), base: func(f *fake) { f.onIf("initialize", func(x *exchange) bool { return x.nth == 2 }, status(500)) }},
		{name: "a displaced client", want: fails("mcp.session.refused"), says: "a second one was not", fault: tampering(func(x *exchange) {
			if x.what == "initialize" && x.nth == 2 {
				x.fake.forget("SESSION-MARKER-1")
			}
		})},
		{name: "a disconnect", fault: endsSessionWithStream(1), want: fails("mcp.session.refused"), says: "a second one was not"},
		{name: "every disconnect", fault: endsSessionWithStream(9), want: fails(reliability + "disconnect.failed"), says: "once the stream was dropped"},
	})
}
