package render

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

func TestSARIFMeetsItsSchema(t *testing.T) {
	bare, spaced := broken("from a URL"), broken("b")
	bare.Source, spaced.Source.Path = nil, "/home/my files/c#.json"
	inputs := []string{compared(), "", captureOf(&passedRun, healthy("a")), captureOf(nil, planned("a")), captureOf(&failedRun, bare, spaced)}
	for _, input := range append(inputs, hostileStreams(strings.Join(hostilePieces, ""))...) {
		out := rendered("sarif", input)
		log, err := sarif.FromString(out)
		if err == nil {
			err = log.Validate()
		}
		if err != nil {
			t.Errorf("%v in:\n%.3000s", err, out)
		}
	}
	expect(t, rendered("sarif", captureOf(&failedRun, bare, spaced)), `"uri":"file:///home/my%20files/c%23.json"`, `"uri":"mcplumb/from%20a%20URL"`)
}

func TestSARIFContent(t *testing.T) {
	log := gjson.Get(rendered("sarif", compared()), "runs.0")
	const affinity = `results.#(ruleId=="test.affinity")`
	for path, want := range map[string]string{
		affinity + "#.baselineState":                         `["new","unchanged"]`,
		affinity + ".level":                                  "error",
		affinity + ".partialFingerprints.mcplumb/v1":         record.Digest([]byte("affinityfresh")),
		affinity + ".locations.0.physicalLocation":           `{"artifactLocation":{"uri":".mcp.json"},"region":{"startLine":3}}`,
		`tool.driver.rules.#(id=="test.affinity").help.text`: "Clients lose their session whenever they reconnect. Route by Mcp-Session-Id, or make the server stateless.",
		"invocations.0.executionSuccessful":                  "true",
	} {
		if got := log.Get(path).String(); got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
	for _, result := range log.Get("results").Array() {
		if id := log.Get("tool.driver.rules." + result.Get("ruleIndex").Raw + ".id").Str; id != result.Get("ruleId").Str {
			t.Errorf("%s points at the rule %q", result, id)
		}
	}
	expect(t, rendered("sarif", "cut"), `"executionSuccessful":false`)
	expect(t, rendered("sarif", testkit.Unframed(unprobed("a"))), "Skipped for a: not contacted")
}

type parsedSuites struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
	Suites   []struct {
		Name  string `xml:"name,attr"`
		Cases []struct {
			Name     string                       `xml:"name,attr"`
			Children []struct{ XMLName xml.Name } `xml:",any"`
		} `xml:"testcase"`
	} `xml:"testsuite"`
	// outcomes maps "failure", "error", "skipped" and "passed" to "suite/case".
	outcomes map[string][]string
}

func parseJUnit(t *testing.T, text string) parsedSuites {
	t.Helper()
	parsed, tests := parsedSuites{outcomes: map[string][]string{}}, 0
	if err := xml.Unmarshal([]byte(text), &parsed); err != nil {
		t.Fatal(err)
	}
	for _, suite := range parsed.Suites {
		for _, c := range suite.Cases {
			outcome := "passed"
			if len(c.Children) > 0 && c.Children[0].XMLName.Local != "system-out" {
				outcome = c.Children[0].XMLName.Local
			}
			parsed.outcomes[outcome] = append(parsed.outcomes[outcome], suite.Name+"/"+c.Name)
			tests++
		}
	}
	counted := []int{tests, len(parsed.outcomes["failure"]), len(parsed.outcomes["error"]), len(parsed.outcomes["skipped"])}
	if stated := []int{parsed.Tests, parsed.Failures, parsed.Errors, parsed.Skipped}; !slices.Equal(stated, counted) {
		t.Errorf("the totals say %v, and the cases %v", stated, counted)
	}
	return parsed
}

func TestJUnitFailsWhereTheGateDoes(t *testing.T) {
	strict := warned("a")
	strict.Score.Gate, strict.Score.GateReasons = fail, []string{"warn finding test.media"}
	for _, c := range []struct{ input, outcome, want string }{
		{compared(), "failure", "[fresh/test.affinity]"},
		{captureOf(&passedRun, warned("a")), "failure", "[]"},
		{captureOf(&failedRun, strict), "failure", "[a/mcplumb.gate]"},
		{captureOf(&failedRun, healthy("a")), "failure", "[mcplumb/mcplumb.gate]"},
		{testkit.Unframed(healthy("a")) + "cut", "error", "[mcplumb/input]"},
		{captureOf(&passedRun, healthy("a")), "skipped", "[a/authorization a/resumability a/sessionRestart a/termination]"},
		{captureOf(nil, planned("a")), "skipped", "[a/server]"},
		{captureOf(&record.Summary{Gate: pass, PlanOnly: true}, unprobed("a")), "passed", "[]"},
	} {
		if got := fmt.Sprint(parseJUnit(t, rendered("junit", c.input)).outcomes[c.outcome]); got != c.want {
			t.Errorf("%s: got %s, want %s", c.outcome, got, c.want)
		}
	}
}

