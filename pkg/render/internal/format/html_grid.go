package format

import (
	"cmp"
	"fmt"
	"slices"

	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
	"mcplumb/pkg/render/internal/report"
)

// grid is the two tables of an HTML page: servers by clients, and servers by checks.
type grid struct {
	Rows    []gridRow
	Groups  []columnGroup
	Columns []report.Check
	Clients []report.Client
	// Reasons explain the cells of the clients' table.
	Reasons []*reason
	// Long tables scroll, and get a filter.
	Long, Filtered bool
}

// reason holds for each of its clients on each of its rows, so it never contradicts the table.
type reason struct {
	*report.ClientProblem
	Tone record.Status
	Rows []gridRow
}

// columnGroup is a heading over several checks.
type columnGroup struct {
	Title  string
	Status record.Status
	Width  int
}

type gridRow struct {
	*report.Subject
	Index int
	// Findings has the keys of the issues that it is among.
	Findings []string
	grid     *grid
}

// Grid is nil when there is nothing to put in it.
func (p htmlPage) Grid() *grid {
	// Config files with findings get a row too, so that the filter can find every finding.
	files := slices.DeleteFunc(slices.Clone(p.Sources), func(s *report.Subject) bool { return len(s.Findings) == 0 && !s.GateFailed })
	subjects := slices.Concat(files, p.Servers)
	if len(subjects) == 0 {
		return nil
	}
	slices.SortStableFunc(subjects, report.CompareSubjects)
	g := &grid{Long: len(subjects) > mostRows, Filtered: len(subjects) > report.FewServers}
	findings := map[*report.Subject][]string{}
	for _, issue := range p.issues {
		for _, c := range issue.Cases {
			findings[c.Subject] = append(findings[c.Subject], p.keys[issue])
		}
	}
	for i, s := range subjects {
		g.Rows = append(g.Rows, gridRow{s, i, slices.Compact(findings[s]), g})
	}
	g.addGroup("Protocol", report.MainChecks(p.Summary.Scorecard))
	g.addGroup("Reliability", report.ReliabilityChecks(p.Summary.Scorecard))
	g.addGroup("Content", report.ContentColumns(subjects))
	if p.Visited {
		g.Clients = p.JudgedClients()
		g.addReasons()
	}
	return g
}

func (g *grid) addReasons() {
	type key struct {
		record.ClientReason
		clients string
	}
	index := map[key]*reason{}
	for _, row := range g.Rows {
		for _, problem := range row.ClientProblems() {
			k := key{problem.ClientReason, fmt.Sprint(problem.Clients)}
			if index[k] == nil {
				index[k] = &reason{ClientProblem: problem, Tone: fitCells[problem.Verdict].Tone}
				g.Reasons = append(g.Reasons, index[k])
			}
			index[k].Rows = append(index[k].Rows, row)
		}
	}
	slices.SortStableFunc(g.Reasons, func(a, b *reason) int {
		return cmp.Or(slices.Index(report.Fits, a.Verdict)-slices.Index(report.Fits, b.Verdict), len(b.Rows)-len(a.Rows))
	})
}

func (g *grid) addGroup(title string, columns []report.Check) {
	group := columnGroup{Title: title, Width: len(columns)}
	for _, column := range columns {
		group.Status = group.Status.Worst(column.Status)
	}
	if len(columns) > 0 {
		g.Groups, g.Columns = append(g.Groups, group), append(g.Columns, columns...)
	}
}

// cell is one mark in a table. Its zero value is a check that does not apply.
type cell struct {
	Tone          record.Status
	Symbol, Title string
}

var (
	statusSymbols = map[record.Status]string{
		record.StatusPass: "✓", record.StatusWarn: "!", record.StatusFail: "✕", record.StatusUnsupported: "○", record.StatusSkipped: "–",
	}
	fitCells = map[record.Fit]cell{
		record.FitWorks:    {Tone: record.StatusPass, Symbol: "✓"},
		record.FitDegraded: {Tone: record.StatusWarn, Symbol: "!"},
		record.FitBlocked:  {Tone: record.StatusFail, Symbol: "✕"},
		record.FitUnknown:  {Tone: record.StatusSkipped, Symbol: "?"},
	}
)

// Explained says that there is more to the cell than its mark, so it is a button.
func (c cell) Explained() bool { return c.Tone != record.StatusPass }

// Several says that the page has other rows, so its header cannot speak for this one.
func (r gridRow) Several() bool { return len(r.grid.Rows) > 1 }

// Later rows are left out of the first layout. The number is the script's pageSize.
func (r gridRow) Later() bool { return r.Index >= 100 }

func (r gridRow) CheckCells() []cell {
	checks := slices.Concat(report.AllChecks(r.Scorecard), r.ContentChecks())
	cells := make([]cell, len(r.grid.Columns))
	for i, column := range r.grid.Columns {
		if at := slices.IndexFunc(checks, func(c report.Check) bool { return c.Name == column.Name }); at >= 0 {
			c := checks[at]
			cells[i] = cell{c.Status, statusSymbols[c.Status], c.Title() + ": " + c.Value + phrase.Brackets(r.WhyNotRun(c))}
		}
	}
	return cells
}

func (r gridRow) ClientCells() []cell {
	cells := make([]cell, len(r.grid.Clients))
	for _, c := range r.Clients {
		if i := slices.IndexFunc(r.grid.Clients, func(column report.Client) bool { return column.Name == c.Name }); i >= 0 {
			cells[i] = fitCells[c.Fit]
			cells[i].Title = c.Title() + ": " + string(c.Fit) + phrase.Brackets(c.Why())
		}
	}
	return cells
}

// Width is that of the whole row, in columns.
func (r gridRow) Width() int {
	const fixedColumns = 4
	return len(r.grid.Columns) + fixedColumns
}

func (r gridRow) ToFix() int { return r.Counts().Fail + r.Counts().Warn }

func (r gridRow) FirstByte() float64 {
	return cmp.Or(r.Connection, new(record.Connection)).FirstByteMillis
}

func (r gridRow) About() string {
	return phrase.Join([]string{r.Destination(), r.Place(), r.ColumnLine(), phrase.If(r.HasNews(), "new since the baseline"), r.Outline()}, " · ")
}

// waterfall is a run of steps, each of whose bars starts where the one before it ends.
type waterfall struct {
	Title string
	Bars  []bar
}

// bar has its place in percent.
type bar struct {
	report.Step
	Left, Width float64
}

func (r gridRow) Waterfalls() []waterfall {
	return []waterfall{newWaterfall("First request", r.Phases()), newWaterfall("Requests, laid end to end", r.Steps)}
}

func newWaterfall(title string, steps []report.Step) waterfall {
	w := waterfall{Title: title}
	var total, start float64
	for _, s := range steps {
		total += s.Millis
	}
	for _, s := range steps {
		w.Bars = append(w.Bars, bar{s, 100 * start / total, 100 * s.Millis / total})
		start += s.Millis
	}
	return w
}
