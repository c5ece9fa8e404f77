package drift

import (
	"slices"
	"time"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// revisions is what a run showed about the protocol revisions of a server.
type revisions struct {
	served, refused []string
	// listed holds what the server claims and nobody tried.
	listed []string
	// negotiated answered an offer of the newest legacy revision, so none after it is served.
	negotiated string
	modernOnly bool
}

// revisionsOf learns nothing from a server that was down or throttling.
func revisionsOf(probe *record.Probe) revisions {
	if !probe.Connected() || probe.RateLimited() > 0 {
		return revisions{}
	}
	r := revisions{modernOnly: probe.Legacy == nil}
	if probe.Legacy.Ready() {
		r.negotiated = probe.Legacy.Revision
	}
	for _, revision := range probe.Revisions {
		_, notDate := time.Parse(time.DateOnly, revision.Revision)
		switch {
		case notDate != nil:
		case revision.Accepted == nil && revision.Listed:
			r.listed = append(r.listed, revision.Revision)
		case revision.Accepted == nil:
		case *revision.Accepted:
			r.served = append(r.served, revision.Revision)
		default:
			r.refused = append(r.refused, revision.Revision)
		}
	}
	return r
}

func (r revisions) droppedSince(before revisions) []string {
	dropped := slices.DeleteFunc(slices.Concat(before.served, before.listed), func(revision string) bool { return !r.rulesOut(revision) })
	slices.Sort(dropped)
	return dropped
}

func (r revisions) rulesOut(revision string) bool {
	switch {
	case slices.Contains(r.refused, revision):
		return true
	case slices.Contains(r.served, revision), slices.Contains(r.listed, revision), revision >= spec.Rev20260728:
		return false
	}
	return r.modernOnly || r.negotiated != "" && revision > r.negotiated
}
