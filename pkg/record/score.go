package record

import "slices"

// Score is the verdict on one server or config file.
type Score struct {
	// Status is the worst severity among the findings that are not suppressed.
	Status Status `json:"status"`
	// Gate is StatusPass or StatusFail.
	Gate Status `json:"gate"`
	// GateReasons says in words why the gate failed.
	GateReasons []string `json:"gateReasons,omitempty"`
	// GateCauses has the same reasons in the same order, for a program to read.
	GateCauses []GateCause `json:"gateCauses,omitempty"`
	Scorecard  *Scorecard  `json:"scorecard,omitempty"`
	Findings   []Finding   `json:"findings"`
	// Resolved and Drift compare with a baseline.
	Resolved []Finding `json:"resolved,omitempty"`
	Drift    []Drift   `json:"drift,omitempty"`
	// Gaps and Clients are set for an enabled server.
	Gaps       []Gap                        `json:"gaps,omitempty"`
	Clients    map[ClientName]ClientVerdict `json:"clients,omitempty"`
	Unexamined *Unexamined                  `json:"unexamined,omitempty"`
	// Listings has a checklist for each directory of --listing that applies.
	Listings []Checklist `json:"listings,omitempty"`
}

// Gap is a check that applies to a server, is not optional, and was not made.
type Gap string

// The gaps.
const (
	// GapProbe is a server that no stage contacted.
	GapProbe Gap = "probe"
	// GapSignIn is whatever lies behind a 401.
	GapSignIn Gap = "sign-in"
	// GapLists is a list that was not read to its end.
	GapLists Gap = "lists"
	// GapStream is a remote server's event stream.
	GapStream Gap = "stream"
	// GapClients is a real client that the plan tries, and whose trial was not made or broke.
	GapClients Gap = "clients"
	// GapCutShort is whatever a rate limit, the deadline or the request ceiling left out.
	GapCutShort Gap = "cut-short"
)

// Status is the outcome of a check, a server or a run.
type Status string

// The statuses. Unsupported is a capability that a stdio server does not declare.
const (
	StatusPass        Status = "pass"
	StatusWarn        Status = "warn"
	StatusFail        Status = "fail"
	StatusSkipped     Status = "skipped"
	StatusUnsupported Status = "unsupported"
)

// Worst returns the worse of two statuses. Anything that ran outranks what did not.
func (s Status) Worst(other Status) Status {
	order := []Status{StatusSkipped, StatusUnsupported, StatusPass, StatusWarn, StatusFail}
	if slices.Index(order, other) > slices.Index(order, s) {
		return other
	}
	return s
}

// Severity is how much a finding matters.
type Severity string

// The severities.
const (
	SeverityFail Severity = "fail"
	SeverityWarn Severity = "warn"
	SeverityInfo Severity = "info"
)

// Status is the status that a finding of this severity gives: advice passes.
func (s Severity) Status() Status {
	if s == SeverityInfo {
		return StatusPass
	}
	return Status(s)
}

// Finding is one fault, with its cause and its fix.
type Finding struct {
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	// Title is the rule's summary, and Message what was seen on this server.
	Title        string   `json:"title,omitempty"`
	Message      string   `json:"message"`
	Impact       string   `json:"impact"`
	SuggestedFix string   `json:"suggestedFix"`
	Evidence     Evidence `json:"evidence"`
	// Reference is the URL of the specification text.
	Reference   string       `json:"reference,omitempty"`
	Fingerprint string       `json:"fingerprint"`
	Baseline    Novelty      `json:"baseline,omitempty"`
	Suppression *Suppression `json:"suppression,omitempty"`
	// Fixable says that plan fix repairs the fault.
	Fixable bool `json:"fixable,omitempty"`
}

// Evidence is the facts that a finding rests on.
type Evidence struct {
	Revision    string  `json:"revision,omitempty"`
	Method      string  `json:"method,omitempty"`
	Status      int     `json:"status,omitempty"`
	Media       Media   `json:"media,omitempty"`
	Failure     Failure `json:"failure,omitempty"`
	Code        int     `json:"code,omitempty"`
	Requirement string  `json:"requirement,omitempty"`
	Pointer     string  `json:"pointer,omitempty"`
	Tool        string  `json:"tool,omitempty"`
	Document    string  `json:"document,omitempty"`
	Member      string  `json:"member,omitempty"`
	Flag        string  `json:"flag,omitempty"`
	Position    int     `json:"position,omitempty"`
	Count       int     `json:"count,omitempty"`
	// Package is a dependency, and Advisory the id of a vulnerability in it.
	Package  string `json:"package,omitempty"`
	Advisory string `json:"advisory,omitempty"`
	// File is a file of a package, other than its manifest.
	File string `json:"file,omitempty"`
	// Line and Column lie in File, or else in the config; OutputLine in a stdio server's output.
	Line       int `json:"line,omitempty"`
	Column     int `json:"column,omitempty"`
	OutputLine int `json:"outputLine,omitempty"`
}

// Novelty places a finding against a baseline.
type Novelty string

// The novelties.
const (
	NoveltyNew      Novelty = "new"
	NoveltyKnown    Novelty = "known"
	NoveltyResolved Novelty = "resolved"
)

// Suppression is a policy's waiver of a finding.
type Suppression struct {
	Reason string `json:"reason"`
	// Expires is the last day on which it applies, as YYYY-MM-DD.
	Expires string `json:"expires"`
}
