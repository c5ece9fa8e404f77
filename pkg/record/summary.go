package record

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
	// Changes is set when a baseline was compared.
	Changes *ChangeCounts `json:"changes,omitempty"`
	// Gaps counts the servers that have each gap.
	Gaps    map[Gap]int                `json:"gaps,omitempty"`
	Clients map[ClientName]ClientTally `json:"clients,omitempty"`
	// Configs has the costliest first.
	Configs []ConfigCost `json:"configs,omitempty"`
	// Packages counts the plugin packages that were audited.
	Packages int `json:"packages,omitempty"`
	// TrustScore is 100 less the points of TrustReasons, and at least 0. It is
	// set when a config or a package was read.
	TrustScore   *int          `json:"trustScore,omitempty"`
	TrustReasons []TrustReason `json:"trustReasons,omitempty"`
}

// ConfigCost is what the servers of one config put into a model's context.
type ConfigCost struct {
	Path  string `json:"path"`
	Scope string `json:"scope,omitempty"`
	// Servers counts the enabled ones, and Unlisted those of them whose cost is not known in full.
	Servers  int `json:"servers"`
	Unlisted int `json:"unlisted,omitempty"`
	Tools    int `json:"tools"`
	// Tokens is an estimate.
	Tokens int `json:"tokens"`
}

// TrustReason is what the findings of one rule and severity cost the trust score.
type TrustReason struct {
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	Count    int      `json:"count"`
	Points   int      `json:"points"`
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
