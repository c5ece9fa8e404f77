package format

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
	"mcplumb/pkg/render/internal/report"
)

// writeAnnotations writes GitHub workflow commands. A step shows only the
// first few of each level, so the verdict leads and advice comes last.
func writeAnnotations(w Output, r *report.Report) error {
	for _, remark := range r.Notes() {
		annotate(w, remark.Severity, "title=mcplumb", plain(remark.Text))
	}
	for _, section := range []report.Section{report.SectionFix, report.SectionKnown, report.SectionSuppressed, report.SectionAdvice} {
		for _, s := range r.Subjects() {
			for _, f := range s.Alerts() {
				if f.Section() == section {
					annotateFinding(w, s, f)
				}
			}
		}
	}
	for _, s := range r.Subjects() {
		for _, f := range s.Resolved {
			annotate(w, record.SeverityInfo, "title=mcplumb", plain("Resolved for "+s.Name+": "+f.ID))
		}
	}
	for _, text := range r.SkipNotes() {
		annotate(w, record.SeverityInfo, "title=mcplumb", plain(text))
	}
	return nil
}

func annotateFinding(w Output, s *report.Subject, f report.Finding) {
	var properties []string
	if file, line, column := f.Position(s); file != "" {
		properties = []string{"file=" + escapeProperty(file), phrase.If(line > 0, "line="+strconv.Itoa(line)), phrase.If(column > 0, "col="+strconv.Itoa(column))}
	}
	severity := f.Severity
	if f.Waiver() != "" {
		severity = record.SeverityInfo
	}
	properties = append(properties, "title="+escapeProperty(f.Title+" ("+f.ID+")"))
	annotate(w, severity, phrase.Join(properties, ","), slices.Insert(findingDetails(f), 0, plain(report.Occurrence{Finding: &f, Subject: s}.Line()))...)
}

func annotate(w Output, severity record.Severity, properties string, lines ...string) {
	command := strings.Replace(sarifLevel(severity), "note", "notice", 1)
	message := strings.ReplaceAll(strings.ReplaceAll(joinLines(lines), "%", "%25"), "\n", "%0A")
	fmt.Fprintf(w, "::%s %s::%s\n", command, properties, message)
}

func escapeProperty(value string) string {
	value = strings.ReplaceAll(plain(value), "%", "%25")
	return strings.ReplaceAll(strings.ReplaceAll(value, ":", "%3A"), ",", "%2C")
}
