package verdict

import (
	"testing"

	"mcplumb/pkg/record"
)

func TestAReasonCitesOnlyItsOwnFinding(t *testing.T) {
	for _, novelty := range []record.Novelty{"", record.NoveltyNew, record.NoveltyKnown} {
		reason := FindingReason(&record.Finding{ID: "a.bc", Severity: record.SeverityFail, Baseline: novelty})
		if !Cites(reason, "a.bc", novelty) || Cites(reason, "a.b", novelty) {
			t.Errorf("%q must cite a.bc alone", reason)
		}
		if Cites(reason, "a.bc", record.NoveltyKnown) == (novelty == record.NoveltyNew) {
			t.Errorf("%q: only a reason about new findings spares a known one", reason)
		}
	}
}
