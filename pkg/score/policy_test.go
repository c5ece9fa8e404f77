package score

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/policy"
)

func withPolicy(t *testing.T, policy string) Options {
	t.Helper()
	return Options{Policy: saved(t, "team.yaml", policy), Now: "2026-06-30"}
}

func suppressing(selectors string) string {
	return "suppressions: [{" + selectors + ", reason: tracked, expires: 2026-06-30}]"
}

func TestMostSpecificSeverityWins(t *testing.T) {
	opts := withPolicy(t, fmt.Sprintf("severity: {%s: fail, '*.reliability.get.*': info, 'plugin.*': warn}", inconclusiveID))
	got := run(t, opts, captureOf(healthy("a", streamCloses), healthy("b", streamRefused), healthy("c", badSession))).expect(t, 1)
	for i, want := range []record.Status{"fail", "pass", "warn"} {
		if got.scores[i].Status != want {
			t.Errorf("server %d: got %+v", i, got.scores[i])
		}
	}
}

func TestTeamRules(t *testing.T) {
	opts := withPolicy(t, `
name: platform
rules:
  - id: team.own_hosts
    severity: warn
    require: .plan.url | startswith("https://ours.")
    message: The host is not ours.
`)
	input := captureOf(healthy("ours"), healthy("theirs"), healthy("off", disabled))
	got := run(t, opts, input).expect(t, 0, `"policy":{"name":"platform","digest":"sha256:`)
	finding := find(got.scores[1].Findings, "team.own_hosts")
	if finding == nil || finding.Message != "The host is not ours." || finding.SuggestedFix == "" || got.end.Summary.Findings.Warn != 1 {
		t.Fatalf("got %s", got.stdout)
	}
	opts.FailOn = []string{"team.*"}
	run(t, opts, input).expect(t, 1, finding.Fingerprint)
}

func TestSuppressions(t *testing.T) {
	input := captureOf(healthy("docs-eu", streamRefused))
	fingerprint := find(run(t, Options{}, input).scores[0].Findings, getStatusID).Fingerprint
	for _, selectors := range []string{"rule: '*.get.*'", "server: docs-*", "fingerprint: '" + fingerprint + "'", "server: docs-eu, rule: " + getStatusID} {
		opts := withPolicy(t, suppressing(selectors))
		got := run(t, opts, input).expect(t, 0, `"now":"2026-06-30"`, `"suppression":{"reason":"tracked","expires":"2026-06-30"}`)
		if summary := got.end.Summary; summary.Findings.Fail != 0 || summary.Findings.Suppressed == 0 || summary.Notices != nil {
			t.Errorf("%s: got %+v", selectors, summary)
		}
		opts.Now = "2026-06-30T23:00:00-02:00"
		run(t, opts, input).expect(t, 1, `"now":"2026-07-01"`, "expired after 2026-06-30")
	}
	for _, selectors := range []string{"server: docs", "server: docs-eu, rule: " + sessionID, "rule: no.such.rule"} {
		run(t, withPolicy(t, suppressing(selectors)), input).expect(t, 1, "score: suppression 1 (", "is unused")
	}
}

func TestPolicyCannotPassWhatWasNotChecked(t *testing.T) {
	for _, policy := range []string{suppressing("rule: '*'"), "severity: {'*': info}"} {
		got := run(t, withPolicy(t, policy), captureOf(healthy("a", noConsent), healthy("b", throttled))).expect(t, 1)
		for _, score := range got.scores {
			if score.Status != "skipped" || score.Gate != "fail" {
				t.Errorf("%s: got %+v", policy, score)
			}
		}
	}
}

func TestPolicyReadsAlikeHoweverItIsSaved(t *testing.T) {
	const yamlPolicy = "# waivers\nfailOn: warn\nrules:\nsuppressions:\n  - server: b\n    reason: see a/b 😀\n    expires: 2026-06-30\n"
	const jsonPolicy = "// waivers\n{\n\t\"failOn\": [\"warn\"], \"rules\": null,\n\t\"suppressions\": [{\"server\": \"b\", " +
		`"reason": "see a\/b \ud83d\ude00", "expires": "2026-06-30"},]}`
	input := captureOf(healthy("a", streamCloses), healthy("b", streamRefused))
	want := run(t, withPolicy(t, yamlPolicy), input).expect(t, 1, "see a/b 😀")
	for _, policy := range []string{jsonPolicy, "---\n" + yamlPolicy + "---\n", "\ufeff" + strings.ReplaceAll(yamlPolicy, "\n", "\r\n")} {
		if got := run(t, withPolicy(t, policy), input).expect(t, 1); got.stdout != want.stdout {
			t.Errorf("%s gives %s", policy, got.stdout)
		}
	}
}

