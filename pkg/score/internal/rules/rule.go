// Package rules turns recorded facts into findings. Each rule is one value in
// a list, in a file named for its topic.
package rules

import (
	"slices"

	"mcplumb/pkg/record"
)

// ID names a rule. Scripts and policies rely on it, so it never changes.
type ID string

// Rule is one kind of fault.
type Rule struct {
	ID       ID              `json:"id"`
	Severity record.Severity `json:"severity"`
	Summary  string          `json:"summary"`
	Why      string          `json:"why"`
	Fix      string          `json:"fix"`
	// Example is a case that breaks the rule.
	Example string `json:"example"`
	// Citation is the URL of the text that the rule rests on.
	Citation string `json:"citation"`
	// Clients says what the fault does to them. Every rule must, if only that it is harmless.
	Clients Effect `json:"clients"`
	// Blocking marks a fault that prevents probing, which a baseline never waives.
	Blocking bool `json:"blocking,omitempty"`

	// Requirements names the requirements of the specification that the rule checks.
	Requirements []string `json:"requirements,omitempty"`

	// parts names the scorecard entries that a finding sets.
	parts parts
	// explains lists the rules whose findings only follow from this one.
	explains []ID
	// preventsContact marks a fault in the plan, which explains every plugin.runtime finding.
	preventsContact bool
	// metByRuns marks a fault that a real client meets when it is tried.
	metByRuns bool
	// A rule has one or more of these checks. seen runs only once an acting stage has.
	seen   func(*view) []hit
	server func(*record.Server) []hit
	source func(*record.Source) []hit
}

// hit is one place where a rule is broken.
type hit struct {
	message  string
	evidence record.Evidence
	// subject tells apart several hits of one rule on one server, and must be stable across runs.
	subject string
	// fixable says that plan fix repairs the fault.
	fixable bool
	// These replace the rule's own when set.
	severity record.Severity
	why, fix string
	clients  Effect
	parts    parts
}

const (
	fail = record.SeverityFail
	warn = record.SeverityWarn
	info = record.SeverityInfo

	remote      = "plugin.runtime.remote."
	reliability = remote + "reliability."
	runtime     = "plugin.runtime."

	legacySpec = "https://modelcontextprotocol.io/specification/2025-11-25/"
	modernSpec = "https://modelcontextprotocol.io/specification/2026-07-28/"
)

// Lookup finds a rule of the catalog.
func Lookup(id string) (Rule, bool) {
	catalog := Catalog()
	if i := slices.IndexFunc(catalog, func(r Rule) bool { return r.ID == ID(id) }); i >= 0 {
		return catalog[i], true
	}
	return Rule{}, false
}

// Blocking reports whether a rule's fault prevents probing.
func Blocking(id string) bool {
	rule, _ := Lookup(id)
	return rule.Blocking
}
