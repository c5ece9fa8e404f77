package render

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/record"
)

func TestSuppressedFindingOpensNoAlert(t *testing.T) {
	log := gjson.Get(rendered("sarif", compared()), "runs.0")
	refute(t, log.Get("results").Raw, "waived: A live session")
	expect(t, log.Get("invocations").Raw, "waived: test.affinity is suppressed until 2026-05-31: moving in May")
	whole := run(Options{Format: "sarif", All: true}, compared()).out
	expect(t, gjson.Get(whole, "runs.0.results.#.suppressions.0.justification").Raw, "moving in May")
}

func TestLineHashIsDistinctAndSurvivesAMove(t *testing.T) {
	hashes := func(line int) []string {
		a, twin := broken("a"), broken("a")
		a.Source.Line, twin.Source.Line = line, line
		var all []string
		for _, hash := range gjson.Get(rendered("sarif", captureOf(&failedRun, a, twin)), "runs.0.results.#.partialFingerprints.primaryLocationLineHash").Array() {
			all = append(all, hash.Str)
		}
		slices.Sort(all)
		return slices.Compact(all)
	}
	if before, after := hashes(3), hashes(30); len(before) != 4 || !slices.Equal(before, after) {
		t.Errorf("four results had the hashes %q, and then %q", before, after)
	}
}

func TestSARIFKeepsTheWorstResultsThatGitHubAccepts(t *testing.T) {
	noisy := broken("a")
	noisy.Score.Findings = append(noisy.Score.Findings, slices.Repeat([]record.Finding{advice("a")}, 25_000)...)
	log := gjson.Get(rendered("sarif", captureOf(&failedRun, noisy, warned("z"))), "runs.0")
	if n := log.Get("results.#").Int(); n != 25_000 {
		t.Errorf("%d results", n)
	}
	expect(t, log.Get("results").Raw, `"level":"error"`, `"level":"warning"`)
	expect(t, log.Get("invocations").Raw, "The 3 least urgent results are left out")
}

func TestJUnitCasesOfNamesakesStayApart(t *testing.T) {
	elsewhere := broken("a")
	elsewhere.Source.Path = ".cursor/mcp.json"
	failures := parseJUnit(t, rendered("junit", captureOf(&failedRun, broken("a"), broken("a"), elsewhere, broken("b")))).outcomes["failure"]
	expect(t, fmt.Sprint(failures), "a (.cursor/mcp.json)/test.affinity", " b/test.affinity")
	if slices.Sort(failures); len(slices.Compact(failures)) != 4 {
		t.Errorf("a viewer would merge some of %s", strings.Join(failures, "; "))
	}
}
