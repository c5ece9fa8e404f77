//go:build interop

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/testkit"
)

// comparison is what mcplumb and the clients made of one server, and one line of the report.
type comparison struct {
	Name string `json:"name"`
	// Findings are mcplumb's failures and warnings, and Advice their messages and fixes.
	Findings []string `json:"findings"`
	Advice   []string `json:"advice"`
	// Failures has each client's error, which is empty when it could use the server.
	Failures map[string]string `json:"failures"`
	// Verdicts has mcplumb's verdict on each of those clients.
	Verdicts     map[string]string `json:"verdicts"`
	Disagreement disagreement      `json:"disagreement,omitempty"`
	// Reason is that of the exception which covers the disagreement.
	Reason string `json:"reason,omitempty"`
	// Server is the scored record.
	Server json.RawMessage `json:"server"`
}

type disagreement string

const (
	falsePass    disagreement = "false-pass"    // TypeScript 1.x or two clients break, and the gate passes
	falseFailure disagreement = "false-failure" // every client works, and the server fails
	tooSevere    disagreement = "too-severe"    // one other client breaks, and the server fails
	noWarning    disagreement = "no-warning"    // one other client breaks, and nothing warns
)

func compare(name string, server gjson.Result, failures map[string]string) comparison {
	c := comparison{Name: name, Failures: failures, Verdicts: map[string]string{}, Server: json.RawMessage(server.Raw)}
	for client := range failures {
		profile := server.Get("score.clients.sdk-" + strings.TrimSuffix(client, "-1"))
		c.Verdicts[client] = strings.TrimSpace(profile.Get("verdict").Str + " " + profile.Get("reasons.0.limit").Str)
	}
	c.Findings = slices.DeleteFunc(findings(server), func(f string) bool { return strings.HasPrefix(f, "info ") })
	for _, f := range server.Get("score.findings").Array() {
		c.Advice = append(c.Advice, f.Get("id").Str+": "+f.Get("message").Str+". "+f.Get("suggestedFix").Str)
	}
	broken := c.broken()
	decisive := typeScript1
	if _, ran := failures[typeScript1]; !ran { // the server speaks only 2026-07-28
		decisive = typeScript2
	}
	switch unusable := len(broken) > 1 || slices.Contains(broken, decisive); {
	case unusable && server.Get("score.gate").Str == "pass":
		c.Disagreement = falsePass
	case unusable:
	case len(c.failedRules()) > 0 && len(broken) == 0:
		c.Disagreement = falseFailure
	case len(c.failedRules()) > 0:
		c.Disagreement = tooSevere
	case len(c.Findings) == 0 && len(broken) == 1:
		c.Disagreement = noWarning
	}
	return c
}

func (c comparison) broken() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.Failures)), func(client string) bool { return c.Failures[client] == "" })
}

func (c comparison) failedRules() (ids []string) {
	for _, finding := range c.Findings {
		if id, failed := strings.CutPrefix(finding, "fail "); failed {
			ids = append(ids, id)
		}
	}
	return ids
}

func (c comparison) timedOut() bool {
	return regexp.MustCompile(`(?i)timed out|deadline|in time`).MatchString(fmt.Sprint(c.Failures, c.Advice))
}

func (c comparison) falselyWorks() bool {
	return slices.ContainsFunc(c.broken(), func(client string) bool { return c.Verdicts[client] == "works" })
}

// checkVerdictsAreRight holds works and blocked to their targets, and keeps unknown from being the way to meet them.
func checkVerdictsAreRight(t *testing.T, results []comparison) {
	given, worked := map[string]float64{}, map[string]float64{}
	for _, c := range results {
		for client, verdict := range c.Verdicts {
			verdict, _, _ = strings.Cut(verdict, " ")
			given["any"]++
			if given[verdict]++; c.Failures[client] == "" {
				worked[verdict]++
			}
		}
	}
	works, blocked, unknown := 100*worked["works"]/given["works"], 100-100*worked["blocked"]/given["blocked"], 100*given["unknown"]/given["any"]
	fmt.Printf("works is right %.2f times in 100, and blocked %.2f; %.1f in 100 verdicts are unknown\n", works, blocked, unknown)
	if works < 99.5 || blocked < 97 || unknown > 21 {
		t.Error("want at least 99.5, at least 97, and at most 21")
	}
}

// exception excuses a disagreement: by the rule that fails, or by the case's name.
type exception struct {
	byRule  bool
	pattern *regexp.Regexp
	reason  string
}

type exceptions []exception

const exceptionsFile = "testdata/servers/exceptions.tsv"

func readExceptions(t *testing.T) (list exceptions) {
	text, err := os.ReadFile(filepath.Join(testkit.Root(), exceptionsFile))
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range strings.Split(strings.TrimSpace(string(text)), "\n") {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fields := strings.Split(line, "\t")
		if len(fields) != 3 || fields[0] != "rule" && fields[0] != "case" {
			t.Fatalf("%s:%d: want rule or case, a pattern and a reason, separated by tabs", exceptionsFile, i+1)
		}
		list = append(list, exception{fields[0] == "rule", regexp.MustCompile("^(?:" + fields[1] + ")$"), fields[2]})
	}
	return list
}

// reasonFor returns "" unless an exception names the case, or one covers each rule that failed.
func (list exceptions) reasonFor(c comparison) (reason string) {
	find := func(byRule bool, text string) string {
		for _, e := range list {
			if e.byRule == byRule && e.pattern.MatchString(text) {
				return e.reason
			}
		}
		return ""
	}
	if c.Disagreement == "" {
		return ""
	}
	for _, id := range c.failedRules() {
		if reason = find(true, id); reason == "" {
			break
		}
	}
	return cmp.Or(reason, find(false, c.Name))
}

func (list exceptions) checkAllUsed(t *testing.T, results []comparison) {
	for _, e := range list {
		if !slices.ContainsFunc(results, func(c comparison) bool { return c.Reason == e.reason }) {
			t.Logf("%s: no case needed the exception %s", exceptionsFile, e.pattern)
		}
	}
}

func summarize(results []comparison) string {
	counts := map[string]int{}
	for _, c := range results {
		group := "fault servers"
		if strings.HasPrefix(c.Name, "mutation/") {
			group = "mutations"
		}
		counts["cases: "+group]++
		if c.Failures[typeScript1] != "" {
			counts["cases that TypeScript 1.x cannot use"]++
		} else if len(c.broken()) == 0 {
			counts["cases that every client uses"]++
		}
		for client, verdict := range c.Verdicts {
			verdict, _, _ = strings.Cut(verdict, " ")
			counts[fmt.Sprintf("client verdicts: %s, and the client worked: %t", verdict, c.Failures[client] == "")]++
		}
		if c.Disagreement != "" {
			counts[string(c.Disagreement)+": "+cmp.Or(c.Reason, "UNEXPLAINED")]++
		} else {
			counts["cases in agreement"]++
		}
	}
	var text strings.Builder
	for _, label := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(&text, "%5d  %s\n", counts[label], label)
	}
	return text.String()
}
