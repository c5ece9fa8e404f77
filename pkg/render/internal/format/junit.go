package format

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strconv"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/render/internal/phrase"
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
	Seconds string     `xml:"time,attr,omitempty"`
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
	names := suiteNames(r.Subjects())
	for _, s := range r.Subjects() {
		totals.add(newJUnitSuite(r, s, names[s]).Cases)
	}
	fmt.Fprintf(w, `%s<testsuites name="mcplumb" tests="%d" failures="%d" errors="%d" skipped="%d">`+"\n",
		xml.Header, totals.Tests, totals.Failures, totals.Errors, totals.Skipped)
	encoder := xml.NewEncoder(w)
	encoder.Indent("  ", "  ")
	for _, s := range r.Subjects() {
		if suite := newJUnitSuite(r, s, names[s]); len(suite.Cases) > 0 || suite.Output != "" {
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

// suiteNames tells subjects of one name apart, since GitLab merges the cases that share a class and a name.
func suiteNames(subjects []*report.Subject) map[*report.Subject]string {
	names := map[*report.Subject]string{}
	for _, s := range subjects {
		names[s] = plain(s.Name)
	}
	for _, qualifier := range []func(*report.Subject) string{
		func(s *report.Subject) string { return phrase.Join([]string{s.Source.Path, s.Source.Scope}, ", ") },
		func(s *report.Subject) string { return text.Bounded(s.Destination(), longestDestination) },
	} {
		uses := map[string]int{}
		for _, name := range names {
			uses[name]++
		}
		for s, name := range names {
			if uses[name] > 1 {
				names[s] += plain(phrase.Brackets(qualifier(s)))
			}
		}
	}
	taken := uniqueNames{}
	for _, s := range subjects {
		names[s] = taken.claim(names[s])
	}
	return names
}

// uniqueNames counts the uses of each name.
type uniqueNames map[string]int

// claim numbers a name that is already taken.
func (u uniqueNames) claim(name string) string {
	if u[name]++; u[name] > 1 {
		return u.claim(name + " (" + strconv.Itoa(u[name]) + ")")
	}
	return name
}

func newJUnitSuite(r *report.Report, s *report.Subject, name string) junitSuite {
	suite := junitSuite{Name: name}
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
	calls, alerts := callCases(s)
	suite.Cases = append(suite.Cases, calls...)
	for _, f := range alerts {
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
	for _, run := range s.Runs {
		output = append(output, plain(run))
	}
	if line := s.ClientLine(); line != "" {
		output = append(output, plain(line), s.BasisNote())
	}
	if s.Catalog != nil {
		output = append(output, plain("catalog: "+s.Catalog.CostWithHint()))
	}
	taken := uniqueNames{}
	for i := range suite.Cases {
		c := &suite.Cases[i]
		c.Name, c.Class, c.File = taken.claim(c.Name), suite.Name, cmp.Or(c.File, plain(s.Source.Path))
	}
	suite.add(suite.Cases)
	suite.Output = joinLines(output)
	return suite
}
