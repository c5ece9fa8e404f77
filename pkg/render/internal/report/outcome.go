package report

import (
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
	case r.GateFailed && !r.foundNothing():
		return OutcomeFail
	case len(r.Servers)+r.Summary.Packages == 0:
		return OutcomeSkipped
	case !r.Scored:
		return OutcomePlan
	case r.PlanOnly():
		return OutcomePlanOnly
	case len(r.Servers) > 0 && count(r.Servers, func(s *Subject) bool { return s.WhyUnchecked() == "" }) == 0:
		return OutcomeSkipped
	case r.Summary.Status != record.StatusPass:
		return OutcomeWarn
	}
	return OutcomePass
}

// foundNothing reports whether there was neither a server nor a fault. The gate fails all the same.
func (r *Report) foundNothing() bool {
	return len(r.Servers)+r.Summary.Packages == 0 && len(r.Summary.Drift) == 0 && count(r.Sources, func(s *Subject) bool { return s.GateFailed }) == 0
}

// PlanOnly reports whether the gate left running servers aside. Packages without servers have none.
func (r *Report) PlanOnly() bool {
	return r.Summary.PlanOnly && (len(r.Servers) > 0 || r.Summary.Packages == 0)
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
	return phrase.Join([]string{r.result(), r.notChecked(), r.toolsCalled()}, "; ")
}

func (r *Report) result() string {
	servers, packages := text.Plural(len(r.Servers), "server"), text.Plural(r.Summary.Packages, "package")
	andPackages := phrase.If(r.Summary.Packages > 0, " and "+packages)
	switch r.Outcome() {
	case OutcomeIncomplete:
		return "a stage stopped early, or the input was cut or unreadable; this report covers only the " + servers + " that arrived"
	case OutcomeUnscored:
		return errUnscored.Error()
	case OutcomeFail:
		failedServers := count(r.Servers, func(s *Subject) bool { return s.GateFailed })
		failedPackages := count(r.Sources, func(s *Subject) bool { return s.GateFailed && s.Package })
		return "the gate failed" + phrase.Labelled(" for ", phrase.Join([]string{
			share(failedServers, len(r.Servers), "server"), share(failedPackages, r.Summary.Packages, "package"),
		}, " and ")) + r.news()
	case OutcomeSkipped:
		if len(r.Servers)+r.Summary.Packages == 0 && !r.End.Partial && r.GateFailed {
			return "no MCP config with a server was found, so no server was checked"
		}
		return "no server was checked"
	case OutcomePlan:
		return servers + andPackages + " planned; nothing has been contacted or started"
	case OutcomePlanOnly:
		return "the plan of " + servers + andPackages + " passed the gate, which did not look at any running server"
	case OutcomeWarn:
		if r.Summary.Status == record.StatusFail {
			return "the gate passed, with failures that do not count against it"
		}
		return "the gate passed, with " + text.Plural(r.Summary.Findings.Warn, "warning")
	}
	if len(r.Servers) == 0 {
		return packages + " passed; there is no server to check"
	}
	if passed := r.Summary.Servers.Pass; passed < len(r.Servers) {
		return share(passed, len(r.Servers), "server") + " passed; the rest were not checked"
	}
	return servers + " passed"
}

// news tells a failure since the baseline from one that has lasted.
func (r *Report) news() string {
	failed := slices.DeleteFunc(slices.Clone(r.Servers), func(s *Subject) bool { return !s.GateFailed })
	switch fresh := count(failed, (*Subject).HasNews); {
	case r.Summary.Baseline == "" || fresh == len(failed):
		return ""
	case fresh == 0:
		return ", with no new fault"
	default:
		return fmt.Sprintf(", %d with a new fault", fresh)
	}
}

// share words a part of a whole, as in "2 of 5 servers". It is empty for no part.
func share(part, whole int, noun string) string {
	if part == 0 {
		return ""
	}
	return phrase.If(whole > 1, strconv.Itoa(part)+" of ") + text.Plural(whole, noun)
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
	if r.PlanOnly() && r.Outcome() != OutcomePlanOnly {
		caveats = append(caveats, PlanOnlyCaveat)
	}
	if r.GateFailed && r.Outcome() != OutcomeFail && r.Outcome() != OutcomeSkipped {
		caveats = append(caveats, "The gate also failed.")
	}
	return append(caveats, r.openCaveats()...)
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
