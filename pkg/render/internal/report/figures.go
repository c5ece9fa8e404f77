package report

import (
	"strconv"
	"strings"

	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
)

// Figure is a labelled count.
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

// Totals counts the servers and findings in one line. The headline already tells of a single server.
func (r *Report) Totals() string {
	counts := r.Summary.Findings
	return phrase.Join([]string{phrase.If(len(r.Servers) > 1, ListFigures("servers: ", ServerFigures(r.Summary.Servers))),
		phrase.If(r.Summary.Packages > 0, "packages: "+strconv.Itoa(r.Summary.Packages)),
		ListFigures("findings: ", FindingFigures(counts)), ListFigures("baseline: ", BaselineFigures(counts))}, "; ")
}
