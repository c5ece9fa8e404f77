package format

import (
	"strings"

	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
	"mcplumb/pkg/render/internal/report"
)

func writeMarkdown(w Output, r *report.Report) error {
	document{page: &markdownPage{w: w}, Report: r, all: w.All, wholePlan: true}.write()
	return nil
}

// markdownPage lays a document out as GitHub-flavoured Markdown, without HTML.
type markdownPage struct {
	w      Output
	inList bool
}

func (p *markdownPage) title(word span, rest string) {
	p.w.WriteString("# " + escapeMarkdown(word.text+": "+rest) + "\n")
}

func (p *markdownPage) section(title string)     { p.block("## " + escapeMarkdown(title)) }
func (p *markdownPage) subsection(spans ...span) { p.block("### " + inline(spans, false)) }
func (p *markdownPage) paragraph(spans ...span)  { p.block(escapeLineStart(inline(spans, false))) }

func (p *markdownPage) item(depth int, spans ...span) {
	if !p.inList {
		p.w.WriteByte('\n')
	}
	p.inList = true
	p.w.WriteString(strings.Repeat("  ", depth) + "- " + escapeLineStart(inline(spans, false)) + "\n")
}

// diff needs no escaping: each text is one line after a sign, so it cannot close the fence.
func (p *markdownPage) diff(before, after string) {
	p.w.WriteString("  ```diff\n" + phrase.If(before != "", "  - "+plain(before)+"\n") + phrase.If(after != "", "  + "+plain(after)+"\n") + "  ```\n")
}

func (p *markdownPage) table(header []string, rows [][]span) {
	p.block("| " + strings.Join(header, " | ") + " |\n|" + strings.Repeat("---|", len(header)))
	for _, row := range rows {
		for i := range row {
			p.w.WriteString("| " + inline(row[i:i+1], true) + " ")
		}
		p.w.WriteString("|\n")
	}
}

func (p *markdownPage) scorecard(title string, overall record.Status, checks []report.Check) {
	header, row := []string{title}, []span{statusSpan(overall)}
	for _, c := range checks {
		header, row = append(header, c.Name), append(row, toned(c.Value, c.Status))
	}
	p.table(header, [][]span{row})
}

func (p *markdownPage) block(text string) {
	p.inList = false
	p.w.WriteString("\n" + text + "\n")
}

func inline(spans []span, inTable bool) string {
	var line strings.Builder
	for _, s := range spans {
		switch {
		case s.text == "":
		case s.style == styleCode && fitsCodeSpan(s.text, inTable):
			line.WriteString("`" + plain(s.text) + "`")
		case s.style == styleLink:
			line.WriteString("<" + s.text + ">")
		case s.style == styleStrong:
			line.WriteString("**" + escapeMarkdown(strings.TrimSpace(s.text)) + "**")
		default:
			line.WriteString(escapeMarkdown(s.text))
		}
	}
	return line.String()
}

// fitsCodeSpan is false for text that would be markup if a careless reader of
// Markdown lost track of the backticks.
func fitsCodeSpan(s string, inTable bool) bool {
	return !strings.ContainsAny(s, "`<") && !strings.Contains(s, "](") && !(inTable && strings.Contains(s, "|"))
}

// escapeMarkdown also stops bare addresses from becoming links, and names from becoming mentions.
func escapeMarkdown(s string) string {
	s = plain(s)
	var escaped strings.Builder
	for i := range len(s) {
		switch c := s[i]; {
		case c == '<':
			escaped.WriteString("&lt;")
		case c == '`':
			escaped.WriteString("&#96;")
		case c == '|':
			escaped.WriteString("&#124;")
		case c == '@':
			escaped.WriteString(phrase.If(i == 0 || s[i-1] != '@', "`") + "@" + phrase.If(!strings.HasPrefix(s[i:], "@@"), "`"))
		case c == '_' && i > 0 && i+1 < len(s) && isAlphanumeric(s[i-1]) && isAlphanumeric(s[i+1]):
			escaped.WriteByte(c)
		case strings.IndexByte(`\*_[]>~&#$`, c) >= 0, c == ':' && strings.HasPrefix(s[i:], "://"),
			c == '.' && i >= 3 && strings.EqualFold(s[i-3:i], "www"), c == '(' && i > 0 && s[i-1] == ']':
			escaped.WriteString(`\` + s[i:i+1])
		default:
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}

func isAlphanumeric(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// escapeLineStart keeps the start of a line from beginning a list, a rule, a code block or a workflow command.
func escapeLineStart(line string) string {
	line = strings.TrimSpace(line)
	rest := strings.TrimLeft(line, "0123456789")
	if rest != "" && (rest == line && strings.Contains("-+=:", rest[:1]) || rest != line && strings.Contains(".)", rest[:1])) {
		return line[:len(line)-len(rest)] + `\` + rest
	}
	return line
}
