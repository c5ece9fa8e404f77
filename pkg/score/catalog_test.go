package score

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
	"mcplumb/pkg/score/internal/rules"
)

var update = flag.Bool("update", false, "write docs/rules.md from the catalog")

func TestEveryRuleIsListedAndExplained(t *testing.T) {
	var listing bytes.Buffer
	if err := listRules(&listing); err != nil {
		t.Fatal(err)
	}
	if got := strings.Count(listing.String(), "\n"); got != len(rules.Catalog()) || got == 0 {
		t.Fatalf("%d lines for %d rules", got, len(rules.Catalog()))
	}
	for text := range strings.Lines(listing.String()) {
		var rule rules.Rule
		var page strings.Builder
		if err := json.Unmarshal([]byte(text), &rule); err != nil {
			t.Fatal(err)
		}
		if err := explain(&page, string(rule.ID)); err != nil || !strings.Contains(page.String(), rule.Fix) || !strings.Contains(page.String(), rule.Citation) {
			t.Errorf("%s: got %q and %v", string(rule.ID), &page, err)
		}
	}
	if err := explain(nil, "remote.session.invalid"); err == nil || !strings.Contains(err.Error(), "did you mean "+sessionID) {
		t.Errorf("got %v", err)
	}
}

func TestOutputMatchesTheSchema(t *testing.T) {
	var text, listing bytes.Buffer
	if writeSchema(&text) != nil || listRules(&listing) != nil || !strings.Contains(text.String(), record.Digest(listing.Bytes())) {
		t.Fatal("the schema lacks the digest of the catalog")
	}
	document, err := jsonschema.UnmarshalJSON(&text)
	compiler := jsonschema.NewCompiler()
	if err != nil || compiler.AddResource("urn:record", document) != nil {
		t.Fatal("the schema is not JSON")
	}
	schema := compiler.MustCompile("urn:record")
	opts := since(t, withPolicy(t, suppressing("server: b")), captureOf(healthy("a", streamRefused), healthy("gone")))
	input := frame(testkit.Line(record.KindSource, record.Source{Path: ".mcp.json"}) +
		testkit.Unframed(healthy("a"), healthy("b", badSession), healthy("c", noConsent), healthy("d", disabled)))
	for text := range strings.Lines(run(t, opts, input).expect(t, 1, `"resolved"`, `"drift"`, `"suppression"`).stdout) {
		value, _ := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err := schema.Validate(value); err != nil {
			t.Error(err)
		}
	}
}

const rulesIntroduction = "# Rules\n\n" +
	"`score explain ID` says why a rule matters and gives an example; `score rules` lists the catalog as NDJSON. " +
	"Each id below links to the text that the rule rests on.\n\n" +
	"| Severity | Meaning |\n|---|---|\n" +
	"| `fail` | Ordinary clients break, or a MUST is broken |\n" +
	"| `warn` | Some clients break, or the check was inconclusive |\n" +
	"| `info` | Advice; the status stays `pass` |\n\n" +
	"A finding can have another severity than its rule where the facts call for it. " +
	"A rule marked † prevents probing, so a [baseline](gates.md#baselines) never waives it. The severities are model-labelled.\n\n" +
	"This page is generated from the catalog by `go test ./pkg/score -run TestRulesPage -update`.\n"

// area is the start of an id, by which the page is divided.
func area(id string) string {
	for _, prefix := range []string{"plugin.runtime.remote.reliability.", "plugin.runtime.remote."} {
		if strings.HasPrefix(id, prefix) {
			return prefix
		}
	}
	words := strings.Split(id, ".")
	return strings.Join(words[:min(2, len(words)-1)], ".") + "."
}

func rulesPage() string {
	var areas []string
	rows := map[string]string{}
	cell := strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`, "$", `\$`).Replace
	for _, rule := range rules.Catalog() {
		heading, mark := area(string(rule.ID)), ""
		if rows[heading] == "" {
			areas = append(areas, heading)
		}
		if rule.Blocking {
			mark = " †"
		}
		rows[heading] += fmt.Sprintf("| [`%s`](%s) | %s%s | %s | %s |\n", string(rule.ID), rule.Citation, rule.Severity, mark, cell(rule.Summary), cell(rule.Fix))
	}
	slices.Sort(areas)
	page := rulesIntroduction
	for _, heading := range areas {
		page += "\n## `" + heading + "*`\n\n| Rule | Severity | Fault | Fix |\n|---|---|---|---|\n" + rows[heading]
	}
	return page
}

func TestRulesPage(t *testing.T) {
	const path = "../../docs/rules.md"
	if *update {
		if err := os.WriteFile(path, []byte(rulesPage()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if page, err := os.ReadFile(path); err != nil || string(page) != rulesPage() {
		t.Error("docs/rules.md is out of date; run go test ./pkg/score -run TestRulesPage -update")
	}
}
