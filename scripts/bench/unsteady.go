package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"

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

var disturbances = []struct {
	name string
	spec farmSpec
}{{"a 502 or reset on 1 request in 30", farmSpec{FaultOneIn: 30}}, {"5 requests a second", farmSpec{PerSecond: 5}}}

// unsteady counts the gates that pass for a healthy and a broken server on the Go SDK.
// Each check has a port of its own, so that all run side by side and share no limit.
func (b *bench) unsteady() (rows []row, err error) {
	const healthy, broken = "gosdk-events", "broken"
	program := filepath.Join(b.dir, "servers")
	if _, err := (pipeline{commands: [][]string{{"go", "-C", "testdata/servers/go", "build", "-o", program, "."}}}).run(); err != nil {
		return nil, err
	}
	var list []byte
	for _, mode := range []string{healthy, broken} {
		server, url, err := startChild(program, mode)
		if err != nil {
			return nil, err
		}
		defer server.stop()
		for _, d := range disturbances {
			d.spec.Ports, d.spec.Upstream = checksEach, url
			proxy, err := startFarm(d.spec)
			if err != nil {
				return nil, err
			}
			defer proxy.stop()
			for i, origin := range proxy.origins {
				list = fmt.Appendf(list, `{"name":"%s%s#%d","url":"%s/mcp"}`+"\n", mode, d.name, i, origin)
			}
		}
	}
	passes, err := b.countPasses(list)
	for _, d := range disturbances {
		good, bad := passes[healthy+d.name], passes[broken+d.name]
		rows = append(rows, row{
			"SDK server, " + d.name, fmt.Sprintf("healthy passes %d of %d", good, checksEach), fmt.Sprintf("broken passes %d", bad),
			"at least 99, and 0", good >= checksEach-1 && bad == 0,
		})
	}
	return rows, err
}

// countPasses checks a list of servers, and counts by the part of each name before "#".
func (b *bench) countPasses(list []byte) (map[string]int, error) {
	j := job{target: filepath.Join(b.dir, "checks.ndjson"), level: record.LevelStandard, servers: bytes.Count(list, []byte("\n")), deletes: true}
	if err := os.WriteFile(j.target, list, 0o644); err != nil {
		return nil, err
	}
	if _, err := b.captured(j)(); err != nil {
		return nil, err
	}
	passes := map[string]int{}
	return passes, b.eachServer(j.servers, func(s *record.Server) error {
		if group, _, _ := strings.Cut(s.Name, "#"); s.Score.Gate == record.StatusPass {
			passes[group]++
		}
		return nil
	})
}
