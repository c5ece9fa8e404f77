package stream

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"mcplumb/pkg/record"
)

// PlanDigest combines the digests of a plan's servers, in any order.
func PlanDigest(serverDigests []string) string {
	sums := make([][sha256.Size]byte, len(serverDigests))
	for i, one := range serverDigests {
		sums[i] = sha256.Sum256([]byte(one))
	}
	return sumSorted(sums)
}

func sumSorted(sums [][sha256.Size]byte) string {
	slices.SortFunc(sums, func(a, b [sha256.Size]byte) int { return bytes.Compare(a[:], b[:]) })
	hash := sha256.New()
	for i := range sums {
		hash.Write(sums[i][:])
	}
	return record.FormatDigest(hash.Sum(nil))
}
