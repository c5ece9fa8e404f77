// Package verdict is what score shares with the stages that repeat its verdict:
// the gate, the reasons against it, and the summary.
package verdict

import (
	"github.com/tidwall/gjson"

	"mcplumb/pkg/record"
)

// Tracker finds the worst gate among a stream's records and summaries. Its
// zero value is ready to use.
type Tracker struct {
	failed   bool
	unscored bool
	// scored and planned say that there are servers with a score, and servers without.
	scored, planned bool
}

// Observe notes one record of any kind.
func (t *Tracker) Observe(r *record.Record) {
	switch r.Kind {
	case record.KindEnd:
		t.noteGate(r.Get("summary"))
		t.scored = t.scored || present(r.Get("summary"))
	case record.KindSource:
		t.noteGate(r.Get("score"))
	case record.KindServer:
		t.noteGate(r.Get("score"))
		switch {
		case present(r.Get("score")):
			t.scored = true
		case present(r.Get("probe")) || present(r.Get("stream")):
			t.unscored = true
		default:
			t.planned = true
		}
	}
}

// noteGate counts anything but "pass" as a failure, so that a damaged score cannot open a gate.
func (t *Tracker) noteGate(holder []byte) {
	if present(holder) && gjson.GetBytes(holder, "gate").Str != string(record.StatusPass) {
		t.failed = true
	}
}

// Failed reports whether any gate failed.
func (t *Tracker) Failed() bool { return t.failed }

// Unscored reports whether a server lacks a score although it was probed or
// observed, or although the rest of the stream has one.
func (t *Tracker) Unscored() bool { return t.unscored || t.scored && t.planned }

func present(member []byte) bool { return member != nil && string(member) != "null" }
