package format

import (
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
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
	seen, columns := map[string]int{}, r.ColumnNames()
	for _, s := range r.Servers {
		labels := formatLabels("server", s.Name, "source", s.Source.Path, "target", text.Bounded(s.Destination(), longestDestination))
		if seen[labels]++; seen[labels] > 1 {
			labels += "," + formatLabels("copy", strconv.Itoa(seen[labels]))
		}
		for _, name := range columns {
			labels += "," + formatLabels(columnLabel(name), s.Columns[name])
		}
		m.labels = append(m.labels, labels)
	}
	m.writeRun(r)
	m.writeVerdicts()
	m.writeFacts()
	m.writeCalls()
	return nil
}

func (m metrics) writeRun(r *report.Report) {
	m.gauge("verdict", "The verdict of the run, in the label.", func(add sample) { add(1, "verdict", string(r.Outcome())) })
	m.flag("gate_passed", "Whether servers were checked and the gate passed.", r.Outcome().Passed())
	m.flag("complete", "Whether the stream ran to its end.", r.End.Complete)
	m.flag("partial", "Whether servers were filtered out, or shards are missing.", r.End.Partial)
	m.flag("plan_only", "Whether the gate looked at the plan alone.", r.PlanOnly())
	m.gauge("servers", "Servers, by status.", func(add sample) { addFigures(add, "status", report.ServerFigures(r.Summary.Servers)) })
	m.gauge("findings", "Findings, by severity.", func(add sample) { addFigures(add, "severity", report.FindingFigures(r.Summary.Findings)) })
	m.gauge("baseline_findings", "Findings, by their state against the baseline.", func(add sample) {
		addFigures(add, "state", report.BaselineFigures(r.Summary.Findings))
	})
	m.gauge("drift", "Changes since the baseline.", func(add sample) { add(float64(len(r.Changes()) - r.Summary.Findings.Resolved)) })
	m.gauge("changes", "Changes since the baseline, by their effect on existing callers.", func(add sample) {
		if r.Summary.Baseline != "" {
			addFigures(add, "effect", report.ChangeFigures(r.Changes()))
		}
	})
	m.flag("covered", "Whether servers were checked, and no check that applies was left out.", r.Visited && !r.PlanOnly() && len(r.Gaps()) == 0)
	m.gauge("trust_score", "100, less the points that security findings cost.", func(add sample) {
		if r.Summary.TrustScore != nil {
			add(float64(*r.Summary.TrustScore))
		}
	})
	m.gauge("config_tokens", "The estimated tokens of all the catalogs of a config.", func(add sample) {
		for _, c := range r.Summary.Configs {
			if c.Tokens > 0 {
				add(float64(c.Tokens), "source", c.Path, "scope", c.Scope)
			}
		}
	})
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
	m.serverGauge("gap", "Something that applies to a server and was not checked, in the label.", func(s *report.Subject, add sample) {
		for _, gap := range report.SortedSet(slices.Clone(s.Gaps)) {
			add(1, "gap", string(gap))
		}
	})
	m.serverGauge("client", "A client's verdict on a server, in the label.", func(s *report.Subject, add sample) {
		for _, c := range s.Clients {
			add(1, "client", string(c.Name), "verdict", string(c.Fit))
		}
	})
	m.serverGauge("client_run", "A client whose verdict on a server comes from running it. The others come from profiles.", func(s *report.Subject, add sample) {
		for _, c := range s.Clients {
			if c.Basis == record.BasisRun {
				add(1, "client", string(c.Name))
			}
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
	m.serverGauge("list_seconds", "How long all the pages of a list took.", func(s *report.Subject, add sample) {
		for _, list := range s.ListMillis {
			add(list.Millis/1000, "method", list.Label)
		}
	})
	m.serverGauge("certificate_days", "Days for which the certificate chain stayed valid when observed.", func(s *report.Subject, add sample) {
		if s.Connection != nil && s.Connection.CertificateDays != nil {
			add(float64(*s.Connection.CertificateDays))
		}
	})
	m.serverGauge("tools", "Tools that a server lists.", func(s *report.Subject, add sample) {
		if s.Catalog != nil {
			add(float64(s.Catalog.Tools))
		}
	})
	m.serverGauge("tools_called", "Those of them that were called.", func(s *report.Subject, add sample) {
		if s.Catalog != nil {
			add(float64(s.Use.Called))
		}
	})
	m.serverGauge("catalog_tokens", "The estimated tokens of a server's catalog.", func(s *report.Subject, add sample) {
		if s.Catalog != nil && s.Catalog.Tokens > 0 {
			add(float64(s.Catalog.Tokens))
		}
	})
	m.serverGauge("retries", "Requests that failed and were repeated.", func(s *report.Subject, add sample) {
		if s.Visited {
			add(float64(s.Retries))
		}
	})
	m.serverGauge("slow_start_seconds", "How long the first answer took, when that was long.", func(s *report.Subject, add sample) {
		if s.StartMillis > 0 {
			add(s.StartMillis / 1000)
		}
	})
	m.serverGauge("longest_silence_seconds", "The longest silence of a long watch.", func(s *report.Subject, add sample) {
		for _, w := range s.Watches {
			add(w.Silence/1000, "stream", w.Label)
		}
	})
}

func (m metrics) writeCalls() {
	// A call has its position among the labels, since one tool may be called twice.
	callGauge := func(name, help string, value func(report.Call) (n float64, known bool)) {
		m.serverGauge(name, help, func(s *report.Subject, add sample) {
			for i, c := range s.Calls {
				if n, known := value(c); known {
					add(n, "method", c.Method, "name", c.Target, "index", strconv.Itoa(i))
				}
			}
		})
	}
	callGauge("call_passed", "Whether a planned call was made and succeeded.", func(c report.Call) (float64, bool) { return oneIf(c.Status() == record.StatusPass), true })
	callGauge("call_seconds", "How long a planned call took.", func(c report.Call) (float64, bool) { return c.Millis / 1000, c.Sent })
	callGauge("call_bytes", "The size of a planned call's result.", func(c report.Call) (float64, bool) { return float64(c.Bytes), c.Sent })
}

func addFigures(add sample, label string, figures []report.Figure) {
	for _, f := range figures {
		add(float64(f.N), label, f.Label)
	}
}
