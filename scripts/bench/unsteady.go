package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"

	"golang.org/x/time/rate"

	"mcplumb/pkg/record"
)

// checksEach is how many times each server is checked under each disturbance.
const checksEach = 100

// disturb puts the spec's faults and rate limit before one port's handler.
func (spec farmSpec) disturb(next http.HandlerFunc) http.HandlerFunc {
	limiter := rate.NewLimiter(rate.Limit(spec.PerSecond), 1)
	return func(w http.ResponseWriter, r *http.Request) {
		switch faulty := spec.FaultOneIn > 0 && rand.N(spec.FaultOneIn) == 0; {
		case spec.PerSecond > 0 && !limiter.Allow():
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		case faulty && rand.N(2) == 0:
			w.WriteHeader(http.StatusBadGateway)
		case faulty:
			panic(http.ErrAbortHandler)
		default:
			next(w, r)
		}
	}
}

// unsteady counts the gates that pass for a healthy and a broken server on the Go SDK.
func (b *bench) unsteady() (rows []row, err error) {
	servers := filepath.Join(b.dir, "servers")
	if err := goBuild("testdata/servers/go", servers, "."); err != nil {
		return nil, err
	}
	for _, disturbance := range []struct {
		name string
		spec farmSpec
	}{{"a 502 or reset on 1 request in 30", farmSpec{FaultOneIn: 30}}, {"5 requests a second", farmSpec{PerSecond: 5}}} {
		healthy, err := b.countPasses(servers, "gosdk-events", disturbance.spec)
		if err != nil {
			return nil, err
		}
		broken, err := b.countPasses(servers, "broken", disturbance.spec)
		if err != nil {
			return nil, err
		}
		const passes = "healthy passes %d of %d, broken %d"
		rows = append(rows, row{
			"SDK server, " + disturbance.name, fmt.Sprintf(passes, healthy.now, checksEach, broken.now),
			b.Release + ": " + fmt.Sprintf(passes, healthy.released, checksEach, broken.released),
			"at least 99, and 0", healthy.now >= checksEach-1 && broken.now == 0,
		})
	}
	return rows, nil
}

type passes struct{ now, released int }

// countPasses gives each check a port of its own, so that they run side by side and share no limit.
func (b *bench) countPasses(program, mode string, spec farmSpec) (count passes, err error) {
	server, url, err := startChild(program, mode)
	if err != nil {
		return count, err
	}
	defer server.stop()
	spec.Ports, spec.Upstream = checksEach, url
	proxy, err := startFarm(spec)
	if err != nil {
		return count, err
	}
	defer proxy.stop()
	var list []byte
	for i, origin := range proxy.origins {
		entry, _ := json.Marshal(map[string]string{"name": fmt.Sprint("check-", i), "url": origin + "/mcp"})
		list = append(append(list, entry...), '\n')
	}
	j := job{target: filepath.Join(b.dir, "checks.ndjson"), level: record.LevelStandard, servers: checksEach, deletes: true}
	old, err := b.release()
	if err == nil {
		err = os.WriteFile(j.target, list, 0o644)
	}
	if err == nil {
		count.now, err = b.passingGates(j)
	}
	if err == nil {
		count.released, err = old.passingGates(j)
	}
	return count, err
}

func (b *bench) passingGates(j job) (count int, err error) {
	if _, err := b.captured(j)(); err != nil {
		return 0, err
	}
	err = b.eachServer(j.servers, func(s *record.Server) error {
		if s.Score.Gate == record.StatusPass {
			count++
		}
		return nil
	})
	return count, err
}
