package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"

	"mcplumb/pkg/internal/spec"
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
