package record

import "slices"

// Score is the verdict on one server or config file.
type Score struct {
	// Status is the worst severity among the findings that are not suppressed.
	Status Status `json:"status"`
	// Gate is StatusPass or StatusFail.
	Gate Status `json:"gate"`
	// GateReasons says in words why the gate failed.
	GateReasons []string   `json:"gateReasons,omitempty"`
	Scorecard   *Scorecard `json:"scorecard,omitempty"`
	Findings    []Finding  `json:"findings"`
	// Resolved and Drift compare with a baseline.
	Resolved []Finding `json:"resolved,omitempty"`
	Drift    []Drift   `json:"drift,omitempty"`
}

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
	// Line and Column lie in the config file; OutputLine in a stdio server's output.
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

// Drift is a change since the baseline.
type Drift struct {
	Kind    DriftKind `json:"kind"`
	Message string    `json:"message"`
	// Server is set in the summary, where the server itself is gone.
	Server string `json:"server,omitempty"`
	// Subject is a tool's name digest, or a revision.
	Subject string `json:"subject,omitempty"`
}

// DriftKind is one of a closed set.
type DriftKind string

// The kinds of drift.
const (
	DriftServerGone         DriftKind = "server_gone"
	DriftToolAdded          DriftKind = "tool_added"
	DriftToolRemoved        DriftKind = "tool_removed"
	DriftSchemaChanged      DriftKind = "schema_changed"
	DriftDescriptionChanged DriftKind = "description_changed"
	DriftRevisionDropped    DriftKind = "revision_dropped"
	DriftAuthDropped        DriftKind = "authorization_dropped"
)

// Summary is the verdict on a whole stream.
type Summary struct {
	Status Status `json:"status"`
	Gate   Status `json:"gate"`
	// GateReasons holds the reasons that belong to no single server.
	GateReasons []string `json:"gateReasons,omitempty"`
	// PlanOnly says that the gate looked at the plan alone.
	PlanOnly  bool       `json:"planOnly,omitempty"`
	Servers   Tally      `json:"servers"`
	Findings  Counts     `json:"findings"`
	Scorecard *Scorecard `json:"scorecard,omitempty"`
	// Now is the date against which suppressions were judged, as YYYY-MM-DD.
	Now    string  `json:"now,omitempty"`
	Policy *Policy `json:"policy,omitempty"`
	// Baseline is the digest of the capture that was compared.
	Baseline string  `json:"baseline,omitempty"`
	Drift    []Drift `json:"drift,omitempty"`
	// Notices report expired and unused suppressions.
	Notices []string `json:"notices,omitempty"`
}

// Tally counts servers by status.
type Tally struct {
	Total   int `json:"total"`
	Pass    int `json:"pass"`
	Warn    int `json:"warn"`
	Fail    int `json:"fail"`
	Skipped int `json:"skipped"`
}

// Counts counts findings. A suppressed one is not counted under its severity.
type Counts struct {
	Fail       int `json:"fail"`
	Warn       int `json:"warn"`
	Info       int `json:"info"`
	Suppressed int `json:"suppressed,omitempty"`
	New        int `json:"new,omitempty"`
	Known      int `json:"known,omitempty"`
	Resolved   int `json:"resolved,omitempty"`
}

// Policy identifies the policy that was applied.
type Policy struct {
	Name   string `json:"name"`
	Digest string `json:"digest,omitempty"`
}
