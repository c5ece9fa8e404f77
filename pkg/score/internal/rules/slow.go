package rules

import (
	"fmt"
	"slices"
	"time"

	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/record"
)

const (
	slowListID ID = "mcp.catalog.slow"
	// slowListMillis is slow for any list. One that takes half as long is slow if it was slowerBy times faster before.
	slowListMillis = 2000
	slowerBy       = 5
)

func slowListRule() Rule {
	return Rule{
		ID: slowListID, Severity: info, Clients: harmless,
		Summary:  "A list is slow",
		Why:      "Clients read the lists as they connect, so every user waits that long.",
		Fix:      "Build the list once and keep it, and ask no backend while answering.",
		Example:  "tools/list takes 2 s. From 1 s it warns, if the baseline was five times faster",
		Citation: legacySpec + "server/tools#listing-tools",
		seen: func(v *view) (hits []hit) {
			for _, method := range listMethods {
				if millis := v.probe.ListMillis(method); millis >= slowListMillis {
					hits = append(hits, slowList(method, millis))
				}
			}
			return hits
		},
	}
}

func slowList(method string, millis float64) hit {
	took := duration(millis).Round(100 * time.Millisecond)
	return hit{subject: method, message: fmt.Sprintf("%s took %v", method, took), evidence: record.Evidence{Method: method}}
}

// SlowDown warns of the lists that have become slow. The baseline is read only for a list that is slow enough.
func (v *Verdict) SlowDown(s *record.Server, baseline func(*record.Server) *record.Probe) {
	for _, method := range listMethods {
		millis := s.Probe.ListMillis(method)
		if millis < slowListMillis/2 {
			continue
		}
		former := baseline(s).ListMillis(method)
		if former == 0 || millis < slowerBy*former {
			continue
		}
		rule, h := slowListRule(), slowList(method, millis)
		h.severity, h.message = warn, fmt.Sprintf("%s, and %v in the baseline", h.message, duration(max(former, 1)))
		v.Findings = slices.DeleteFunc(v.Findings, func(f record.Finding) bool { return f.ID == string(slowListID) && f.Evidence.Method == method })
		v.Findings = append(v.Findings, findings([]match{{&rule, h}}, s)...)
		slices.SortStableFunc(v.Findings, verdict.WorstFirst)
	}
}
