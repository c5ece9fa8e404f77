package trialtest

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func serverOf(t *testing.T, records string) gjson.Result {
	t.Helper()
	return gjson.Get(records, `..#(kind=="server")`)
}

// verdictOf scores the facts, and gives a client's verdict, basis and first reason.
func verdictOf(t *testing.T, facts, client string) string {
	t.Helper()
	score := program(t, "", "score")
	score.Stdin, score.Stderr = strings.NewReader(facts), nil
	scored, _ := score.Output()
	v := serverOf(t, string(scored)).Get("score.clients." + client)
	return v.Get("verdict").Str + " " + v.Get("basis").Str + ": " + v.Get("reasons.0.message").Str
}

func TestTrialsAreInThePlan(t *testing.T) {
	path, _ := fakeClient(t, "exits")
	planOf := func(args ...string) gjson.Result {
		return serverOf(t, output(t, program(t, path, "plan", append(args, "http://127.0.0.1:9/mcp")...), "")).Get("plan")
	}
	plain, named, all := planOf(), planOf("--try-client", "claude-code"), planOf("--try-client", "installed", "--try-client", "Claude-Code")
	if plain.Get("digest").Str == named.Get("digest").Str || named.Raw != all.Raw {
		t.Errorf("the digest must cover the clients, however they were named:\n%s\n%s\n%s", plain, named, all)
	}
	if !strings.Contains(named.Get("approvalRequirements").Raw, "--allow-exec") || !strings.Contains(named.Get("probeMethods").Raw, "start the client claude-code") {
		t.Errorf("the plan lacks the trial or its consent: %s", named)
	}
	for _, c := range []struct{ path, name, want string }{
		{path, "codex", "npm install -g @openai/codex"},
		{path, "cursor", `"cursor" cannot be run; name one of claude-code, codex, gemini, copilot-cli, opencode`},
		{t.TempDir(), "installed", "no client that can be run is on PATH"},
	} {
		plan := program(t, c.path, "plan", "--try-client", c.name, "http://127.0.0.1:9/mcp")
		plan.Stderr = nil
		if said, _ := plan.CombinedOutput(); plan.ProcessState.ExitCode() != 2 || !strings.Contains(string(said), c.want) {
			t.Errorf("--try-client %s exits with %d, and says %s", c.name, plan.ProcessState.ExitCode(), said)
		}
	}
}

// A trial that shows nothing must not be taken for the server's fault, nor for its success.
func TestBrokenTrialsAreUnknown(t *testing.T) {
	for _, c := range []struct {
		name, conduct, flag string
		gone                bool
		want, status        string
	}{
		{"exits", "exits", "--allow-exec", false, "it exited before the trial was over", "pass"},
		{"shows no tools", "blind", "--allow-exec", false, "it lost a healthy server too", "pass"},
		{"no consent", "exits", "--allow-calls", false, "running it needs --allow-exec", "fail"},
		{"not where probe runs", "exits", "--allow-exec", true, "claude is not on PATH; install it with: npm install -g @anthropic-ai/claude-code", "fail"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			path, _ := fakeClient(t, c.conduct)
			plan := output(t, program(t, path, "plan", append([]string{"--try-client", "claude-code"}, describe(t, `server("a"; .)`)[0].start(t)...)...), "")
			if c.gone {
				path = t.TempDir()
			}
			facts := output(t, program(t, path, "probe", append([]string{c.flag}, consent...)...), plan)
			facts = output(t, program(t, "", "sse-observe", consent...), facts)
			if got := verdictOf(t, facts, "claude-code"); !strings.HasPrefix(got, "unknown run: "+c.want) {
				t.Errorf("the verdict is %q", got)
			}
			if got := verdictOf(t, facts, "codex"); got != "works profile: " {
				t.Errorf("the verdict of a client that was not tried is %q", got)
			}
			scored := output(t, program(t, "", "score"), facts)
			score := serverOf(t, scored).Get("score")
			if report := output(t, program(t, "", "render"), scored); score.Get("status").Str != c.status || !strings.Contains(score.Get("gaps").Raw, "clients") || !strings.Contains(report, c.want) {
				t.Errorf("want the status %s, a gap and the cause:\n%s", c.status, report)
			}
			if notRun := score.Get(`findings.#(id=="mcp.client.not_run")`).Exists(); notRun != (c.status == "fail") {
				t.Errorf("the findings are %s", score.Get("findings.#.id"))
			}
		})
	}
}

// BenchmarkTrial shows what a trial costs beyond the client's own work, of which the fake has next to none.
func BenchmarkTrial(b *testing.B) {
	for _, conduct := range []string{"untried", "works", "loses"} {
		b.Run(conduct, func(b *testing.B) {
			path, _ := fakeClient(b, conduct)
			args := describe(b, `server("a"; .alias = "srv")`)[0].start(b)
			if conduct != "untried" {
				args = append(args, "--try-client", "claude-code")
			}
			plan := output(b, program(b, path, "plan", args...), "")
			for b.Loop() {
				if facts := output(b, program(b, path, "probe", append(consent, "--allow-exec")...), plan); strings.Contains(facts, `"fault"`) {
					b.Fatal(facts)
				}
			}
		})
	}
}