// parseMetrics maps each series, as name followed by its label values, to its value.
func parseMetrics(t *testing.T, text string) map[string]float64 {
	t.Helper()
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	values := map[string]float64{}
	for name, family := range families {
		for _, metric := range family.GetMetric() {
			series := name
			for _, label := range metric.GetLabel() {
				series += " " + label.GetValue()
			}
			if _, twice := values[series]; twice {
				t.Errorf("a collector would refuse the repeated series %s", series)
			}
			values[series] = metric.GetGauge().GetValue()
		}
	}
	return values
}

func TestMetrics(t *testing.T) {
	values := parseMetrics(t, rendered("prometheus", captureOf(&failedRun, healthy("a"), broken("b"), broken("b"), unprobed("c"))))
	const a, b = " a .mcp.json https://a.example.com/mcp", " b .mcp.json https://b.example.com/mcp"
	for series, want := range map[string]float64{
		"verdict fail": 1, "gate_passed": 0, "servers fail": 2, "servers skipped": 1, "findings info": 2,
		"observed_timestamp_seconds": float64(someDay.Unix()), "server_gate_passed" + a: 1, "server_gate_passed" + b: 0,
		"server_check" + a + " termination skipped": 1, "server_phase_seconds" + a + " tls": 0.024, "server_certificate_days" + a: 61,
	} {
		if got, ok := values["mcplumb_"+series]; !ok || got != want {
			t.Errorf("%s is %v (present: %v), want %v", series, got, ok, want)
		}
	}
	if _, ok := values["mcplumb_server_gate_passed c .mcp.json https://c.example.com/mcp"]; ok {
		t.Error("a server that was not checked has a gate result")
	}
}

var annotation = regexp.MustCompile(`^::(error|warning|notice) (?:file=[^:,]+,(?:line=\d+,)?(?:col=\d+,)?)?title=[^:,]+::.+\n$`)

func parseAnnotation(t *testing.T, line string) (level string) {
	t.Helper()
	match := annotation.FindStringSubmatch(line)
	if match == nil {
		t.Fatalf("not an annotation: %q", line)
	}
	return match[1]
}

func TestAnnotations(t *testing.T) {
	out := rendered("github", compared())
	levels := map[string]int{}
	for line := range strings.Lines(out) {
		levels[parseAnnotation(t, line)]++
	}
	if levels["error"] != 2 || levels["warning"] != 1 {
		t.Errorf("want errors for the verdict and the new failure, and a warning for the notice:\n%s", out)
	}
	expect(t, out, "::error file=.mcp.json,line=3,title=Replicas lack session affinity (test.affinity)::fresh: A live session", "%0AFix: Route by")
}

func TestJSONKeepsWholeRecordsAndMergesSummaries(t *testing.T) {
	padded := fleet(12)
	for _, s := range padded {
		s.Probe.ServerName = s.Name + strings.Repeat("x", 512<<10) // the later ones go through the temporary file
	}
	input := withSource(shard(1, 2, &failedRun, padded[:5]...)) + withSource(shard(2, 2, &passedRun, padded[5:]...))
	var document struct {
		Verdict           string
		Complete, Partial bool
		Summary           record.Summary
		Sources           []record.Source
		Servers           []record.Server
	}
	if err := json.Unmarshal([]byte(rendered("json", input)), &document); err != nil {
		t.Fatal(err)
	}
	summary := document.Summary
	if document.Verdict != "fail" || !document.Complete || document.Partial || len(document.Sources) != 1 || len(document.Servers) != 12 ||
		summary.Servers != (record.Tally{Total: 12, Pass: 9, Warn: 2, Fail: 1}) || summary.Scorecard.ContentType != warn || summary.Gate != fail {
		t.Errorf("verdict %s, %d sources, summary %+v", document.Verdict, len(document.Sources), summary)
	}
	for _, s := range document.Servers {
		if strings.TrimRight(s.Probe.ServerName, "x") != s.Name {
			t.Errorf("%s has the facts of another server", s.Name)
		}
	}
}

func TestQuery(t *testing.T) {
	input := captureOf(&failedRun, healthy("a"), broken("b"))
	for query, want := range map[string]string{
		".name":                                  "b\na\n",
		".summary.servers.fail":                  "1\n",
		`select(.score.status=="pass") | {name}`: `{"name":"a"}` + "\n",
		`select(.kind=="server") | [.name, .score.gate] | @tsv`: "b\tfail\na\tpass\n",
	} {
		if got := run(Options{Query: query}, input); got.out != want || got.code != 1 {
			t.Errorf("%s: exit %d, %q, want %q", query, got.code, got.out, want)
		}
	}
}

func TestBadUsageNamesItsCause(t *testing.T) {
	for want, opts := range map[string]Options{
		`no format "pdf"`:    {Format: "pdf"},
		"leave out --format": {Format: "json", Query: "."},
		"--query: ":          {Query: "]["},
		"stdin:2: --query: ": {Query: ".name + 1"},
		"on the end record":  {Query: ".plan.probeMethods[]"},
		"no-such.ndjson":     {Files: []string{"no-such.ndjson"}},
	} {
		if got := run(opts, captureOf(&passedRun, healthy("a"))); got.code != 2 || !strings.Contains(got.messages, want) {
			t.Errorf("exit %d and %q, want %q", got.code, got.messages, want)
		}
	}
}
