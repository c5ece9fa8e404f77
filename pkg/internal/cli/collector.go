package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Pace says how much garbage may gather between collections. One GOGC does not
// suit both a small heap, which it collects too often, and a large one, which it multiplies.
type Pace struct {
	// Bytes is the garbage aimed at. It is kept between these percentages of the live heap.
	Bytes                     uint64
	LeastPercent, MostPercent uint64
}

// Apply paces the collector for the rest of the process, unless GOGC is set. GOMEMLIMIT holds too.
func (p Pace) Apply() {
	if os.Getenv("GOGC") == "" {
		p.adjust()
	}
}

// adjust runs again after each collection.
func (p Pace) adjust() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := 100 * p.Bytes / max(live[0].Value.Uint64(), 1)
	debug.SetGCPercent(int(min(max(percent, p.LeastPercent), p.MostPercent)))
	runtime.AddCleanup(new(*byte), Pace.adjust, p)
}
