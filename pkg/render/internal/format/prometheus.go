package format

import (
	"fmt"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render/internal/phrase"
	"mcplumb/pkg/render/internal/report"
)

// metrics writes gauges in the text format that node_exporter's textfile collector reads.
type metrics struct {
	w       Output
	servers []*report.Subject
	// labels has the labels of each server, which no two share.
	labels []string
}

// sample takes a value, and labels as names and values in turn.
type sample func(value float64, labels ...string)

func writeMetrics(w Output, r *report.Report) error {
	m := metrics{w: w, servers: r.Servers}
	seen := map[string]int{}
	for _, s := range r.Servers {
		labels := formatLabels("server", s.Name, "source", s.Source.Path, "target", text.Bounded(s.Destination(), longestDestination))
		if seen[labels]++; seen[labels] > 1 {
			labels += "," + formatLabels("copy", strconv.Itoa(seen[labels]))
		}
		m.labels = append(m.labels, labels)
	}
	m.writeRun(r)
	m.writeVerdicts()
	m.writeFacts()
	return nil
}

func (m metrics) writeRun(r *report.Report) {
	m.gauge("verdict", "The verdict of the run, in the label.", func(add sample) { add(1, "verdict", string(r.Outcome())) })
	m.flag("gate_passed", "Whether servers were checked and the gate passed.", r.Outcome().Passed())
	m.flag("complete", "Whether the stream ran to its end.", r.End.Complete)
	m.flag("partial", "Whether servers were filtered out, or shards are missing.", r.End.Partial)
	m.flag("plan_only", "Whether the gate looked at the plan alone.", r.Summary.PlanOnly)
	m.gauge("servers", "Servers, by status.", func(add sample) { addFigures(add, "status", report.ServerFigures(r.Summary.Servers)) })
	m.gauge("findings", "Findings, by severity.", func(add sample) { addFigures(add, "severity", report.FindingFigures(r.Summary.Findings)) })
	m.gauge("baseline_findings", "Findings, by their state against the baseline.", func(add sample) {
		addFigures(add, "state", report.BaselineFigures(r.Summary.Findings))
	})
	m.gauge("drift", "Changes since the baseline.", func(add sample) { add(float64(len(r.Changes()) - r.Summary.Findings.Resolved)) })
	m.gauge("notices", "Suppressions that have expired or are unused.", func(add sample) { add(float64(len(r.Summary.Notices))) })
	m.gauge("observed_timestamp_seconds", "When the last server was observed.", func(add sample) {
		if !r.Observed.IsZero() {
			add(float64(r.Observed.Unix()))
		}
	})
}

func (m metrics) writeVerdicts() {
	m.serverGauge("status", "The status of a server, in the label.", func(s *report.Subject, add sample) { add(1, "status", string(s.Status)) })
	m.serverGauge("gate_passed", "Whether a server passed the gate. Absent when it was let by unchecked.", func(s *report.Subject, add sample) {
		if gate := s.Gate(); gate != record.StatusSkipped {
			add(oneIf(gate == record.StatusPass))
		}
	})
	m.serverGauge("check", "The status of one scorecard entry, in the label.", func(s *report.Subject, add sample) {
		for _, c := range report.AllChecks(s.Scorecard) {
			add(1, "check", c.Name, "status", c.Value)
		}
	})
	m.serverGauge("findings", "A server's findings, by severity.", func(s *report.Subject, add sample) {
		if s.Scored {
			addFigures(add, "severity", report.FindingFigures(s.Counts()))
		}
	})
}

func (m metrics) writeFacts() {
	m.serverGauge("phase_seconds", "The phases of the first request.", func(s *report.Subject, add sample) {
		for _, phase := range s.Phases() {
			add(phase.Millis/1000, "phase", strings.ReplaceAll(phase.Label, " ", "_"))
		}
	})
	m.serverGauge("certificate_days", "Days for which the certificate chain stayed valid when observed.", func(s *report.Subject, add sample) {
		if s.Connection != nil && s.Connection.CertificateDays != nil {
			add(float64(*s.Connection.CertificateDays))
		}
	})
	m.serverGauge("tools", "Tools that a server lists.", func(s *report.Subject, add sample) {
		if s.Tools != nil {
			add(float64(*s.Tools))
		}
	})
	m.serverGauge("longest_silence_seconds", "The longest silence of a long watch.", func(s *report.Subject, add sample) {
		for _, w := range s.Watches {
			add(w.Silence/1000, "stream", w.Label)
		}
	})
}

func addFigures(add sample, label string, figures []report.Figure) {
	for _, f := range figures {
		add(float64(f.N), label, f.Label)
	}
}

func (m metrics) flag(name, help string, set bool) {
	m.gauge(name, help, func(add sample) { add(oneIf(set)) })
}

func (m metrics) gauge(name, help string, collect func(sample)) {
	write := m.family(name, help)
	collect(func(value float64, labels ...string) { write(value, formatLabels(labels...)) })
}

func (m metrics) serverGauge(name, help string, collect func(*report.Subject, sample)) {
	write := m.family("server_"+name, help)
	for i, s := range m.servers {
		collect(s, func(value float64, labels ...string) {
			write(value, phrase.Join([]string{m.labels[i], formatLabels(labels...)}, ","))
		})
	}
}

// family returns a writer of samples, which describes the metric before the first.
func (m metrics) family(name, help string) func(value float64, labels string) {
	name = "mcplumb_" + name
	described := false
	return func(value float64, labels string) {
		if !described {
			fmt.Fprintf(m.w, "# HELP %s %s\n# TYPE %[1]s gauge\n", name, help)
			described = true
		}
		fmt.Fprintf(m.w, "%s%s %s\n", name, phrase.If(labels != "", "{"+labels+"}"), strconv.FormatFloat(value, 'g', 12, 64))
	}
}

func formatLabels(namesAndValues ...string) string {
	var labels []string
	for i := 0; i < len(namesAndValues); i += 2 {
		value := strings.ReplaceAll(strings.ReplaceAll(plain(namesAndValues[i+1]), `\`, `\\`), `"`, `\"`)
		labels = append(labels, namesAndValues[i]+`="`+value+`"`)
	}
	return strings.Join(labels, ",")
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
