package advisories

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"mcplumb/pkg/internal/document"
)

func load(t *testing.T, report string) (string, error) {
	t.Helper()
	here := t.TempDir()
	t.Chdir(here)
	for name, content := range map[string]string{
		"report.json":       strings.ReplaceAll(report, "HERE", here),
		"package-lock.json": "{\"packages\": {\n\"node_modules/outer\": {},\n\"node_modules/inner\": {},\n\"node_modules/tool\": {\"dev\": true}}}",
	} {
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	sources, err := Load("report.json")
	var lines []string
	for _, source := range sources {
		for _, a := range source.Advisories {
			lines = append(lines, fmt.Sprintf("%s:%d %s %s %s direct=%t fix=%t", source.Path, a.Line, a.Package, a.ID, a.Rating, a.Direct, a.HasFix))
			if a.Development {
				lines[len(lines)-1] += " dev"
			}
		}
	}
	return strings.Join(lines, "\n"), err
}

func TestReports(t *testing.T) {
	for name, c := range map[string]struct{ report, want string }{
		"npm": {
			"\ufeff" + `{"auditReportVersion": 2, "vulnerabilities": {
				"outer": {"severity": "high", "isDirect": true, "via": ["inner"], "fixAvailable": true},
				"inner": {"severity": "high", "fixAvailable": {"name": "outer"}, "via": [
					{"source": 1, "url": "https://github.com/advisories/GHSA-low", "severity": "low"},
					{"source": 2, "url": "https://github.com/advisories/GHSA-high", "severity": "high"}]}}}`,
			"package-lock.json:3 inner GHSA-high high direct=false fix=true\npackage-lock.json:3 inner GHSA-low low direct=false fix=true",
		},
		"npm 6": {
			`{"advisories": {"7": {"id": 7, "module_name": "outer", "severity": "moderate", "patched_versions": "<0.0.0", "findings": [{"paths": ["outer"]}]}}}`,
			"package-lock.json:2 outer 7 moderate direct=true fix=false",
		},
		"osv": {
			`{"results": [{"source": {"path": "HERE/requirements.txt"}, "packages": [{"package": {"name": "a", "version": "1"},
				"groups": [{"ids": ["PYSEC-1", "GHSA-1"], "max_severity": "7.5"}, {"ids": ["PYSEC-2"], "max_severity": ""}],
				"vulnerabilities": [{"id": "PYSEC-2"}, {"id": "MAL-3"}, {"id": "GHSA-1"},
					{"id": "PYSEC-1", "affected": [{"ranges": [{"events": [{"introduced": "0"}, {"fixed": "2"}]}]}]}]}]}]}`,
			"requirements.txt:0 a MAL-3 critical direct=false fix=false\nrequirements.txt:0 a GHSA-1 high direct=false fix=true\nrequirements.txt:0 a PYSEC-2  direct=false fix=false",
		},
		"npm, withdrawn and for development": {
			`{"vulnerabilities": {
				"outer": {"severity": "high", "via": [{"source": 1, "title": "Withdrawn Advisory: a flaw"}]},
				"inner": {"severity": "high", "nodes": ["node_modules/tool", "node_modules/inner"], "via": [{"source": 2}]},
				"tool": {"severity": "high", "nodes": ["node_modules/tool"], "via": [{"source": 3}]}}}`,
			"package-lock.json:3 inner 2 high direct=false fix=false\npackage-lock.json:4 tool 3 high direct=false fix=false dev",
		},
		"npm 6, withdrawn and for development": {
			`{"advisories": {"7": {"id": 7, "module_name": "outer", "deleted": "2024-01-01"},
				"8": {"id": 8, "module_name": "tool", "severity": "low", "deleted": null, "findings": [{"dev": true}]}}}`,
			"package-lock.json:4 tool 8 low direct=false fix=false dev",
		},
		"osv, withdrawn and for development": {
			`{"results": [{"source": {"path": "HERE/poetry.lock"}, "packages": [{"package": {"name": "a"}, "dependency_groups": ["dev"],
				"vulnerabilities": [{"id": "GHSA-1", "withdrawn": "2024-01-01T00:00:00Z"}, {"id": "GHSA-2"}]}]}]}`,
			"poetry.lock:0 a GHSA-2  direct=false fix=false dev",
		},
		"clean npm": {`{"vulnerabilities": {}}`, ""},
		"clean osv": {`{"results": null}`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			if got, err := load(t, c.report); got != c.want || err != nil {
				t.Errorf("%v\n%s\nwant:\n%s", err, got, c.want)
			}
		})
	}
}

func TestCallAnalysis(t *testing.T) {
	for analysis, want := range map[string]bool{
		`{}`: false, `{"A": {"called": true}}`: false, `{"A": {"called": false}, "B": {"called": true}}`: false,
		`{"A": {"called": false}}`: true, `{"A": {"called": true, "unimportant": true}}`: true,
	} {
		group, _, _ := document.ParseJSON([]byte(`{"experimental_analysis": ` + analysis + `}`))
		if isUnreached(group) != want {
			t.Errorf("%s: want %t", analysis, want)
		}
	}
}

func TestWhatIsNoReportIsNotClean(t *testing.T) {
	for report, says := range map[string]string{
		"":                               "empty",
		"# npm audit report":             "report.json:1:1",
		`{"error": {"code": "ENOLOCK"}}`: "the scanner failed",
		`{"results": [{"ruleId": "a"}]}`: "not the output",
		`[]`:                             "not the output",
	} {
		if _, err := load(t, report); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: %v", report, err)
		}
	}
}
