package format

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/render/internal/phrase"
	"mcplumb/pkg/render/internal/report"
)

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

// takenLabels are those of the metrics about a server, and of Prometheus itself.
const takenLabels = "server source target copy status check gap client verdict severity phase stream method name index job instance le quantile"

var plainLabel = text.Pattern(`^[a-z][a-z0-9_]*$`)

// columnLabel gives each column a valid label of its own: its name if it can, and otherwise an escaped one.
func columnLabel(name string) string {
	const prefix = "column_"
	if plainLabel().MatchString(name) && !slices.Contains(strings.Fields(takenLabels), name) && !strings.HasPrefix(name, prefix) {
		return name
	}
	label := prefix
	for _, c := range []byte(name) {
		if c == '_' || isAlphanumeric(c) && c != 'X' {
			label += string(c)
		} else {
			label += fmt.Sprintf("X%02x", c)
		}
	}
	return label
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
