package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
)

// Outcome is the verdict in a word. Only pass and warn mean that servers were
// checked and the gate passed.
type Outcome string

const (
	OutcomePass       Outcome = "pass"
	OutcomeWarn       Outcome = "warn"
	OutcomeFail       Outcome = "fail"
	OutcomePlanOnly   Outcome = "plan-only"
	OutcomePlan       Outcome = "plan"
	OutcomeSkipped    Outcome = "skipped"
	OutcomeUnscored   Outcome = "unscored"
	OutcomeIncomplete Outcome = "incomplete"
)

func (r *Report) Outcome() Outcome {
	switch {
	case !r.End.Complete:
		return OutcomeIncomplete
	case r.unscored:
		return OutcomeUnscored
	case r.GateFailed:
		return OutcomeFail
	case len(r.Servers) == 0:
		return OutcomeSkipped
	case !r.Scored:
		return OutcomePlan
	case r.Summary.PlanOnly:
		return OutcomePlanOnly
	case r.countServers(func(s *Subject) bool { return s.WhyUnchecked() == "" }) == 0:
		return OutcomeSkipped
	case r.Summary.Status != record.StatusPass:
		return OutcomeWarn
	}
	return OutcomePass
}

func (o Outcome) Passed() bool { return o == OutcomePass || o == OutcomeWarn }

func (o Outcome) Word() string { return strings.ToUpper(strings.ReplaceAll(string(o), "-", " ")) }

// Tone is the status whose colour the outcome takes.
func (o Outcome) Tone() record.Status {
	if o == OutcomeIncomplete || o == OutcomeUnscored {
		return record.StatusFail
	}
	return KnownStatus(record.Status(o))
}

// Headline is the sentence that follows the outcome's word.
func (r *Report) Headline() string {
	servers := text.Plural(len(r.Servers), "server")
	switch r.Outcome() {
	case OutcomeIncomplete:
		return "the input was cut, interrupted or unreadable; this report covers only the " + servers + " that arrived"
	case OutcomeUnscored:
		return errUnscored.Error()
	case OutcomeFail:
		if failed := r.countServers(func(s *Subject) bool { return s.GateFailed }); failed > 0 {
			return fmt.Sprintf("the gate failed for %d of %s", failed, servers)
		}
		return "the gate failed"
	case OutcomeSkipped:
		return "no server was checked"
	case OutcomePlan:
		return servers + " planned; nothing has been contacted or started"
	case OutcomePlanOnly:
		return "the plan of " + servers + " passed the gate, which did not look at any running server"
	case OutcomeWarn:
		if r.Summary.Status == record.StatusFail {
			return "the gate passed, with failures that do not count against it"
		}
		return "the gate passed, with " + text.Plural(r.Summary.Findings.Warn, "warning")
	}
	if passed := r.Summary.Servers.Pass; passed < len(r.Servers) {
		return fmt.Sprintf("%d of %s passed; the rest were not checked", passed, servers)
	}
	return servers + " passed"
}

const PlanOnlyCaveat = "Plan only: the gate looked at the plan alone."

// Caveats are what a reader must know before trusting the verdict.
func (r *Report) Caveats() []string {
	var caveats []string
	if shards := r.End.Shards; shards != nil {
		caveats = append(caveats, fmt.Sprintf("Partial: this holds %d of %s.", len(shards.Have), text.Plural(shards.Of, "shard")))
	}
	if r.End.Filtered {
		caveats = append(caveats, "Partial: the stream was filtered, so servers may be missing.")
	}
	if r.Summary.PlanOnly && r.Outcome() != OutcomePlanOnly {
		caveats = append(caveats, PlanOnlyCaveat)
	}
	if r.GateFailed && r.Outcome() != OutcomeFail {
		caveats = append(caveats, "The gate also failed.")
	}
	return caveats
}

type Figure struct {
	Label string
	N     int
}

func ServerFigures(t record.Tally) []Figure {
	return []Figure{{"fail", t.Fail}, {"warn", t.Warn}, {"skipped", t.Skipped}, {"pass", t.Pass}}
}

func FindingFigures(c record.Counts) []Figure {
	return []Figure{{"fail", c.Fail}, {"warn", c.Warn}, {"info", c.Info}, {"suppressed", c.Suppressed}}
}

func BaselineFigures(c record.Counts) []Figure {
	return []Figure{{"new", c.New}, {"known", c.Known}, {"resolved", c.Resolved}}
}

// ListFigures leaves out the zeros, and is empty when nothing else is left.
func ListFigures(label string, figures []Figure) string {
	var parts []string
	for _, f := range figures {
		if f.N > 0 {
			parts = append(parts, strconv.Itoa(f.N)+" "+f.Label)
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return label + strings.Join(parts, ", ")
}

// Totals counts the servers and findings in one line.
func (r *Report) Totals() string {
	counts := r.Summary.Findings
	return phrase.Join([]string{ListFigures("servers: ", ServerFigures(r.Summary.Servers)),
		ListFigures("findings: ", FindingFigures(counts)), ListFigures("baseline: ", BaselineFigures(counts))}, "; ")
}

// GateReason is one reason for a failed gate that no failing finding explains.
type GateReason struct {
	Text     string
	Subjects []*Subject
}

func (r *Report) GateReasons() []GateReason {
	var reasons []GateReason
	index := map[string]int{}
	for _, s := range r.Subjects() {
		for _, text := range s.unexplainedGate() {
			if _, seen := index[text]; !seen {
				index[text], reasons = len(reasons), append(reasons, GateReason{Text: text})
			}
			reasons[index[text]].Subjects = append(reasons[index[text]].Subjects, s)
		}
	}
	return reasons
}

// Change is a piece of drift, or a finding that is gone.
type Change struct{ Server, Message string }

func (r *Report) Changes() []Change {
	var drifted, resolved []Change
	for _, s := range r.Subjects() {
		for _, drift := range s.drift {
			drifted = append(drifted, Change{cmp.Or(drift.Server, s.Name), cmp.Or(drift.Message, string(drift.Kind))})
		}
		for _, f := range s.Resolved {
			resolved = append(resolved, Change{s.Name, "resolved: " + f.Title + " (" + f.ID + ")"})
		}
	}
	return slices.Concat(drifted, resolved)
}
