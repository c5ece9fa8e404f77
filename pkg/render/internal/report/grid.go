package report

import (
	"cmp"
	"slices"
	"strings"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// The columns of the grid that are no entries of a scorecard.
const (
	columnCatalog = "catalog"
	columnCalls   = "calls"
	columnOther   = "other"
)

var columnTitles = map[string]string{
	spec.PartTransport.Name:             "Transport",
	spec.PartNetworkSafety.Name:         "Network safety",
	spec.PartInitialize.Name:            "Handshake",
	spec.PartContentType.Name:           "Content type",
	sessionEntry:                        "Session",
	spec.PartProtocolHeaders.Name:       "Protocol headers",
	spec.PartAuthorization.Name:         "Sign-in",
	spec.PartToolsList.Name:             "List tools",
	spec.PartToolsCall.Name:             "Call a tool",
	spec.PartResourcesList.Name:         "List resources",
	spec.PartResourceRead.Name:          "Read a resource",
	spec.PartResourceTemplatesList.Name: "List templates",
	spec.PartPromptsList.Name:           "List prompts",
	spec.PartPromptGet.Name:             "Get a prompt",
	spec.PartGetSSE.Name:                "Event stream",
	spec.PartSessionPropagation.Name:    "Session affinity",
	spec.PartResumability.Name:          "Resuming",
	spec.PartDisconnectSafety.Name:      "Safe disconnect",
	spec.PartSessionRestart.Name:        "Session restart",
	spec.PartTermination.Name:           "Session end",
	columnCatalog:                       "Catalog",
	columnCalls:                         "Planned calls",
	columnOther:                         "Other findings",
}

// Title is the check's name in words.
func (c Check) Title() string { return cmp.Or(columnTitles[c.Name], c.Name) }

// ContentChecks are what no scorecard covers. With them, no server has a status worse than all its checks.
func (s *Subject) ContentChecks() []Check {
	catalog, worst := record.StatusSkipped, record.StatusPass
	if s.Catalog != nil && s.Scored {
		catalog = record.StatusPass
	}
	for _, f := range s.Findings {
		if f.Suppression != nil || f.Severity == record.SeverityInfo {
			continue
		}
		worst = worst.Worst(f.Severity.Status())
		if f.aboutCatalog {
			catalog = catalog.Worst(f.Severity.Status())
		}
	}
	var checks []Check
	if s.Visited {
		checks = append(checks, newCheck(columnCatalog, catalog))
	}
	if len(s.Calls) > 0 {
		calls := record.StatusSkipped
		for _, c := range s.Calls {
			calls = calls.Worst(c.Status())
		}
		checks = append(checks, newCheck(columnCalls, calls))
	}
	shown := record.StatusPass
	for _, c := range slices.Concat(checks, AllChecks(s.Scorecard)) {
		shown = shown.Worst(c.Status)
	}
	if shown.Worst(worst) != shown {
		checks = append(checks, newCheck(columnOther, worst))
	}
	return checks
}

// ContentColumns lists each of the ContentChecks that any of the subjects has, with its worst status.
func ContentColumns(subjects []*Subject) []Check {
	worst := map[string]record.Status{}
	for _, s := range subjects {
		for _, c := range s.ContentChecks() {
			worst[c.Name] = worst[c.Name].Worst(c.Status)
		}
	}
	var columns []Check
	for _, name := range []string{columnCatalog, columnCalls, columnOther} {
		if status, found := worst[name]; found {
			columns = append(columns, newCheck(name, status))
		}
	}
	return columns
}

// isAboutCatalog reports whether a finding concerns the lists or what they hold.
func isAboutCatalog(f record.Finding) bool {
	families := []string{"mcp.tool.", "mcp.catalog.", "mcp.client.", "mcp.conformance.schema."}
	return strings.HasSuffix(f.Evidence.Method, "/list") ||
		slices.ContainsFunc(families, func(family string) bool { return strings.HasPrefix(f.ID, family) })
}
