package rules

// ListingID is the rule of score --listing. Package clients holds the requirements.
const ListingID ID = "mcp.listing.not_met"

func listingRules() []Rule {
	return []Rule{{
		ID: ListingID, Severity: fail, Clients: harmless,
		Summary:  "A requirement of a directory is not met (only under --listing)",
		Why:      "The directory refuses the submission, although clients may work.",
		Fix:      "Meet the requirement. The checklist gives its source.",
		Example:  "A tool without a title, under --listing claude",
		Citation: "https://modelcontextprotocol.io/registry/about",
	}}
}
