package act

import (
	"io"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// usualMemory is the soft limit on the memory of a stage that streams its records.
const usualMemory = 110 << 20

// TuneProcess sets up a process that runs nothing but an acting stage. GOGC and GOMEMLIMIT win over it.
func TuneProcess() {
	// net/http logs what a server sends out of turn.
	log.SetOutput(io.Discard)
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(300)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		fitMemoryLimit(usualMemory)
	}
}

// fitMemoryLimit runs again after each collection. An approval holds the whole
// plan, and under a fixed limit the collector would then run without pause.
func fitMemoryLimit(least int64) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(least, 2*int64(live[0].Value.Uint64())))
	runtime.AddCleanup(new(*byte), fitMemoryLimit, least)
}
