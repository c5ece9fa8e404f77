package verdict

import (
	"testing"

	"mcplumb/pkg/record"
)

// Stored captures hold these sentences, so they must not be reworded.
func TestStoredReasonsAreRecognised(t *testing.T) {
	for stored, novelty := range map[Reason]record.Novelty{
		"fail finding a.bc":     "",
		"new warn finding a.bc": record.NoveltyNew,
		"fail finding a.bc prevents probing, so the baseline does not waive it": record.NoveltyKnown,
	} {
		if !stored.Cites("a.bc", novelty) || stored.Cites("a.b", novelty) || stored.Unchecked() {
			t.Errorf("%q must cite a.bc alone", stored)
		}
	}
	if Reason("new fail finding a.bc").Cites("a.bc", record.NoveltyKnown) {
		t.Error("a reason about a new finding cites a known one")
	}
	for _, stored := range []Reason{
		"not checked: run probe first, or pass --plan-only", "not checked: the server was not contacted", "not checked: no handshake was completed",
	} {
		if !stored.Unchecked() {
			t.Errorf("%q is not recognised", stored)
		}
	}
}
