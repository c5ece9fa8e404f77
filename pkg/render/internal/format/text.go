package format

import (
	"slices"
	"strings"

	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/report"
)

const (
	// widestColumn keeps one long cell from pushing a whole table apart.
	widestColumn  = 44
	checksPerLine = 3
)

func writeText(w Output, r *report.Report) error {
	document{page: &textPage{w: w}, Report: r, all: w.All, wholePlan: w.All}.write()
	return nil
}

// textPage lays a document out for a terminal or a log.
type textPage struct {
	w      Output
	indent string
	// underHeading says that nothing has followed the last section title.
	underHeading bool
}

func (p *textPage) title(word span, rest string) {
	word.style = styleStrong
	p.line("", word, prose("  "+rest))
}

func (p *textPage) section(title string) {
	p.w.WriteByte('\n')
	p.line("", strong(title))
	p.indent, p.underHeading = "  ", true
}

func (p *textPage) subsection(spans ...span) {
	if !p.underHeading {
		p.w.WriteByte('\n')
	}
	p.line("  ", spans...)
	p.indent = "    "
}

func (p *textPage) paragraph(spans ...span) { p.line(p.indent, spans...) }

func (p *textPage) item(depth int, spans ...span) {
	p.line(p.indent+strings.Repeat("  ", depth), spans...)
}

func (p *textPage) diff(before, after string) {
	if before != "" {
		p.item(1, span{text: "- " + before, tone: record.StatusFail})
	}
	if after != "" {
		p.item(1, span{text: "+ " + after, tone: record.StatusPass})
	}
}

func (p *textPage) table(header []string, rows [][]span) {
	titles := make([]span, len(header))
	for i, title := range header {
		titles[i] = faint(title)
	}
	p.columns(p.indent, append([][]span{titles}, rows...), make([]int, len(header)))
}

func (p *textPage) scorecard(title string, overall record.Status, checks []report.Check) {
	p.line(p.indent, prose(title+": "), statusSpan(overall))
	if !slices.ContainsFunc(checks, report.Check.Ran) {
		return
	}
	var rows [][]span
	for line := range slices.Chunk(checks, checksPerLine) {
		var row []span
		for _, c := range line {
			row = append(row, faint(c.Name), toned(c.Value, c.Status))
		}
		rows = append(rows, row)
	}
	// Shared widths line the two scorecards up.
	p.columns(p.indent+"  ", rows, slices.Repeat([]int{len("sessionPropagation"), len(record.SessionValid)}, checksPerLine))
}

// columns pads each cell to its column, which is at least as wide as widths says.
func (p *textPage) columns(indent string, rows [][]span, widths []int) {
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], min(cell.width(), widestColumn))
		}
	}
	for _, row := range rows {
		var spans []span
		for i, cell := range row {
			spans = append(spans, cell, prose(strings.Repeat(" ", 2+max(0, widths[i]-cell.width()))))
		}
		p.print(indent, spans)
	}
}

func (p *textPage) print(indent string, spans []span) {
	var line strings.Builder
	for _, s := range spans {
		if style := ansiStyle(s); p.w.Colour && style != "" && s.text != "" {
			line.WriteString("\x1b[" + style + "m" + plain(s.text) + "\x1b[0m")
		} else {
			line.WriteString(plain(s.text))
		}
	}
	p.w.WriteString(indent + escapeCommand(strings.TrimRight(line.String(), " ")) + "\n")
	p.underHeading = false
}

func ansiStyle(s span) string {
	switch {
	case s.tone == record.StatusFail:
		return "1;31"
	case s.tone == record.StatusWarn:
		return "1;33"
	case s.tone == record.StatusPass:
		return "32"
	case s.style == styleStrong:
		return "1"
	case s.style == styleCode:
		return "36"
	case s.style == styleFaint || s.style == styleLink || s.tone != "":
		return "2"
	}
	return ""
}
