package format

import (
	"bufio"
	"strings"
	"testing"

	"mcplumb/pkg/record"
)

func TestColourSetsStatusesApart(t *testing.T) {
	var out strings.Builder
	w := bufio.NewWriter(&out)
	(&textPage{w: Output{Writer: w, Colour: true}}).paragraph(statusSpan(record.StatusFail), statusSpan(record.StatusPass), prose("\x1b[2J"))
	w.Flush()
	if want := "\x1b[1;31mfail\x1b[0m\x1b[32mpass\x1b[0m\\u001b[2J\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestLongLineIsFoldedBetweenWords(t *testing.T) {
	var out strings.Builder
	page := &textPage{w: Output{Writer: bufio.NewWriter(&out), Width: 24}}
	page.line(" ", prose("Start it again with ("), code("node a.js"), prose("), or ::see "), link("https://example.com/a/long/path"))
	page.w.Flush()
	if want := " Start it again with\n   (node a.js), or\n   \\u003a:see https://example.com/a/long/path\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
