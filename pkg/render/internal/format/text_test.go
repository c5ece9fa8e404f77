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
