package report

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strconv"
	"strings"
	"time"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
)

// Subject is what findings are about: a server, a config file or the run
// itself. It holds only what reports show, so that a fleet fits in memory.
type Subject struct {
	Name   string
	Source record.Location
	// Columns are those that the user kept from the list of servers.
	Columns map[string]string
	// ListMillis has the time that each list took.
	ListMillis []Step
	// Plan is nil for all but servers. It is shared between them, so it lacks
	// the URL and the digest: WholePlan has those.
	Plan *record.Plan
	url  string
	// Digest is that of the plan, or of the config file.
	Digest   string
	Problems []record.Problem

	Status      record.Status
	gateReasons []verdict.Reason
	Scorecard   *record.Scorecard
	Findings    []Finding
	Resolved    []Finding
	drift       []record.Drift
	Gaps        []record.Gap
	Clients     []Client
	// Runs has a line for each real client that was tried.
	Runs []string

	Scored, GateFailed bool
	// Visited says that probe or sse-observe saw the record, and contacted that it tried the server.
	Visited, contacted bool
	// Package marks the manifest of a package that was audited.
	Package  bool
	Observed time.Time
	Facts

	listings   []record.Checklist
	unexamined *record.Unexamined
	widgetLine string

	stored *storedRecord
	// sum orders records that agree in everything else.
	sum [sha256.Size]byte
}

// WholePlan returns the plan of a server with every member.
func (s *Subject) WholePlan() *record.Plan {
	plan := *s.Plan
	plan.URL, plan.Digest = s.url, s.Digest
	return &plan
}

// KnownStatus turns an unrecognised status into skipped, so that it cannot look like a result.
func KnownStatus(status record.Status) record.Status {
	return record.StatusSkipped.Worst(status)
}

// CompareSubjects puts the news first and then the worst, and is a total order.
func CompareSubjects(a, b *Subject) int {
	if order := cmp.Or(cmp.Compare(a.urgency(), b.urgency()), strings.Compare(a.Name, b.Name)); order != 0 {
		return order
	}
	return cmp.Or(strings.Compare(a.Source.Path, b.Source.Path), cmp.Compare(a.Source.Line, b.Source.Line),
		strings.Compare(a.Destination(), b.Destination()), slices.Compare(a.sum[:], b.sum[:]))
}

func (s *Subject) urgency() int {
	order := []record.Status{record.StatusFail, record.StatusWarn, record.StatusSkipped, record.StatusPass}
	rank := slices.Index(order, s.Status)
	if !s.GateFailed {
		rank += len(order)
	}
	if !s.HasNews() {
		rank += 2 * len(order)
	}
	return rank
}

// HasNews reports whether a baseline lacks one of the subject's faults, or a change that breaks callers.
func (s *Subject) HasNews() bool {
	return slices.ContainsFunc(s.Findings, func(f Finding) bool { return f.Baseline == record.NoveltyNew && f.Section() == SectionFix }) ||
		slices.ContainsFunc(s.drift, record.Drift.Breaks)
}

func (s *Subject) Destination() string {
	if s.Plan == nil {
		return ""
	}
	return s.WholePlan().Destination()
}

// Place is the config file and line, or empty for a server that came from no file.
func (s *Subject) Place() string { return place(s.Source.Path, s.Source.Line) }

func place(file string, line int) string {
	if file == "" || line <= 0 {
		return file
	}
	return file + ":" + strconv.Itoa(line)
}

// WhyUnchecked is empty for a server that was contacted and scored.
func (s *Subject) WhyUnchecked() string {
	switch {
	case s.Plan == nil:
		return ""
	case !s.Plan.Active():
		return whyInactive(s.Plan)
	case !s.contacted:
		return "not contacted"
	case !s.Scored:
		return "probed, but not scored"
	case s.Status == record.StatusSkipped && !s.GateFailed && s.Counts().Suppressed > 0:
		return "not checked, under a waiver"
	case s.Status == record.StatusSkipped:
		return "not checked"
	}
	return ""
}

func whyInactive(plan *record.Plan) string {
	if plan.Enabled != nil && !*plan.Enabled {
		return "switched off"
	}
	return cmp.Or(cli.AsTyped(plan.SkipReason), "nothing to probe")
}

// unexplainedGate gives the reasons for a failed gate that no failing finding explains.
func (s *Subject) unexplainedGate() (sentences []string) {
	if !s.GateFailed {
		return nil
	}
	blocked := slices.ContainsFunc(s.Findings, Finding.Blocks)
	if !blocked && len(s.gateReasons) == 0 {
		return []string{"no reason was recorded"}
	}
	for _, reason := range s.gateReasons {
		cited := slices.ContainsFunc(s.Findings, func(f Finding) bool { return f.Blocks() && f.isCitedBy(reason) })
		if !cited && !(blocked && reason.Kind == record.GateUnchecked) {
			sentences = append(sentences, cli.AsTyped(reason.Text))
		}
	}
	return sentences
}

// Gate is skipped for a server that passed the gate without being checked.
func (s *Subject) Gate() record.Status {
	switch {
	case s.GateFailed:
		return record.StatusFail
	case s.WhyUnchecked() != "":
		return record.StatusSkipped
	}
	return record.StatusPass
}

// GateRemark is empty unless the gate and the status disagree.
func (s *Subject) GateRemark() string {
	switch failed := s.Status == record.StatusFail; {
	case s.GateFailed && !failed:
		return "gate failed"
	case !s.GateFailed && failed:
		return "gate passed"
	}
	return ""
}

// WhyExcluded is empty for a server that consent would let be contacted or started.
func WhyExcluded(plan *record.Plan) string {
	switch {
	case !plan.Active():
		return whyInactive(plan)
	case plan.Decision == record.DecisionDeny:
		return "denied"
	case plan.Refusal != nil:
		return phrase.Join([]string{"refused:", string(plan.Refusal.Reason), plan.Refusal.Variable}, " ")
	}
	return ""
}
