package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/netguard"
	"mcplumb/pkg/record"
)

// strayConnection sends only the nth connection, from 1, to a replica that knows no session.
func strayConnection(nth int) func(*fake) {
	return func(f *fake) {
		var mu sync.Mutex
		var connections []string
		f.onIf("*", func(x *exchange) bool {
			mu.Lock()
			defer mu.Unlock()
			if !slices.Contains(connections, x.RemoteAddr) {
				connections = append(connections, x.RemoteAddr)
			}
			return slices.Index(connections, x.RemoteAddr) == nth-1 && x.session() != ""
		}, status(http.StatusNotFound))
	}
}

// Whichever new connection reaches another replica, the fault is caught. A
// random balancer over two replicas therefore escapes once in 2^8 runs.
func TestAffinityIsTriedOnEveryNewConnection(t *testing.T) {
	var cases []verdict
	for name, base := range map[string]func(*fake){"tools": all(), "no tools": declares(`{"prompts":{}}`)} {
		for n := range spec.NewConnections {
			cases = append(cases, verdict{name: fmt.Sprint(name, n), tls: trusted, base: all(strayConnection(n+2), base), want: fails(noAffinity), says: "1 of 8"})
		}
	}
	checkVerdicts(t, record.LevelStandard, cases)
}

// connections counts those on which the fake got a request.
func (f *fake) connections() int {
	seen := map[string]bool{}
	for _, x := range f.requests("*") {
		seen[x.RemoteAddr] = true
	}
	return len(seen)
}

func TestServersOfOneOriginShareConnections(t *testing.T) {
	const count = 5
	// No handshake ends before all have begun, so the servers are checked together.
	f, fill := startFake(t, trusted, answers("notifications/initialized", func(x *exchange) {
		for len(x.fake.requests("initialize")) < count {
			time.Sleep(time.Millisecond)
		}
		x.serve()
	}))
	list := fleet(t, func(int) (string, string) { return "s", f.url }, count)
	flags := fill.Replace(local + " --ca-file $CA --resolve " + publicName + ":$PORT:127.0.0.1")
	for _, server := range servers(t, runStages(t, []string{list}, flags, "")) {
		fact("[probe.legacy.affinity.answered,score.gate]", `[8,"pass"]`)(t, f, server)
	}
	used := map[string]map[string]bool{}
	for _, x := range f.requests("*") {
		if used[x.session()] == nil {
			used[x.session()] = map[string]bool{}
		}
		used[x.session()][x.RemoteAddr] = true
	}
	spread := 0
	for session, connections := range used {
		if session != "" && len(connections) == 1+spec.NewConnections {
			spread++
		}
	}
	if alone := count * (2 + spec.NewConnections); spread != count || f.connections() >= alone {
		t.Errorf("%d sessions were tried on enough connections, of which there were %d", spread, f.connections())
	}
}

func TestAtMostFourRequestsAtATime(t *testing.T) {
	var inFlight gauge
	f, _ := startFake(t, nil, inFlight.attach, dualEra)
	runStages(t, []string{f.url}, consented, "")
	if most := inFlight.move(0); most > netguard.Parallel {
		t.Errorf("%d requests ran at once", most)
	}
}

// The second client comes while the first session is still being tried, and neither fault may pass for the other.
func TestReplicasAndOneClientAreToldApart(t *testing.T) {
	afterSecond := func(f *fake, refuses func() bool) {
		f.onIf("*", func(x *exchange) bool {
			return x.session() == "SESSION-MARKER-1" && len(f.requests("initialize")) > 1 && refuses()
		}, status(http.StatusNotFound))
	}
	checkVerdicts(t, record.LevelStandard, []verdict{
		{name: "replicas", want: fails(noAffinity), base: func(f *fake) {
			var requests atomic.Int32
			f.capabilities = `{"tools":{}}`
			afterSecond(f, func() bool { return requests.Add(1) <= 8 })
		}},
		{name: "one client", want: fails("mcp.deployment.single_client"), check: fact("probe.[legacy.affinity.refused,tools.#]", "[0,1]"),
			base: answers("initialize", func(x *exchange) {
				x.fake.forget(fmt.Sprint("SESSION-MARKER-", x.nth-1))
				x.initialize()
			})},
	})
}
