package score

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/record"
)

// since scores a stream, and makes that the baseline.
func since(t *testing.T, opts Options, input string) Options {
	t.Helper()
	opts.Baseline = saved(t, "base.ndjson", run(t, opts, input).stdout)
	return opts
}

func TestOnlyNewFindingsFailTheGate(t *testing.T) {
	opts := since(t, Options{}, captureOf(healthy("known", streamRefused), healthy("fixed", streamRefused), healthy("new")))
	moved := func(s *record.Server) { s.Source.Line = 40 }
	got := run(t, opts, captureOf(healthy("known", streamRefused, moved), healthy("fixed"), healthy("new"))).expect(t, 0, `"baseline":"sha256:`)
	if got.scores[0].Status != "fail" || find(got.scores[0].Findings, getStatusID).Baseline != record.NoveltyKnown ||
		find(got.scores[1].Resolved, getStatusID).Baseline != record.NoveltyResolved || got.end.Summary.Findings.Resolved != 1 {
		t.Errorf("got %s", got.stdout)
	}
	got = run(t, opts, captureOf(healthy("known", streamRefused), healthy("new", streamRefused))).expect(t, 1, "new fail finding")
	if got.scores[0].Gate != "pass" || got.end.Summary.Findings.New != 1 {
		t.Errorf("got %s", got.stdout)
	}
}

func TestFindingThatGotWorseIsNew(t *testing.T) {
	input := captureOf(healthy("a", streamRefused))
	milder := since(t, withPolicy(t, "severity: {"+getStatusID+": warn}"), input)
	run(t, Options{Baseline: milder.Baseline}, input).expect(t, 1, `"baseline":"new"`)
	milder.FailOn = []string{"warn"}
	run(t, milder, input).expect(t, 0, `"baseline":"known"`)
}

func TestBaselineNeverWaivesWhatPreventedProbing(t *testing.T) {
	input := captureOf(healthy("a", noConsent))
	run(t, since(t, Options{}, input), input).expect(t, 1, noConsentID+" prevents probing")
	input = captureOf(healthy("a", throttled))
	run(t, since(t, Options{}, input), input).expect(t, 1, "not checked")
}

func TestFindingIsResolvedOnlyIfRechecked(t *testing.T) {
	same := func(*record.Server) {}
	for name, c := range map[string]struct {
		before, now change
		resolved    bool
	}{
		"stream fixed":           {streamRefused, same, true},
		"probe fixed":            {badSession, unobserved, true},
		"consent given":          {noConsent, unobserved, true},
		"stream not observed":    {streamRefused, unobserved, false},
		"not probed":             {badSession, planned, false},
		"not contacted":          {badSession, noConsent, false},
		"no handshake":           {badSession, throttled, false},
		"switched off":           {badSession, disabled, false},
		"fewer checks":           {streamRefused, func(s *record.Server) { s.Plan.Checks = record.LevelBasic }, false},
		"out of time":            {streamRefused, func(s *record.Server) { s.Stream.OutOfBudget = true }, false},
		"another destination":    {streamRefused, func(s *record.Server) { s.Plan.URL += "/v2" }, false},
		"event no longer needed": {func(s *record.Server) { s.Stream.ExpectEvent = true }, same, false},
	} {
		before := captureOf(healthy("a", c.before))
		if run(t, Options{}, before).scores[0].Status == record.StatusPass {
			t.Fatalf("%s: the baseline has no fault", name)
		}
		if got := run(t, since(t, Options{}, before), captureOf(healthy("a", c.now))); (got.scores[0].Resolved != nil) != c.resolved {
			t.Errorf("%s: got %+v", name, got.scores[0].Resolved)
		}
	}
}

func TestTeamFindingIsNotResolvedByDroppingItsRule(t *testing.T) {
	opts := since(t, withPolicy(t, "rules: [{id: team.few_tools, require: '.probe.tools | length < 3'}]"), captureOf(healthy("a")))
	fewer := captureOf(healthy("a", func(s *record.Server) { s.Probe.Tools = s.Probe.Tools[:2] }))
	run(t, opts, fewer).expect(t, 0, `"baseline":"resolved"`)
	if got := run(t, Options{Baseline: opts.Baseline}, fewer); got.scores[0].Resolved != nil {
		t.Errorf("got %s", got.stdout)
	}
}

