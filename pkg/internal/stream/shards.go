package stream

import (
	"slices"

	"mcplumb/pkg/record"
)

// mergeShards returns nil for a full set. The set is not clean when it mixes
// plans or holds a shard twice.
func mergeShards(parts []*record.Shards) (merged *record.Shards, clean bool) {
	if len(parts) == 0 {
		return nil, true
	}
	merged, clean = &record.Shards{Of: parts[0].Of, PlanDigest: parts[0].PlanDigest}, true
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