func TestBadPolicyNamesItsLine(t *testing.T) {
	for policy, message := range map[string]string{
		"":                                    ": the policy is empty",
		"- a":                                 ":1: a policy is a mapping",
		"name: a\nsupressions: []":            `:2: unknown key "supressions"; the keys here are failOn, name,`,
		"\n{\n\"rules\": [{\n\"when\": 1}]}":  `:4: unknown key "when"`,
		"{\"name\": \"a\",\n\"name\": \"b\"}": `:2: mapping key "name" already defined`,
		"name: a\n---\nname: b":               ":3: holds a second YAML document",
		"name: a\n  b: [":                     ":2: ",
		"\nrules: {id: a}":                    ":2: a list is expected",
		"rules:\n- \n- id: a.b":               ":2: a mapping is expected",
		"\nfailOn: warnings":                  `:2: "warnings" matches no rule`,
		"severity:\n  'plugin.*': error":      `:2: the severity "error"`,
		"severity:\n  no.such.rule: info":     `:2: "no.such.rule" matches no rule`,
		"rules:\n- {require: 'true'}":         ":2: a rule needs an id",
		"rules:\n- {id: a.b}":                 ":2: the rule a.b needs require",
		"rules:\n- {id: a.b, require: '.['}":  ":2: the rule a.b: ",
		"rules:\n- {id: " + sessionID + "}":   ":2: the rule id " + sessionID + " is taken",
		"suppressions:\n- {reason: a}":        ":2: a suppression needs a rule, a server or a fingerprint",
		"suppressions:\n- {fingerprint: abc}": ":2: a fingerprint is",
		"suppressions:\n- {server: a}":        ":2: a suppression needs a reason",
		"suppressions:\n- {server: a, reason: b, expires: 2026-6-1}": ":2: a suppression needs expires",
		strings.Repeat("#", 4<<20+1):                                 " is over the limit",
		strings.Repeat("[", 1<<20):                                   ":1: nested deeper than the limit",
	} {
		run(t, withPolicy(t, policy), "").expect(t, 2, "team.yaml"+message)
	}
}

func TestDamagedPolicyIsLoadedOrNamed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	samples := []string{
		"failOn: &w [warn]\nseverity: {'plugin.*': info}\nrules:\n- {id: a.b, require: 'true'}\n" + suppressing("server: a"),
		`{"failOn":"warn","severity":{"plugin.*":"info"},"rules":[{"id":"a.b","require":"true"}],"suppressions":[]}`,
	}
	pieces := []string{"", "\n", "*w", "&w ", "null", "[", "]", "{}", ": ", "- ", `"`, "/*", "<<: ", "!!map ", "\x00"}
	for range 500 {
		sample := samples[random.IntN(len(samples))]
		at := random.IntN(len(sample))
		damaged := sample[:at] + pieces[random.IntN(len(pieces))] + sample[min(len(sample), at+random.IntN(12)):]
		path := saved(t, "p", damaged)
		if _, err := policy.Load(path); err != nil && !strings.HasPrefix(err.Error(), path+":") {
			t.Fatalf("%q gives %v", damaged, err)
		}
	}
}

func TestPolicyOfTheManual(t *testing.T) {
	page, err := os.ReadFile("../../docs/gates.md")
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(page), "```yaml\n")
	policy, _, _ := strings.Cut(rest, "```")
	opts, elsewhere := withPolicy(t, policy), func(s *record.Server) { s.Plan.URL = "https://example.org/mcp" }
	run(t, opts, captureOf(healthy("docs", streamRefused))).expect(t, 0)
	run(t, opts, captureOf(healthy("docs", elsewhere))).expect(t, 1, "fail finding team.own_hosts")
}

func TestBuiltinPoliciesRaiseTheirOwnFindings(t *testing.T) {
	unpinned := func(s *record.Server) { s.Plan.Problems = []record.Problem{{Kind: record.ProblemUnpinned}} }
	unescaped := func(s *record.Server) {
		s.Probe.Legacy.Deviations = []record.Deviation{{Requirement: spec.ListURIEscaped.Name, Method: "resources/list"}}
	}
	unannotated := func(s *record.Server) { s.Probe.Tools[0].Facts.Traits = []record.Trait{record.TraitNoHints} }
	undescribed := func(s *record.Server) { s.Probe.Tools[0].Facts.Traits = []record.Trait{record.TraitNoDescription} }
	for name, codes := range map[string][3]int{"": {0, 0, 0}, "codex-publish": {0, 0, 1}, "security": {1, 0, 1}, "mcp-strict": {0, 1, 1}} {
		severity := map[int]string{0: `","severity":"info"`, 1: `","severity":"warn"`}
		run(t, Options{Policy: name, PlanOnly: true}, captureOf(healthy("a", unpinned))).expect(t, codes[0], "mcp.security.unpinned_package"+severity[codes[0]])
		run(t, Options{Policy: name}, captureOf(healthy("a", undescribed))).expect(t, codes[1], "mcp.tool.description_missing"+severity[codes[1]])
		run(t, Options{Policy: name}, captureOf(healthy("a", unescaped))).expect(t, codes[1], "mcp.catalog.uri_invalid"+severity[codes[1]])
		run(t, Options{Policy: name}, captureOf(healthy("a", unannotated))).expect(t, 0, "mcp.tool.annotations_missing"+severity[0])
		run(t, Options{Policy: name}, captureOf(healthy("a", streamCloses))).expect(t, codes[2], inconclusiveID+`","severity":"warn"`)
	}
}
