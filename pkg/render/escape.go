package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"

	"mcplumb/pkg/internal/text"
)

// plain makes s one harmless line. CI runners also obey ##[command] and
// ##vso[command] anywhere in a log line.
func plain(s string) string {
	s = text.Plain(s)
	if strings.Contains(s, "##") {
		s = strings.ReplaceAll(strings.ReplaceAll(s, "##[", `##\u005b`), "##vso[", `##vso\u005b`)
	}
	return s
}

// defuse keeps a line of output from being a ::workflow command.
func defuse(line string) string {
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
	return inertJSON(encoded)
}

// inertJSON escapes whatever a terminal, a page or a CI log might act on,
// without changing the value.
func inertJSON(encoded []byte) []byte {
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
