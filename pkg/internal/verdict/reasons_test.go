package verdict

import (
	"testing"

	"mcplumb/pkg/record"
)

func TestStoredSentencesGiveTheirCauses(t *testing.T) {
	finding := func(novelty record.Novelty) record.GateCause {
		return record.GateCause{Kind: record.GateFinding, Rule: "a.bc", Baseline: novelty}
	}
	for sentence, want := range map[string]record.GateCause{
		"fail finding a.bc":     finding(""),
		"new warn finding a.bc": finding(record.NoveltyNew),
		"fail finding a.bc prevents probing, so the baseline does not waive it": finding(record.NoveltyKnown),
		"not checked: no handshake was completed":                               {Kind: record.GateUnchecked},
		"not checked in full: a rate limit cut the checks short":                {},
		"--gate is false: fail finding a.bc":                                    {},
	} {
		if got := StoredReasons(&record.Score{GateReasons: []string{sentence}}); len(got) != 1 || got[0] != (Reason{want, sentence}) {
			t.Errorf("%q gives %v", sentence, got)
		}
	}
}

func TestRewordingKeepsTheCause(t *testing.T) {
	var score record.Score
	Fail(&score, NoHandshake, NoHandshake, ForFinding("a.bc", record.SeverityFail, record.NoveltyNew))
	score.GateReasons = []string{"one", "two"}
	if got := StoredReasons(&score); got[0].Kind != record.GateUnchecked || got[1].Rule != "a.bc" || got[1].Baseline != record.NoveltyNew {
		t.Errorf("got %v", got)
	}
}
