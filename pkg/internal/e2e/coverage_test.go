package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

// planRules are the rules on the plan alone that pkg/plan names by constants. It has the same test for them.
var planRules = []string{record.RiskEncodedCommand, record.RiskCwdOutsideRoot, record.RiskShellWrapper, record.RiskDangerousEnv, record.RiskInsecureHTTP}

// namedInTests finds the rule ids that any test spells out, as the cases of recorded facts do.
func namedInTests(t *testing.T) (ids []string) {
	ruleID := regexp.MustCompile(`\b(mcp|plugin|trust)(\.\w+)+`)
	err := filepath.WalkDir(filepath.Join(testkit.Root(), "pkg"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		ids = append(ids, ruleID.FindAllString(string(source), -1)...)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return ids
}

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
	elsewhere := append(namedInTests(t), planRules...)
	for _, rule := range testkit.Rules(t) {
		id := rule.ID
		if slices.Contains(elsewhere, id) {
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
