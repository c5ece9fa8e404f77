package format

import (
	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/report"
)

// page lays out a document, as text or as Markdown. It escapes all that it is given.
type page interface {
	title(word span, rest string)
	section(title string)
	subsection(spans ...span)
	paragraph(spans ...span)
	// item adds to the list under the last heading, at depth 0 or 1.
	item(depth int, spans ...span)
	// diff shows two versions of a text under the last item. An empty one is absent.
	diff(before, after string)
	table(header []string, rows [][]span)
	scorecard(title string, overall record.Status, checks []report.Check)
}

// span is a run of text with one look.
type span struct {
	text  string
	style style
	tone  record.Status
}

// style is zero for ordinary prose.
type style int

const (
	// styleCode is for names, commands and other text that must be read literally.
	styleCode style = iota + 1
	styleStrong
	styleFaint
	styleLink
)

func prose(s string) span  { return span{text: s} }
func code(s string) span   { return span{text: s, style: styleCode} }
func strong(s string) span { return span{text: s, style: styleStrong} }
func faint(s string) span  { return span{text: s, style: styleFaint} }
func link(url string) span { return span{text: url, style: styleLink} }

// hint is advice on what to type.
func hint(s string) span { return faint(cli.AsTyped(s)) }

// toned is s in the colour of a status. Failures and warnings stand out without colour too.
func toned(s string, tone record.Status) span {
	if tone == record.StatusFail || tone == record.StatusWarn {
		return span{text: s, style: styleStrong, tone: tone}
	}
	return span{text: s, tone: tone}
}

func statusSpan(status record.Status) span { return toned(string(status), status) }
