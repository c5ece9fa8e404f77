package render

import (
	"bufio"
	"encoding/xml"
	"strconv"

	"mcplumb/pkg/record"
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
func writeJUnit(w *bufio.Writer, r *report) error {
	var totals junitTotals
	for _, s := range r.subjects() {
		totals.add(newJUnitSuite(r, s).Cases)
	}
	number := func(name string, n int) xml.Attr {
		return xml.Attr{Name: xml.Name{Local: name}, Value: strconv.Itoa(n)}
	}
	root := xml.StartElement{Name: xml.Name{Local: "testsuites"}, Attr: []xml.Attr{
		{Name: xml.Name{Local: "name"}, Value: "mcplumb"},
		number("tests", totals.Tests), number("failures", totals.Failures), number("errors", totals.Errors), number("skipped", totals.Skipped),
	}}
	w.WriteString(xml.Header)
	// Given w itself, the encoder would flush it after every suite.
	encoder := xml.NewEncoder(unflushed{w})
	encoder.Indent("", "  ")
	if err := encoder.EncodeToken(root); err != nil {
		return err
	}
	for _, s := range r.subjects() {
		if suite := newJUnitSuite(r, s); len(suite.Cases) > 0 || suite.Output != "" {
			if err := encoder.Encode(suite); err != nil {
				return err
			}
		}
	}
	if err := encoder.EncodeToken(root.End()); err != nil {
		return err
	}
	if err := encoder.Close(); err != nil {
		return err
	}
	return w.WriteByte('\n')
}

type unflushed struct{ *bufio.Writer }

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

func newJUnitSuite(r *report, s *subject) junitSuite {
	suite := junitSuite{Name: plain(s.name)}
	if !s.observed.IsZero() {
		suite.Timestamp = s.observed.Format("2006-01-02T15:04:05")
	}
	var output []string
	if s == r.run {
		suite.Cases = runCases(r)
		for _, remark := range r.remarks() {
			output = append(output, plain(remark.text))
		}
	}
	for _, f := range s.alerts() {
		if f.shelf() == shelfAdvice {
			output = append(output, plain(f.id+": "+f.message))
		} else {
			suite.Cases = append(suite.Cases, findingCase(s, f))
		}
	}
	for _, f := range s.resolved {
		output = append(output, plain("resolved: "+f.id))
	}
	suite.Cases = append(suite.Cases, checkCases(s)...)
	seen := map[string]int{}
	for i := range suite.Cases {
		c := &suite.Cases[i]
		c.Class, c.File = suite.Name, plain(s.source.Path)
		if seen[c.Name]++; seen[c.Name] > 1 { // viewers show only one case of a name
			c.Name += " (" + strconv.Itoa(seen[c.Name]) + ")"
		}
	}
	suite.add(suite.Cases)
	suite.Output = joinLines(output)
	return suite
}

// runCases make what qualifies the verdict visible among the tests.
func runCases(r *report) []junitCase {
	var cases []junitCase
	if r.fault != nil {
		cases = append(cases, junitCase{Name: "input", Error: &junitNote{Message: plain(r.remarks()[0].text), Type: string(r.outcome())}})
	}
	if r.end.Partial {
		cases = append(cases, junitCase{Name: "all servers", Skipped: &junitNote{Message: r.caveats()[0]}})
	}
	if r.summary.PlanOnly {
		cases = append(cases, junitCase{Name: "running servers", Skipped: &junitNote{Message: planOnlyCaveat}})
	}
	return cases
}

func findingCase(s *subject, f finding) junitCase {
	c := junitCase{Name: plain(f.id)}
	body := joinLines(append([]string{plain(f.message)}, f.details()...))
	switch {
	case f.waiver() != "":
		c.Skipped, c.Output = &junitNote{Message: plain(f.waiver())}, body
	case f.blocks() && s.gateFailed:
		c.Failure = &junitNote{Message: plain(f.message), Type: plain(f.id), Body: body}
	case f.blocks():
		c.Skipped, c.Output = &junitNote{Message: "a failure that the gate let by"}, body
	default:
		c.Output = string(f.severity) + ": " + body
	}
	return c
}

// checkCases leaves out the checks that went wrong: their findings stand for them.
func checkCases(s *subject) []junitCase {
	checks := allChecks(s.scorecard)
	why := s.whyUnchecked()
	var cases []junitCase
	switch {
	case why != "":
		cases = append(cases, junitCase{Name: "server", Skipped: &junitNote{Message: plain(why)}})
	case s.plan != nil && len(checks) == 0 && s.status == record.StatusPass && !s.gateFailed:
		cases = append(cases, junitCase{Name: "server"})
	}
	for _, c := range checks {
		if !c.ran() {
			cases = append(cases, junitCase{Name: c.name, Skipped: &junitNote{Message: c.value}})
		} else if c.status == record.StatusPass {
			cases = append(cases, junitCase{Name: c.name})
		}
	}
	return cases
}
