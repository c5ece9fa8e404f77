//go:build interop

package trialtest

import (
	"bufio"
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
	"github.com/tidwall/sjson"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

// kept is one line of a file of runs.
type kept struct {
	Server string           `json:"server"`
	Digest string           `json:"digest"`
	Run    record.ClientRun `json:"run"`
}

// keptRuns is keyed by server and client.
type keptRuns map[[2]string]kept

// TestAccuracy compares each client's profile with its run. scripts/accuracy sets
// RERUN, a pattern for the servers whose kept runs are made again.
func TestAccuracy(t *testing.T) {
	for _, set := range []struct {
		name  string
		least float64
	}{{"tuned", 0.97}, {"fresh", 0.9}} {
		t.Run(set.name, func(t *testing.T) {
			servers := describe(t, read(t, testdata(set.name+".jq")))
			if testing.Short() {
				servers = slices.DeleteFunc(servers, func(d *described) bool { return d.Start > 0 })
			}
			runs := loadRuns(t, servers, testdata(set.name+".ndjson"))
			if rerun := os.Getenv("RERUN"); rerun != "" {
				maps.DeleteFunc(runs, func(key [2]string, _ kept) bool { return regexp.MustCompile(rerun).MatchString(key[0]) })
			}
			runMissing(t, servers, runs, filepath.Join(testkit.Root(), "bin", set.name+".ndjson"))
			compare(t, servers, runs, set.least)
		})
	}
}

// loadRuns leaves out the runs of a server that has changed, or of another version than the profile names.
func loadRuns(t *testing.T, servers []*described, path string) keptRuns {
	runs := keptRuns{}
	for line := range strings.Lines(read(t, path)) {
		var k kept
		if err := json.Unmarshal([]byte(line), &k); err != nil {
			t.Fatal(err)
		}
		unchanged := slices.ContainsFunc(servers, func(d *described) bool { return d.Name == k.Server && d.digest() == k.Digest })
		if unchanged && k.Run.Version == clients.Named(k.Run.Client).Run.Checked {
			runs[[2]string{k.Server, string(k.Run.Client)}] = k
		}
	}
	return runs
}

// runMissing runs the clients that have no kept run, and saves all the runs after each server.
func runMissing(t *testing.T, servers []*described, runs keptRuns, savePath string) {
	var plans strings.Builder
	for _, d := range servers {
		var try []string
		for _, c := range clients.Runnable() {
			if _, has := runs[[2]string{d.Name, string(c.Name)}]; !has {
				try = append(try, "--try-client", string(c.Name))
			}
		}
		if try != nil {
			plans.WriteString(output(t, program(t, installed(t), "plan", append(try, d.start(t)...)...), ""))
		}
	}
	if plans.Len() == 0 {
		return
	}
	probe := program(t, installed(t), "probe", append(consent, "--allow-exec", "--allow-calls", "--timeout", "10s", "--startup-timeout", "45s")...)
	probe.Stdin = strings.NewReader(plans.String())
	stdout, _ := probe.StdoutPipe()
	if err := probe.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(stdout)
	for lines.Buffer(nil, 64<<20); lines.Scan(); {
		d := named(servers, lines.Text())
		for _, run := range gjson.Get(lines.Text(), "probe.clients").Array() {
			k := kept{Server: d.Name, Digest: d.digest()}
			if err := json.Unmarshal([]byte(run.Raw), &k.Run); err != nil {
				t.Fatal(err)
			}
			k.Run.Millis = 0
			runs[[2]string{d.Name, string(k.Run.Client)}] = k
		}
		write(t, savePath, runs.String())
	}
	if err := probe.Wait(); err != nil {
		t.Fatal(err)
	}
}

// named finds the server of a record, or gives nil.
func named(servers []*described, line string) *described {
	name := gjson.Get(line, "name").Str
	if i := slices.IndexFunc(servers, func(d *described) bool { return d.alias() == name }); i >= 0 {
		return servers[i]
	}
	return nil
}

func (runs keptRuns) String() string {
	var lines []string
	for _, k := range runs {
		line, _ := json.Marshal(k)
		lines = append(lines, string(line)+"\n")
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

// compare checks each server without any client, and scores the facts twice: as they are, and with the runs put in.
func compare(t *testing.T, servers []*described, runs keptRuns, least float64) {
	var plans, withRuns strings.Builder
	for _, d := range servers {
		plans.WriteString(output(t, program(t, "", "plan", d.start(t)...), ""))
	}
	facts := output(t, program(t, "", "probe", append(consent, "--allow-exec", "--allow-calls", "--timeout", "10s", "--startup-timeout", "45s")...), plans.String())
	facts = output(t, program(t, "", "sse-observe", consent...), facts)
	for line := range strings.Lines(facts) {
		if d := named(servers, line); d != nil {
			for _, c := range clients.Runnable() {
				k := runs[[2]string{d.Name, string(c.Name)}]
				line, _ = sjson.Set(strings.TrimSpace(line), "probe.clients.-1", k.Run)
			}
		}
		fmt.Fprintln(&withRuns, strings.TrimSpace(line))
	}
	profiles, tried := verdicts(t, servers, facts), verdicts(t, servers, withRuns.String())
	for _, c := range clients.Runnable() {
		agreed, blocked, caught := 0, 0, 0
		for _, d := range servers {
			profile, run := withoutShared(profiles[d.Name][c.Name], tried[d.Name][c.Name])
			// A shared reason counts where the run bore it out.
			agrees := (profile.Verdict == run.Verdict || profiles[d.Name][c.Name].Verdict == run.Verdict) && run.Verdict != record.FitUnknown
			if agrees {
				agreed++
			} else {
				t.Logf("%s, %s: the profile says %s, and the run %s", c.Name, d.Name, brief(profile), brief(run))
			}
			if run.Verdict == record.FitBlocked {
				if blocked++; agrees {
					caught++
				}
			}
		}
		fmt.Printf("%s: %s %s agrees on %d of %d servers, and on %d of the %d that it cannot use\n", t.Name(), c.Title, c.Run.Checked, agreed, len(servers), caught, blocked)
		if float64(agreed) < least*float64(len(servers)) {
			t.Errorf("%s agrees on less than %.0f of 100", c.Title, 100*least)
		}
	}
}

func verdicts(t *testing.T, servers []*described, facts string) map[string]map[record.ClientName]record.ClientVerdict {
	all := map[string]map[record.ClientName]record.ClientVerdict{}
	for line := range strings.Lines(output(t, program(t, "", "score"), facts)) {
		if d := named(servers, line); d != nil {
			var verdicts map[record.ClientName]record.ClientVerdict
			if err := json.Unmarshal([]byte(gjson.Get(line, "score.clients").Raw), &verdicts); err != nil {
				t.Fatal(err)
			}
			all[d.Name] = verdicts
		}
	}
	return all
}

// withoutShared takes from both verdicts the reasons that no run can test, such as
// the limits of a model's API. The two would agree on those for nothing.
func withoutShared(profile, run record.ClientVerdict) (_, _ record.ClientVerdict) {
	without := func(v, other record.ClientVerdict) record.ClientVerdict {
		v.Reasons = slices.DeleteFunc(slices.Clone(v.Reasons), func(r record.ClientReason) bool {
			return r.Verdict != record.FitUnknown && slices.Contains(other.Reasons, r)
		})
		if v.Verdict = record.FitWorks; len(v.Reasons) > 0 {
			v.Verdict = v.Reasons[0].Verdict
		}
		return v
	}
	return without(profile, run), without(run, profile)
}

func brief(v record.ClientVerdict) string {
	if len(v.Reasons) == 0 {
		return string(v.Verdict)
	}
	return fmt.Sprintf("%s (%s)", v.Verdict, cmp.Or(v.Reasons[0].Limit, v.Reasons[0].Message))
}
