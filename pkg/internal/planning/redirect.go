package planning

import (
	"slices"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// DigestWithoutRedirect is the digest that a derived plan had before redirects
// were followed. It approves nothing, and only tells why an approval has lapsed.
func DigestWithoutRedirect(s record.Server) string {
	s.Plan.ProbeMethods = slices.DeleteFunc(slices.Clone(s.Plan.ProbeMethods), func(m string) bool { return m == spec.FollowedRedirect })
	return serverDigest(&s)
}
