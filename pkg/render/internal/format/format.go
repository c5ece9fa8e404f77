// Package format writes a report in each of render's formats. Every format
// escapes all the text that it takes from the report.
package format

import (
	"bufio"
	"fmt"

	"mcplumb/pkg/render/internal/report"
)

// Format is one way to write a report.
type Format struct {
	// Write may ignore write errors, since the buffer keeps the first one.
	Write func(Output, *report.Report) error
	// WholeRecords says that the format prints records, so they must be kept.
	WholeRecords bool
	// Trend says that captures of several dates are shown as separate runs.
	Trend bool
	// Shortens says that, without --all, the format only sums a fleet up.
	Shortens bool
}

// Output is where a report goes, and how the user wants it.
type Output struct {
	*bufio.Writer
	All, Colour bool
	// Width is the terminal's, and zero for a file or a pipe, where no line is folded.
	Width int
}

var formats = map[string]Format{
	"text":           {Write: writeText, Shortens: true},
	"markdown":       {Write: writeMarkdown, Shortens: true},
	"json":           {Write: writeJSON, WholeRecords: true},
	"findings":       {Write: writeFindings},
	"html":           {Write: writeHTML, Trend: true},
	"sarif":          {Write: writeSARIF},
	"junit":          {Write: writeJUnit},
	"github":         {Write: writeAnnotations},
	"prometheus":     {Write: writeMetrics},
	"calls":          {Write: writeCalls, WholeRecords: true},
	"badge-json":     {Write: writeBadgeJSON},
	"badge-markdown": {Write: writeBadgeMarkdown},
}

// Named returns the format that --format names.
func Named(name string) (Format, error) {
	found, ok := formats[name]
	if !ok {
		return found, fmt.Errorf("there is no format %q; see render --help", name)
	}
	return found, nil
}
