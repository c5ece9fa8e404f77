package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

// testSources is the text of every test under pkg.
func testSources(t *testing.T) string {
	var sources strings.Builder
	err := filepath.WalkDir(filepath.Join(testkit.Root(), "pkg"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		sources.Write(source)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return sources.String()
}

func TestEveryRuleHasACase(t *testing.T) {
	// The tables of this package build their ids from parts, and pkg/plan names these by constants.
	wanted := []string{record.RiskEncodedCommand, record.RiskCwdOutsideRoot, record.RiskShellWrapper, record.RiskDangerousEnv, record.RiskInsecureHTTP}
	for _, c := range slices.Concat(connectingCases(), handshakeCases(), streamCases(), oauthCases(), deploymentCases(), declaredTransportCases(), catalogCases(), wrongCases()) {
		wanted = append(wanted, c.want...)
	}
	for _, c := range stdioCases() {
		wanted = append(wanted, c.want...)
	}
	for _, c := range dockerCases() {
		wanted = append(wanted, c.want...)
	}
	for _, c := range addressCases() {
		wanted = append(wanted, c.want...)
	}
	cases := testSources(t) + strings.Join(wanted, " ")
	for _, rule := range testkit.Rules(t) {
		if !strings.Contains(cases, rule.ID) {
			t.Errorf("no test expects %s", rule.ID)
		}
	}
}
