package score

import (
	"slices"

	"mcplumb/pkg/record"
)

// firstModern divides the eras. Revisions are dates, and so sort as text.
const firstModern = "2026-07-28"

// revisions is what a run showed about the protocol revisions of a server.
type revisions struct {
	served, refused []string
	// listed is what the server claims; the claim stands unless it was refused.
	listed []string
	// newestLegacy answered an offer of the newest revision, so none after it is served.
	newestLegacy       string
	noLegacy, noModern bool
}

func revisionsOf(probe *record.Probe) revisions {
	var r revisions
	if !probe.Connected() {
		return r
	}
	for _, revision := range probe.Revisions {
		switch {
		case revision.Accepted == nil && revision.Listed:
			r.listed = append(r.listed, revision.Revision)
		case revision.Accepted == nil:
		case *revision.Accepted:
			r.served = append(r.served, revision.Revision)
		default:
			r.refused = append(r.refused, revision.Revision)
		}
	}
	for _, era := range probe.Eras() {
		if era.Ready() && era.Revision != "" {
			r.served = append(r.served, era.Revision)
		}
	}
	if probe.Legacy.Ready() {
		r.newestLegacy = probe.Legacy.Revision
	}
	r.noLegacy = probe.Legacy == nil || turnedDown(&probe.Legacy.Handshake)
	r.noModern = probe.Modern == nil && turnedDown(probe.Discover)
	return r
}

// turnedDown tells a clear refusal from an exchange that proves nothing.
func turnedDown(e *record.Exchange) bool {
	const unauthorized, tooManyRequests = 401, 429
	return e != nil && e.Failure == "" && !e.Answered() && e.Status < 500 && e.Status != unauthorized && e.Status != tooManyRequests
}

func (r revisions) droppedSince(before revisions) []string {
	dropped := slices.DeleteFunc(slices.Concat(before.served, before.listed), func(revision string) bool {
		unlisted := len(r.listed) > 0 && slices.Contains(before.listed, revision) && !slices.Contains(r.listed, revision)
		return slices.Contains(r.served, revision) || !unlisted && !r.rulesOut(revision)
	})
	slices.Sort(dropped)
	return slices.Compact(dropped)
}

func (r revisions) rulesOut(revision string) bool {
	switch {
	case slices.Contains(r.refused, revision):
		return true
	case slices.Contains(r.listed, revision):
		return false
	case revision >= firstModern:
		return r.noModern
	}
	return r.noLegacy || r.newestLegacy != "" && revision > r.newestLegacy
}
