package render

import (
	"fmt"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// outcome is the verdict in a word. Only pass and warn mean that servers were
// checked and the gate passed.
type outcome string

const (
	outcomePass       outcome = "pass"
	outcomeWarn       outcome = "warn"
	outcomeFail       outcome = "fail"
	outcomePlanOnly   outcome = "plan-only"
	outcomePlan       outcome = "plan"
	outcomeSkipped    outcome = "skipped"
	outcomeUnscored   outcome = "unscored"
	outcomeIncomplete outcome = "incomplete"
)

func (r *report) outcome() outcome {
	switch {
	case !r.end.Complete:
		return outcomeIncomplete
	case r.unscored:
		return outcomeUnscored
	case r.gateFailed:
		return outcomeFail
	case len(r.servers) == 0:
		return outcomeSkipped
	case !r.scored:
		return outcomePlan
	case r.summary.PlanOnly:
		return outcomePlanOnly
	case r.countServers(func(s *subject) bool { return s.whyUnchecked() == "" }) == 0:
		return outcomeSkipped
	case r.summary.Status != record.StatusPass:
		return outcomeWarn
	}
	return outcomePass
}

func (o outcome) passed() bool { return o == outcomePass || o == outcomeWarn }

func (o outcome) word() string { return strings.ToUpper(strings.ReplaceAll(string(o), "-", " ")) }

// tone is the status whose colour the outcome takes.
func (o outcome) tone() record.Status {
	if o == outcomeIncomplete || o == outcomeUnscored {
		return record.StatusFail
	}
	return known(record.Status(o))
}

// headline is the sentence that follows the outcome's word.
func (r *report) headline() string {
	servers := text.Plural(len(r.servers), "server")
	switch r.outcome() {
	case outcomeIncomplete:
		return "the input was cut, interrupted or unreadable; this report covers only the " + servers + " that arrived"
	case outcomeUnscored:
		return errUnscored.Error()
	case outcomeFail:
		if failed := r.countServers(func(s *subject) bool { return s.gateFailed }); failed > 0 {
			return fmt.Sprintf("the gate failed for %d of %s", failed, servers)
		}
		return "the gate failed"
	case outcomeSkipped:
		return "no server was checked"
	case outcomePlan:
		return servers + " planned; nothing has been contacted or started"
	case outcomePlanOnly:
		return "the plan of " + servers + " passed the gate, which did not look at any running server"
	case outcomeWarn:
		if r.summary.Status == record.StatusFail {
			return "the gate passed, with failures that do not count against it"
		}
		return "the gate passed, with " + text.Plural(r.summary.Findings.Warn, "warning")
	}
	if passed := r.summary.Servers.Pass; passed < len(r.servers) {
		return fmt.Sprintf("%d of %s passed; the rest were not checked", passed, servers)
	}
	return servers + " passed"
}

const planOnlyCaveat = "Plan only: the gate looked at the plan alone."

// caveats are what a reader must know before trusting the verdict.
func (r *report) caveats() []string {
	var caveats []string
	if shards := r.end.Shards; shards != nil {
		caveats = append(caveats, fmt.Sprintf("Partial: this holds %d of %s.", len(shards.Have), text.Plural(shards.Of, "shard")))
	}
	if r.end.Filtered {
		caveats = append(caveats, "Partial: the stream was filtered, so servers may be missing.")
	}
	if r.summary.PlanOnly && r.outcome() != outcomePlanOnly {
		caveats = append(caveats, planOnlyCaveat)
	}
	if r.gateFailed && r.outcome() != outcomeFail {
		caveats = append(caveats, "The gate also failed.")
	}
	return caveats
}

type figure struct {
	label string
	n     int
}

func serverFigures(t record.Tally) []figure {
	return []figure{{"fail", t.Fail}, {"warn", t.Warn}, {"skipped", t.Skipped}, {"pass", t.Pass}}
}

func findingFigures(c record.Counts) []figure {
	return []figure{{"fail", c.Fail}, {"warn", c.Warn}, {"info", c.Info}, {"suppressed", c.Suppressed}}
}

func baselineFigures(c record.Counts) []figure {
	return []figure{{"new", c.New}, {"known", c.Known}, {"resolved", c.Resolved}}
}

// listFigures leaves out the zeros, and is empty when nothing else is left.
func listFigures(label string, figures []figure) string {
	var parts []string
	for _, f := range figures {
		if f.n > 0 {
			parts = append(parts, strconv.Itoa(f.n)+" "+f.label)
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return label + strings.Join(parts, ", ")
}

// totals counts the servers and findings in one line.
func (r *report) totals() string {
	counts := r.summary.Findings
	return joinSet([]string{listFigures("servers: ", serverFigures(r.summary.Servers)),
		listFigures("findings: ", findingFigures(counts)), listFigures("baseline: ", baselineFigures(counts))}, "; ")
}

// gateReason is one reason for a failed gate that no failure makes plain.
type gateReason struct {
	text     string
	subjects []*subject
}

func (r *report) gateReasons() []gateReason {
	var reasons []gateReason
	index := map[string]int{}
	for _, s := range r.subjects() {
		for _, text := range s.unexplainedGate() {
			if _, seen := index[text]; !seen {
				index[text], reasons = len(reasons), append(reasons, gateReason{text: text})
			}
			reasons[index[text]].subjects = append(reasons[index[text]].subjects, s)
		}
	}
	return reasons
}
