package render

import "mcplumb/pkg/record"

// page lays out a document, as text or as Markdown. It escapes all that it is given.
type page interface {
	title(word span, rest string)
	section(title string)
	subsection(spans ...span)
	paragraph(spans ...span)
	// item adds to the list under the last heading, at depth 0 or 1.
	item(depth int, spans ...span)
	table(header []string, rows [][]span)
	scorecard(title string, overall record.Status, checks []check)
}

// span is a run of text with one look.
type span struct {
	text string
	look look
	tone record.Status
}

// look is zero for ordinary prose.
type look int

const (
	// lookCode is for names, commands and other text that must be read literally.
	lookCode look = iota + 1
	lookStrong
	lookFaint
	lookLink
)

func prose(s string) span  { return span{text: s} }
func code(s string) span   { return span{text: s, look: lookCode} }
func strong(s string) span { return span{text: s, look: lookStrong} }
func faint(s string) span  { return span{text: s, look: lookFaint} }
func link(url string) span { return span{text: url, look: lookLink} }

// toned is s in the colour of a status. Failures and warnings stand out without colour too.
func toned(s string, tone record.Status) span {
	if tone == record.StatusFail || tone == record.StatusWarn {
		return span{text: s, look: lookStrong, tone: tone}
	}
	return span{text: s, tone: tone}
}

func statusSpan(status record.Status) span { return toned(string(status), status) }
