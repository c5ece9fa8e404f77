package planning

import (
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// EarlierDigest is the digest that the first two releases gave a derived plan, and the
// traffic that it has gained since. It approves nothing, and only tells why an approval has lapsed.
func EarlierDigest(s record.Server) (digest string, added []string) {
	s.Plan.ProbeMethods, added = spec.EarlierTraffic(&s.Plan)
	return serverDigest(&s), added
}
