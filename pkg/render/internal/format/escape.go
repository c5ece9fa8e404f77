package format

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/render/internal/phrase"
	"mcplumb/pkg/render/internal/report"
)

// plain makes s one harmless line.
func plain(s string) string { return text.LogLine(s) }

// escapeCommand keeps a line of output from being a ::workflow command.
func escapeCommand(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		return strings.Replace(line, ":", `\u003a`, 1)
	}
	return line
}

// jsonText encodes a value of one of this package's own types on one line.
func jsonText(value any) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return escapeJSON(encoded)
}

// escapeJSON escapes whatever a terminal, a page or a CI log might act on,
// without changing the value.
func escapeJSON(encoded []byte) []byte {
	if !bytes.ContainsFunc(encoded, func(r rune) bool { return r > '~' || r == '<' || r == '#' }) {
		return encoded
	}
	inert := make([]byte, 0, len(encoded)+16)
	var previous rune
	for _, r := range string(encoded) {
		if r == '<' || r == '#' && previous == '#' || r > '~' && text.Plain(string(r)) != string(r) {
			for _, unit := range utf16.AppendRune(nil, r) {
				inert = fmt.Appendf(inert, `\u%04x`, unit)
			}
		} else {
			inert = append(inert, string(r)...)
		}
		previous = r
	}
	return inert
}

// findingDetails are the lines that follow a finding's message.
func findingDetails(f report.Finding) []string {
	var lines []string
	for _, detail := range [][2]string{{"Standing", f.Disposition()}, {"Evidence", f.Evidence}, {"Why", f.Impact}, {"Fix", f.Fix}, {"Repair", phrase.If(f.Fixable, report.CanRepair())}, {"See", f.Link()}} {
		if detail[1] != "" {
			lines = append(lines, detail[0]+": "+plain(detail[1]))
		}
	}
	return lines
}

func joinLines(lines []string) string {
	lines = slices.Clone(lines)
	for i := range lines {
		lines[i] = escapeCommand(lines[i])
	}
	return strings.Join(lines, "\n")
}
