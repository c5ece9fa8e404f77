package format

import (
	"encoding/xml"
	"fmt"
	"strconv"

	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/report"
)

type junitSuite struct {
	XMLName   xml.Name `xml:"testsuite"`
	Name      string   `xml:"name,attr"`
	Timestamp string   `xml:"timestamp,attr,omitempty"`
	junitTotals
	Cases  []junitCase `xml:"testcase"`
	Output string      `xml:"system-out,omitempty"`
}

type junitTotals struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	File    string     `xml:"file,attr,omitempty"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
	Output  string     `xml:"system-out,omitempty"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Body    string `xml:",chardata"`
}

// writeJUnit has a failure exactly where a gate failed. It builds each suite
// twice, since the totals come first and a fleet's suites would fill memory.
func writeJUnit(w Output, r *report.Report) error {
	var totals junitTotals
	for _, s := range r.Subjects() {
		totals.add(newJUnitSuite(r, s).Cases)
	}
	fmt.Fprintf(w, `%s<testsuites name="mcplumb" tests="%d" failures="%d" errors="%d" skipped="%d">`+"\n",
		xml.Header, totals.Tests, totals.Failures, totals.Errors, totals.Skipped)
	encoder := xml.NewEncoder(w)
	encoder.Indent("  ", "  ")
	for _, s := range r.Subjects() {
		if suite := newJUnitSuite(r, s); len(suite.Cases) > 0 || suite.Output != "" {
			if err := encoder.Encode(suite); err != nil {
				return err
			}
		}
	}
	w.WriteString("\n</testsuites>\n")
	return nil
}

func (t *junitTotals) add(cases []junitCase) {
	t.Tests += len(cases)
	for _, c := range cases {
		switch {
		case c.Failure != nil:
			t.Failures++
		case c.Error != nil:
			t.Errors++
		case c.Skipped != nil:
			t.Skipped++
		}
	}
}

func newJUnitSuite(r *report.Report, s *report.Subject) junitSuite {
	suite := junitSuite{Name: plain(s.Name)}
	if !s.Observed.IsZero() {
		suite.Timestamp = s.Observed.Format("2006-01-02T15:04:05")
	}
	var output []string
	if s == r.Run {
		suite.Cases = runCases(r)
		for _, remark := range r.Notes() {
			output = append(output, plain(remark.Text))
		}
	}
	for _, f := range s.Alerts() {
		if f.Section() == report.SectionAdvice {
			output = append(output, plain(f.ID+": "+f.Message))
		} else {
			suite.Cases = append(suite.Cases, findingCase(s, f))
		}
	}
	for _, f := range s.Resolved {
		output = append(output, plain("resolved: "+f.ID))
	}
	suite.Cases = append(suite.Cases, checkCases(s)...)
	seen := map[string]int{}
	for i := range suite.Cases {
		c := &suite.Cases[i]
		c.Class, c.File = suite.Name, plain(s.Source.Path)
		if seen[c.Name]++; seen[c.Name] > 1 { // viewers show only one case of a name
			c.Name += " (" + strconv.Itoa(seen[c.Name]) + ")"
		}
	}
	suite.add(suite.Cases)
	suite.Output = joinLines(output)
	return suite
}

// runCases make what qualifies the verdict visible among the tests.
func runCases(r *report.Report) []junitCase {
	var cases []junitCase
	if r.Fault != nil {
		cases = append(cases, junitCase{Name: "input", Error: &junitNote{Message: plain(r.Notes()[0].Text), Type: string(r.Outcome())}})
	}
	if r.End.Partial {
		cases = append(cases, junitCase{Name: "all servers", Skipped: &junitNote{Message: r.Caveats()[0]}})
	}
	if r.Summary.PlanOnly {
		cases = append(cases, junitCase{Name: "running servers", Skipped: &junitNote{Message: report.PlanOnlyCaveat}})
	}
	return cases
}

func findingCase(s *report.Subject, f report.Finding) junitCase {
	c := junitCase{Name: plain(f.ID)}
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
