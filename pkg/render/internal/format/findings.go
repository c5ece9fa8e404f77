package format

import (
	"bytes"
	"slices"

	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/report"
)

// briefFinding is what a script or an agent needs to act on a finding.
type briefFinding struct {
	ID          string              `json:"id"`
	Severity    record.Severity     `json:"severity"`
	Server      string              `json:"server,omitempty"`
	File        string              `json:"file,omitempty"`
	Line        int                 `json:"line,omitempty"`
	Columns     map[string]string   `json:"columns,omitempty"`
	Message     string              `json:"message"`
	Fix         string              `json:"fix"`
	Fixable     bool                `json:"fixable,omitempty"`
	Baseline    record.Novelty      `json:"baseline,omitempty"`
	Suppression *record.Suppression `json:"suppression,omitempty"`
	Fingerprint string              `json:"fingerprint,omitempty"`
}

// writeFindings writes the verdict, and what there is to fix in the order of the text report.
func writeFindings(w Output, r *report.Report) error {
	var found, lasting []report.Occurrence
	for _, issue := range r.Issues() {
		if issue.Lasting || issue.Cases[0].Section() != report.SectionFix {
			lasting = append(lasting, issue.Cases...)
		} else {
			found = append(found, issue.Cases...)
		}
	}
	for _, s := range r.Subjects() {
		for _, alert := range s.Alerts()[len(s.Findings):] {
			found = append(found, report.Occurrence{Finding: &alert, Subject: s})
		}
	}
	omitted := len(lasting)
	lasting = slices.DeleteFunc(lasting, func(o report.Occurrence) bool { return !w.All && o.Section() != report.SectionFix })
	head := struct {
		V       int            `json:"v"`
		Verdict report.Outcome `json:"verdict"`
		Message string         `json:"message"`
		Caveats []string       `json:"caveats,omitempty"`
		Omitted int            `json:"omitted"`
	}{record.Version, r.Outcome(), r.Headline(), r.Caveats(), omitted - len(lasting)}
	w.Write(bytes.TrimSuffix(jsonText(head), []byte("}")))
	w.WriteString(`,"findings":[`)
	list := jsonList{w: w}
	for _, o := range append(found, lasting...) {
		f := briefFinding{
			ID: o.ID, Severity: o.Severity, Columns: o.Subject.Columns, Message: o.Text(), Fix: o.Fix,
			Fixable: o.Fixable, Baseline: o.Baseline, Suppression: o.Suppression, Fingerprint: o.Fingerprint,
		}
		if f.File, f.Line, _ = o.Position(o.Subject); o.Subject.Plan != nil {
			f.Server = o.Subject.Name
		}
		list.add(jsonText(f))
	}
	w.WriteString("]}\n")
	return nil
}
