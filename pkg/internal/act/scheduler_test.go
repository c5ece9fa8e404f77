package act

import (
	"sync/atomic"
	"testing"
	"testing/synctest"

	"mcplumb/pkg/record"
)

func TestSchedulerBoundsEachOriginAndTheWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScheduler(&Settings{Concurrency: 3, PerHost: 2})
		release := make(chan struct{})
		var started [2]atomic.Int32
		for i, url := range []string{"https://a.example.test/mcp", "https://b.example.test/mcp"} {
			for range 5 {
				s.submit(&record.Server{Plan: record.Plan{Transport: record.TransportHTTP, URL: url}}, func() {
					started[i].Add(1)
					<-release
				})
			}
		}
		synctest.Wait()
		if a, b := started[0].Load(), started[1].Load(); a != 2 || b != 1 {
			t.Errorf("%d and %d tasks run at once, want 2 and 1", a, b)
		}
		close(release)
		s.wait()
		if total := started[0].Load() + started[1].Load(); total != 10 {
			t.Errorf("%d tasks ran, want 10", total)
		}
	})
}

func TestServersOfOneOriginStartTogether(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScheduler(&Settings{Concurrency: 1, PerHost: 16})
		release := make(chan struct{})
		order := ""
		for _, host := range []string{"x", "a", "b", "a", "b", "a"} {
			s.submit(&record.Server{Plan: record.Plan{Transport: record.TransportHTTP, URL: "https://" + host + ".example.test/mcp"}}, func() {
				<-release
				order += host
			})
		}
		close(release)
		if s.wait(); order != "xaaabb" {
			t.Errorf("they ran in the order %s", order)
		}
	})
}
