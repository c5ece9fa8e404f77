// Package stream reads a stage's input, relays its records, and tells from the
// begin and end records whether any are missing.
package stream

import (
	"crypto/sha256"
	"errors"

	"mcplumb/pkg/record"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/cli"
)

// MaxServers is the most servers in one plan. A longer stream can still be
// scored and rendered, but has no plan digest, which keeps memory flat.
const MaxServers = 100_000

// ErrCut is input that ends inside a frame.
var ErrCut = cli.Inherited(errors.New("the input was cut: it has a begin record but no end"))

// Frames follows the begin and end records of the input, and works out the
// one frame that a stage writes around its output.
type Frames struct {
	// Summaries holds the summary of each scored frame that was read.
	Summaries []record.Summary

	begin      *record.Record
	firstEnd   *record.Record
	open       bool
	inFrame    int
	incomplete bool
	filtered   bool
	shards     []*record.Shards
	servers    int
	digests    [][sha256.Size]byte
	decision   record.Decision
}

// Read notes one record of the input. The error is a reason why the stream is
// incomplete.
func (f *Frames) Read(r *record.Record) error {
	switch r.Kind {
	case record.KindBegin:
		wasOpen := f.open
		f.open, f.inFrame = true, 0
		if f.begin == nil {
			f.begin = r
		}
		if wasOpen {
			f.incomplete = true
			return errorAt(r, "a new stream begins before the last one ended")
		}
	case record.KindEnd:
		err := f.readEnd(r)
		f.incomplete = f.incomplete || err != nil
		return err
	case record.KindServer:
		f.inFrame++
		f.filtered = f.filtered || !f.open
	case record.KindSource:
		f.filtered = f.filtered || !f.open
		f.decision = f.decision.Strongest(SourceDecision(r))
	}
	return nil
}

// SourceDecision denies a package that is escaped, which may have no server to carry that decision.
func SourceDecision(source *record.Record) record.Decision {
	for _, kind := range gjson.GetBytes(source.Get("problems"), "#.kind").Array() {
		if kind.Str == string(record.ProblemTraversal) {
			return record.DecisionDeny
		}
	}
	return ""
}

func (f *Frames) readEnd(r *record.Record) error {
	wasOpen, servers := f.open, f.inFrame
	f.open, f.inFrame = false, 0
	end, err := r.End()
	if err != nil {
		return err
	}
	lostServers := end.Servers != nil && *end.Servers != servers
	if !wasOpen || lostServers || end.Filtered || end.Partial && end.Shards == nil {
		f.filtered = true
	}
	if end.Shards != nil {
		f.shards = append(f.shards, end.Shards)
	}
	if end.Summary != nil {
		f.Summaries = append(f.Summaries, *end.Summary)
	}
	if f.firstEnd == nil {
		f.firstEnd = r
	}
	if !end.Complete {
		return cli.Inherited(errorAt(r, "an earlier stage did not finish"))
	}
	return nil
}

// Keep notes a server record that the stage passes on.
func (f *Frames) Keep(server *record.Record) {
	f.servers++
	plan := gjson.ParseBytes(server.Get("plan"))
	f.decision = f.decision.Strongest(record.Decision(plan.Get("decision").Str))
	if f.servers <= MaxServers {
		f.digests = append(f.digests, sha256.Sum256([]byte(plan.Get("digest").Str)))
	}
}

// MarkFiltered notes that the stage dropped a server.
func (f *Frames) MarkFiltered() { f.filtered = true }

// MarkIncomplete notes a bad line, an unreadable file or an interrupt.
func (f *Frames) MarkIncomplete() { f.incomplete = true }

// Open reports whether a begin record still lacks its end.
func (f *Frames) Open() bool { return f.open }

// Begin returns the record that opens the output.
func (f *Frames) Begin() *record.Record {
	if f.begin == nil {
		return record.New(record.KindBegin, nil)
	}
	return f.begin
}

// End describes everything read and kept so far.
func (f *Frames) End() record.End {
	shards, clean := mergeShards(f.shards)
	end := record.End{
		Complete: !f.incomplete && !f.open,
		Filtered: f.filtered || !clean,
		Servers:  new(f.servers),
		Shards:   shards,
		Decision: f.decision,
	}
	end.Partial = end.Filtered || shards != nil
	if f.servers <= MaxServers {
		end.PlanDigest = sumSorted(f.digests)
	}
	return end
}

// EndRecord wraps end, with the members of the input's end that are unknown here.
func (f *Frames) EndRecord(end record.End) *record.Record {
	r := record.New(record.KindEnd, end)
	if f.firstEnd != nil {
		r.CopyMembers(f.firstEnd, "complete", "partial", "filtered", "servers", "shards", "planDigest", "decision", "summary")
	}
	return r
}

func errorAt(r *record.Record, cause string) error {
	return &record.LineError{File: r.File, Line: r.Line, Cause: cause}
}
