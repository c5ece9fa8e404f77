package record

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/tidwall/gjson"
)

// MaxServers is the most servers in one plan. A longer stream can still be
// scored and rendered, but has no plan digest, which keeps memory flat.
const MaxServers = 100_000

// Frames follows the begin and end records of the input, and works out the
// one frame that a stage writes around its output.
type Frames struct {
	// Summaries holds the summary of each scored frame that was read.
	Summaries []Summary

	begin      *Record
	endExtras  []member
	open       bool
	inFrame    int
	incomplete bool
	filtered   bool
	shards     []*Shards
	servers    int
	digests    [][sha256.Size]byte
	decision   Decision
}

// Read notes one record of the input. The error is a reason why the stream is
// incomplete.
func (f *Frames) Read(r *Record) error {
	switch r.Kind {
	case KindBegin:
		wasOpen := f.open
		f.open, f.inFrame = true, 0
		if f.begin == nil {
			f.begin = r
		}
		if wasOpen {
			f.incomplete = true
			return r.errorf("a new stream begins before the last one ended")
		}
	case KindEnd:
		err := f.readEnd(r)
		f.incomplete = f.incomplete || err != nil
		return err
	case KindServer:
		f.inFrame++
		f.filtered = f.filtered || !f.open
	case KindSource:
		f.filtered = f.filtered || !f.open
	}
	return nil
}

func (f *Frames) readEnd(r *Record) error {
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
	if f.endExtras == nil {
		extras := Record{members: slices.Clone(r.members)}
		extras.Delete("v", "kind", "complete", "partial", "filtered", "servers", "shards", "planDigest", "decision", "summary")
		f.endExtras = extras.members
	}
	if !end.Complete {
		return r.errorf("an earlier stage did not finish")
	}
	return nil
}

// Keep notes a server record that the stage passes on.
func (f *Frames) Keep(server *Record) {
	f.servers++
	plan := gjson.ParseBytes(server.Get("plan"))
	f.decision = f.decision.Strongest(Decision(plan.Get("decision").Str))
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
func (f *Frames) Begin() *Record {
	if f.begin == nil {
		return New(KindBegin, nil)
	}
	return f.begin
}

// End describes everything read and kept so far.
func (f *Frames) End() End {
	shards, clean := mergeShards(f.shards)
	end := End{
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
func (f *Frames) EndRecord(end End) *Record {
	r := New(KindEnd, end)
	r.members = append(r.members, f.endExtras...)
	return r
}

// PlanDigest combines the digests of a plan's servers, in any order.
func PlanDigest(serverDigests []string) string {
	sums := make([][sha256.Size]byte, len(serverDigests))
	for i, digest := range serverDigests {
		sums[i] = sha256.Sum256([]byte(digest))
	}
	return sumSorted(sums)
}

// Digest is the form that every digest in a record has.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return "sha256:" + hex.EncodeToString(sum[:])
}

func sumSorted(sums [][sha256.Size]byte) string {
	slices.SortFunc(sums, func(a, b [sha256.Size]byte) int { return bytes.Compare(a[:], b[:]) })
	hash := sha256.New()
	for i := range sums {
		hash.Write(sums[i][:])
	}
	return "sha256:" + hex.EncodeToString(hash.Sum(nil))
}

// mergeShards returns nil for a full set. The set is not clean when it mixes
// plans or holds a shard twice.
func mergeShards(parts []*Shards) (merged *Shards, clean bool) {
	if len(parts) == 0 {
		return nil, true
	}
	merged, clean = &Shards{Of: parts[0].Of, PlanDigest: parts[0].PlanDigest}, true
	for _, part := range parts {
		if part.Of != merged.Of || part.PlanDigest != merged.PlanDigest {
			clean = false
			continue
		}
		for _, number := range part.Have {
			if number < 1 || number > merged.Of {
				clean = false
				continue
			}
			merged.Have = append(merged.Have, number)
		}
	}
	slices.Sort(merged.Have)
	listed := len(merged.Have)
	merged.Have = slices.Compact(merged.Have)
	clean = clean && merged.Of > 0 && len(merged.Have) == listed
	if len(merged.Have) == merged.Of {
		return nil, clean
	}
	return merged, clean
}
