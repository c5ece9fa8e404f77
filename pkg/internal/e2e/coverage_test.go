package e2e

import (
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/internal/testkit"
)

// casesElsewhere are the rules on the plan alone, which have the same test beside it.
var casesElsewhere = []string{"mcp.config.", "mcp.server.", "plugin.manifest.", "plugin.mcp.", "plugin.skill", "plugin.security."}

// Each table checks its cases' findings exactly. So a rule has a failing case
// when some case wants it, and a passing one in that table's healthy servers.
func TestEveryRuleHasAFailingAndAPassingCase(t *testing.T) {
	var tables [][][]string
	for _, cases := range [][]verdict{connectingCases(), handshakeCases(), streamCases(), oauthCases(), slices.Concat(deploymentCases(), declaredTransportCases()), catalogCases(), wrongCases()} {
		tables = append(tables, wants(cases, func(c verdict) []string { return c.want }))
	}
	tables = append(tables,
		wants(stdioCases(), func(c stdioCase) []string { return c.want }),
		wants(dockerCases(), func(c dockerCase) []string { return c.want }),
		wants(addressCases(), func(c addressCase) []string { return c.want }))
	for _, rule := range testkit.Rules(t) {
		id := rule.ID
		if slices.ContainsFunc(casesElsewhere, func(prefix string) bool { return strings.HasPrefix(id, prefix) }) {
			continue
		}
		isRule := func(finding string) bool { return strings.HasSuffix(finding, " "+id) }
		if !slices.ContainsFunc(tables, func(table [][]string) bool {
			return slices.ContainsFunc(table, func(want []string) bool { return slices.ContainsFunc(want, isRule) }) &&
				slices.ContainsFunc(table, func(want []string) bool { return len(want) == 0 })
		}) {
			t.Errorf("%s lacks a failing or a passing case", id)
		}
	}
}

func wants[Case any](cases []Case, want func(Case) []string) (table [][]string) {
	for _, c := range cases {
		table = append(table, want(c))
	}
	return table
}
