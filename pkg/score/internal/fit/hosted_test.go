package fit

import (
	"testing"

	"mcplumb/pkg/record"
)

func onLocalhost(s *record.Server) {
	s.Plan.URL, s.Plan.NetworkClass = "http://localhost:3000/mcp", record.NetworkLoopbackHTTP
}

func inCursor(s *record.Server) { s.Source = &record.Location{Client: "cursor"} }

func TestTypedLocalURLStandsForTheDeployedOne(t *testing.T) {
	if got := having(judge(onLocalhost), blocked); got != "" {
		t.Errorf("blocked in %q", got)
	}
}

func TestFaultOfTheFileBlocksItsOwnClient(t *testing.T) {
	stopped := func(s *record.Server) { s.Source.Stopped = "the file is refused" }
	if got := having(judge(both(inCursor, stopped)), blocked); got != "cursor" {
		t.Errorf("blocked in %q", got)
	}
}
