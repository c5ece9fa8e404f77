package render

import (
	"fmt"
	"testing"

	"mcplumb/pkg/internal/testkit"
)

func TestReportsOfARealRun(t *testing.T) {
	healthyURL, brokenURL := testkit.GoServer(t, "gosdk-stateful"), testkit.GoServer(t, "broken")
	capture := testkit.Shell(t, `consent="--allow-network --allow-local-network"
		plan "$HEALTHY" "$BROKEN" | probe $consent | sse-observe $consent | score`, "HEALTHY="+healthyURL, "BROKEN="+brokenURL)
	text := run(Options{}, capture.Stdout)
	if text.code != 1 {
		t.Fatalf("exit %d after %v", text.code, capture)
	}
	expect(t, text.out, "FAIL  the gate failed for 1 of 2 servers", "Fix first", "get.content_type", "Fix: ", brokenURL, healthyURL, "Revisions: ", "2025-11-25")
	refute(t, text.out, "Why the gate failed")
	failures := fmt.Sprint(parseJUnit(t, rendered("junit", capture.Stdout)).outcomes["failure"])
	expect(t, failures, "tools_list.invalid")
	refute(t, failures, "mcplumb.gate")
	expect(t, rendered("html", capture.Stdout), "First request", "tools/list")
	parseMetrics(t, rendered("prometheus", capture.Stdout))
}
