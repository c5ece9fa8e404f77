package render

import (
	"slices"
	"strings"
	"testing"
	"time"

	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

func later(s *record.Server, by time.Duration) *record.Server {
	s.Probe.ObservedAt, s.Stream.ObservedAt = someDay.Add(by), someDay.Add(by)
	return s
}

func TestFilesMakeATrendOrOneRun(t *testing.T) {
	const day = 24 * time.Hour
	for name, c := range map[string]struct {
		files        []string
		runs, code   int
		newestServes string
	}{
		"two days":       {[]string{captureOf(&failedRun, broken("a")), captureOf(&passedRun, later(healthy("a"), day))}, 2, 0, "1 server passed"},
		"a second apart": {[]string{captureOf(&passedRun, healthy("a")), captureOf(&failedRun, later(broken("a"), time.Second))}, 2, 1, "failed for 1 server"},
		"two fleets":     {[]string{captureOf(&failedRun, broken("a")), captureOf(&passedRun, later(healthy("b"), time.Minute))}, 0, 1, "1 of 2 servers"},
		"slow shards": {[]string{
			shard(1, 3, &failedRun, broken("a")), shard(2, 3, &passedRun), shard(3, 3, &passedRun, later(healthy("a"), day)),
		}, 0, 1, "1 of 2 servers"},
		"shards of two days": {[]string{
			shard(1, 3, &failedRun, broken("a")), shard(2, 3, &passedRun, healthy("b")), shard(3, 3, &passedRun),
			shard(1, 3, &passedRun, later(healthy("a"), day)), shard(2, 3, &passedRun, later(healthy("b"), day)), shard(3, 3, &passedRun),
		}, 2, 0, "2 servers passed"},
		"an old cut run": {[]string{testkit.Line(record.KindBegin, nil) + testkit.Unframed(healthy("a")), captureOf(&passedRun, later(healthy("a"), day))}, 2, 2, "1 server passed"},
	} {
		t.Run(name, func(t *testing.T) {
			opts := Options{Format: "html"}
			for _, file := range c.files {
				opts.Files = append(opts.Files, save(t, "run.ndjson", file))
			}
			got := run(opts, "")
			if runs := strings.Count(got.out, "<time>"); runs != c.runs || got.code != c.code {
				t.Errorf("%d runs and exit %d, want %d and %d: %s", runs, got.code, c.runs, c.code, got.messages)
			}
			expect(t, got.out, c.newestServes)
			refute(t, got.out, "Partial:", "(partial)")
			slices.Reverse(opts.Files)
			if run(opts, "").out != got.out {
				t.Error("the page depends on the order of the files")
			}
		})
	}
}

func TestTrendTakesAPipe(t *testing.T) {
	opts := Options{Format: "html", Files: []string{"-", save(t, "old.ndjson", captureOf(&failedRun, broken("a")))}}
	expect(t, run(opts, captureOf(&passedRun, later(healthy("a"), 48*time.Hour))).out, "PASS", "2026-03-16", "1 pass", "2026-03-14", "1 fail")
}
