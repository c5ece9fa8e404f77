package render

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/render/internal/report"
)

func TestReportDoesNotKeepItsRecordsAlive(t *testing.T) {
	const copies, padding = 50, 100_000
	input := strings.Repeat(compared(), copies)
	for _, member := range []string{"probe", "stream", "score"} {
		opening := fmt.Sprintf("%q:{", member)
		input = strings.ReplaceAll(input, opening, opening+`"unknown":"`+strings.Repeat("x", padding)+`",`)
	}
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heap()
	r, err := report.Loader{Streams: cli.Streams{In: strings.NewReader(input), Err: io.Discard}}.Load(context.Background(), nil)
	grown := heap() - before
	if err != nil || len(r.Servers) != 3*copies || grown > copies*padding/2 {
		t.Errorf("%d servers take %d bytes: %v", len(r.Servers), grown, err)
	}
	runtime.KeepAlive(input)
}
