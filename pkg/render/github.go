package render

import (
	"bufio"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/record"
)

// writeAnnotations writes GitHub workflow commands. A step shows only the
// first few of each level, so the verdict leads and advice comes last.
func writeAnnotations(w *bufio.Writer, r *report) error {
	for _, remark := range r.remarks() {
		annotate(w, remark.severity, "title=mcplumb", plain(remark.text))
	}
	for _, shelf := range []shelf{shelfFix, shelfKnown, shelfSuppressed, shelfAdvice} {
		for _, s := range r.subjects() {
			for _, f := range s.alerts() {
				if f.shelf() == shelf {
					annotateFinding(w, s, f)
				}
			}
		}
	}
	for _, s := range r.subjects() {
		for _, f := range s.resolved {
			annotate(w, record.SeverityInfo, "title=mcplumb", plain("Resolved for "+s.name+": "+f.id))
		}
	}
	for _, text := range r.skips() {
		annotate(w, record.SeverityInfo, "title=mcplumb", plain(text))
	}
	return nil
}

func annotateFinding(w *bufio.Writer, s *subject, f finding) {
	var properties []string
	if s.source.Path != "" {
		line, column := f.position(s)
		properties = []string{"file=" + escapeProperty(s.source.Path), ifTrue(line > 0, "line="+strconv.Itoa(line)), ifTrue(column > 0, "col="+strconv.Itoa(column))}
	}
	severity := f.severity
	if f.waiver() != "" {
		severity = record.SeverityInfo
	}
	properties = append(properties, "title="+escapeProperty(f.title+" ("+f.id+")"))
	annotate(w, severity, joinSet(properties, ","), slices.Insert(f.details(), 0, plain(s.name+": "+f.message))...)
}

func annotate(w *bufio.Writer, severity record.Severity, properties string, lines ...string) {
	command := strings.Replace(sarifLevel(severity), "note", "notice", 1)
	message := strings.ReplaceAll(strings.ReplaceAll(joinLines(lines), "%", "%25"), "\n", "%0A")
	fmt.Fprintf(w, "::%s %s::%s\n", command, properties, message)
}

func escapeProperty(value string) string {
	value = strings.ReplaceAll(plain(value), "%", "%25")
	return strings.ReplaceAll(strings.ReplaceAll(value, ":", "%3A"), ",", "%2C")
}
