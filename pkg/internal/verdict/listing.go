package verdict

import "mcplumb/pkg/record"

// The reasons of --listing.
var (
	ListingNotMet    = Because(record.GateRequirement, "--listing: a requirement is not met, and a baseline does not waive it")
	ListingUndecided = Because(record.GateRequirement, "--require-coverage: the run left a requirement of --listing undecided")
)

// NothingListed is the reason when no requirement of a directory could be decided.
func NothingListed(directory, needed string) Reason {
	return Because(record.GateIncomplete, "--listing "+directory+": no requirement could be decided; that takes "+needed)
}