func TestDrift(t *testing.T) {
	same := func(*record.Server) {}
	tools := func(list ...record.Tool) change { return func(s *record.Server) { s.Probe.Tools = list } }
	accepts := func(answer *bool) change {
		return func(s *record.Server) {
			s.Probe.Revisions = []record.Revision{{Revision: "2025-03-26", Accepted: answer}}
		}
	}
	revision := func(date string) change {
		return func(s *record.Server) {
			s.Probe.Legacy.Revision, s.Probe.Revisions = date, []record.Revision{{Revision: date, Accepted: new(true)}}
		}
	}
	modernOnly := func(s *record.Server) { s.Probe.Legacy, s.Probe.Modern = nil, s.Probe.Legacy }
	basic := func(s *record.Server) { s.Plan.Checks = record.LevelBasic }
	withToken := func(s *record.Server) { s.Probe.Credential = &record.Credential{Sent: true} }
	guarded := func(s *record.Server) { s.Probe.Auth = &record.Authorization{Stranger: record.Exchange{Status: 401}} }
	edited := tool("read")
	edited.SchemaDigest, edited.DescriptionDigest = "sha256:1", "sha256:2"
	for name, c := range map[string]struct {
		before, now change
		want        []record.DriftKind
	}{
		"tools reordered":        {same, tools(tool("write"), tool("read"), tool("search")), nil},
		"tools not listed":       {same, tools(), nil},
		"tools first listed":     {tools(), same, nil},
		"last tool removed":      {tools(tool("read")), tools([]record.Tool{}...), []record.DriftKind{"tool_removed"}},
		"tools changed":          {same, tools(edited, tool("search"), tool("drop")), []record.DriftKind{"schema_changed", "description_changed", "tool_added", "tool_removed"}},
		"moved and changed":      {tools(tool("read"), tool("search")), func(s *record.Server) { s.Plan.URL += "/v2" }, []record.DriftKind{"tool_added"}},
		"revision refused":       {accepts(new(true)), accepts(new(false)), []record.DriftKind{"revision_dropped"}},
		"revision not tried":     {accepts(new(true)), accepts(nil), nil},
		"negotiated down":        {revision("2025-06-18"), revision("2025-03-26"), []record.DriftKind{"revision_dropped"}},
		"negotiated up":          {revision("2025-06-18"), revision("2025-11-25"), nil},
		"legacy era gone":        {revision("2025-06-18"), modernOnly, []record.DriftKind{"revision_dropped"}},
		"server is down":         {revision("2025-06-18"), throttled, nil},
		"token not needed":       {func(s *record.Server) { guarded(s); withToken(s) }, withToken, []record.DriftKind{"authorization_dropped"}},
		"guarded lists not read": {guarded, basic, nil},
		"opened to strangers":    {guarded, same, []record.DriftKind{"authorization_dropped"}},
		"guard not reached":      {guarded, throttled, nil},
	} {
		var got []record.DriftKind
		for _, drift := range run(t, since(t, Options{}, captureOf(healthy("a", c.before))), captureOf(healthy("a", c.now))).scores[0].Drift {
			got = append(got, drift.Kind)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestServerIsGoneOnlyFromAWholeStream(t *testing.T) {
	opts := since(t, Options{}, captureOf(healthy("a"), healthy("b")))
	rest := captureOf(healthy("a"))
	if drift := run(t, opts, rest).expect(t, 0).end.Summary.Drift; len(drift) != 1 || drift[0].Kind != record.DriftServerGone || drift[0].Server != "b" {
		t.Errorf("got %+v", drift)
	}
	for _, input := range []string{testkit.Unframed(healthy("a")), rest[:len(rest)-5]} {
		if drift := run(t, opts, input).end.Summary.Drift; drift != nil {
			t.Errorf("got %+v", drift)
		}
	}
}

func TestUnusableBaseline(t *testing.T) {
	input := captureOf(healthy("a"))
	scored := run(t, Options{}, input).stdout
	for content, message := range map[string]string{
		"":              "holds no scored capture",
		input:           ":2: the server has no .score",
		scored + "oops": ":4: not a JSON object",
		scored[:strings.LastIndex(scored, `{"v"`)]:                      "was cut",
		run(t, Options{}, input[:strings.LastIndex(input, "{")]).stdout: ":3: an earlier stage did not finish",
	} {
		run(t, Options{Baseline: saved(t, "base.ndjson", content)}, input).expect(t, 2, message)
	}
}

func listGets(e record.Exchange) change {
	return func(s *record.Server) { s.Probe.Legacy.Lists["tools/list"], s.Probe.Tools = &record.List{Last: e}, nil }
}

func TestBaselineWaivesOnlyTheSameFault(t *testing.T) {
	badGateway := listGets(record.Exchange{Status: 502, Media: record.MediaHTML, Millis: 4})
	rpcError := func(code int) change {
		return listGets(record.Exchange{Status: 200, Media: record.MediaJSON, Reply: record.ReplyError, Code: code})
	}
	malformed := func(pointer string) change {
		return func(s *record.Server) {
			s.Probe.Legacy.Deviations = []record.Deviation{{Requirement: spec.ToolRequiredMembers.Name, Method: "tools/list", Pointer: pointer, Tool: "sha256:1"}}
		}
	}
	for name, c := range map[string]struct {
		before, now change
		code        int
	}{
		"the same status, later":  {badGateway, listGets(record.Exchange{Status: 502, Millis: 90}), 0},
		"a missing method":        {badGateway, rpcError(-32601), 1},
		"another code":            {rpcError(-32603), rpcError(-32601), 1},
		"a code of its own":       {rpcError(0), rpcError(-32601), 1},
		"the tool moved":          {malformed("/tools/1/title"), malformed("/tools/7/title"), 0},
		"another member is wrong": {malformed("/tools/1/title"), malformed("/tools/1/description"), 1},
	} {
		before := captureOf(healthy("a", c.before))
		run(t, Options{}, before).expect(t, 1)
		if got := run(t, since(t, Options{}, before), captureOf(healthy("a", c.now))); got.code != c.code {
			t.Errorf("%s: got exit %d\n%s", name, got.code, got.stdout)
		}
	}
}

func TestBaselineLargerThanTheSpoolsMemory(t *testing.T) {
	var servers []*record.Server
	for i := range 1500 {
		servers = append(servers, healthy(fmt.Sprint("s", i), streamRefused))
	}
	opts := since(t, Options{}, captureOf(servers...))
	if saved, err := os.Stat(opts.Baseline); err != nil || saved.Size() < 5<<20 {
		t.Fatalf("the baseline is too small to reach the file: %v", err)
	}
	got := run(t, opts, captureOf(servers[0], servers[1499], healthy("s1498"))).expect(t, 0)
	if counts := got.end.Summary.Findings; counts.Known != 2 || counts.Resolved != 1 {
		t.Errorf("got %+v", counts)
	}
}

func TestFailOnDrift(t *testing.T) {
	staging := func(s *record.Server) { s.Plan.URL = "https://staging.example.com/mcp" }
	byURL := func(s *record.Server) { s.Source = nil }
	added := func(s *record.Server) { s.Probe.Tools = append(s.Probe.Tools, tool("drop")) }
	removed := func(s *record.Server) { s.Probe.Tools = s.Probe.Tools[1:] }
	unlisted := func(s *record.Server) { s.Probe.Tools, s.Probe.Legacy.Lists = nil, nil }
	opts := since(t, Options{}, captureOf(healthy("a"), healthy("b", byURL)))
	for name, c := range map[string]struct {
		servers       []*record.Server
		breaking, any int
		says          string
	}{
		"other URLs":       {[]*record.Server{healthy("a", staging), healthy("b", byURL, staging)}, 0, 0, `"changes":{"compared":2,"breaking":0,"compatible":0}`},
		"a tool added":     {[]*record.Server{healthy("a"), healthy("b", byURL, staging, added)}, 0, 1, `"breaking":false`},
		"a tool removed":   {[]*record.Server{healthy("a", removed), healthy("b", byURL)}, 1, 1, "--fail-on-drift: 1 breaking change"},
		"a server added":   {[]*record.Server{healthy("a"), healthy("b", byURL), healthy("c")}, 0, 1, `"kind":"server_added"`},
		"a server gone":    {[]*record.Server{healthy("a")}, 1, 1, `"kind":"server_gone"`},
		"one switched off": {[]*record.Server{healthy("a"), healthy("b", byURL, disabled)}, 1, 1, "is now switched off"},
		"no counterpart":   {[]*record.Server{healthy("c")}, 1, 1, "no server was compared"},
		"tools not listed": {[]*record.Server{healthy("a", unlisted), healthy("b", byURL)}, 1, 1, "and this run does not"},
	} {
		t.Run(name, func(t *testing.T) {
			for level, code := range map[string]int{"breaking": c.breaking, "any": c.any} {
				opts.FailOnDrift = level
				run(t, opts, captureOf(c.servers...)).expect(t, code, c.says)
			}
		})
	}
	run(t, Options{Baseline: opts.Baseline, Gates: []string{".score.drift == null"}}, captureOf(healthy("c"))).expect(t, 1)
	run(t, Options{Baseline: opts.Baseline, FailOnDrift: "some"}, "").expect(t, 2, "neither breaking nor any")
	run(t, Options{FailOnDrift: "any"}, "").expect(t, 2, "needs --baseline")
}
