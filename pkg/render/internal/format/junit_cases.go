package format

import (
	"slices"
	"strconv"

	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
	"mcplumb/pkg/render/internal/report"
)

// runCases make what qualifies the verdict visible among the tests.
func runCases(r *report.Report) []junitCase {
	var cases []junitCase
	if r.Fault != nil {
		cases = append(cases, junitCase{Name: "input", Error: &junitNote{Message: plain(r.Notes()[0].Text), Type: string(r.Outcome())}})
	}
	if r.End.Partial {
		cases = append(cases, junitCase{Name: "all servers", Skipped: &junitNote{Message: r.Caveats()[0]}})
	}
	if r.PlanOnly() {
		cases = append(cases, junitCase{Name: "running servers", Skipped: &junitNote{Message: report.PlanOnlyCaveat}})
	}
	return cases
}

func findingCase(s *report.Subject, f report.Finding) junitCase {
	file, _, _ := f.Position(s)
	c := junitCase{Name: plain(f.ID), File: plain(file)}
	body := joinLines(append([]string{plain(f.Message)}, findingDetails(f)...))
	switch {
	case f.Waiver() != "":
		c.Skipped, c.Output = &junitNote{Message: plain(f.Waiver())}, body
	case f.Blocks() && s.GateFailed:
		c.Failure = &junitNote{Message: plain(f.Message), Type: plain(f.ID), Body: body}
	case f.Blocks():
		c.Skipped, c.Output = &junitNote{Message: "a failure that the gate let by"}, body
	default:
		c.Output = string(f.Severity) + ": " + body
	}
	return c
}

// checkCases leaves out the checks that went wrong: their findings stand for them.
func checkCases(s *report.Subject) []junitCase {
	checks := report.AllChecks(s.Scorecard)
	why := s.WhyUnchecked()
	var cases []junitCase
	switch {
	case why != "":
		cases = append(cases, junitCase{Name: "server", Skipped: &junitNote{Message: plain(why)}})
	case s.Plan != nil && len(checks) == 0 && s.Status == record.StatusPass && !s.GateFailed:
		cases = append(cases, junitCase{Name: "server"})
	case s.Package && s.Status == record.StatusPass && !s.GateFailed:
		cases = append(cases, junitCase{Name: "package"})
	}
	for _, gap := range s.Gaps {
		if gap != record.GapProbe {
			cases = append(cases, junitCase{Name: plain("coverage: " + string(gap)), Skipped: &junitNote{Message: plain("not checked: " + verdict.GapWords(gap))}})
		}
	}
	for _, c := range checks {
		if !c.Ran() {
			cases = append(cases, junitCase{Name: c.Name, Skipped: &junitNote{Message: c.Value}})
		} else if c.Status == record.StatusPass {
			cases = append(cases, junitCase{Name: c.Name})
		}
	}
	return cases
}

// callCases also returns the alerts that are not about a call.
func callCases(s *report.Subject) (cases []junitCase, alerts []report.Finding) {
	alerts = slices.Clone(s.Alerts())
	for i, call := range s.Calls {
		c := junitCase{Skipped: &junitNote{Message: plain(call.Result())}}
		if call.Status() == record.StatusPass {
			c = junitCase{Output: call.Result()}
		}
		// The call's own finding decides its case, and gets no second one.
		if at := slices.IndexFunc(alerts, func(f report.Finding) bool { return f.IsAboutCall(i) && f.Section() != report.SectionAdvice }); at >= 0 {
			c = findingCase(s, alerts[at])
			alerts = slices.Delete(alerts, at, at+1)
		}
		c.Name, c.Seconds = plain(call.Name()), phrase.If(call.Sent, strconv.FormatFloat(call.Millis/1000, 'f', 3, 64))
		cases = append(cases, c)
	}
	return cases, alerts
}
