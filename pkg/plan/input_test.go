package plan_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/stream"
	"mcplumb/pkg/plan"
	"mcplumb/pkg/record"
)

func TestURLArguments(t *testing.T) {
	project(t, nil)
	got := mustRun(t, arguments("https://a.test:8443/mcp", "http://a.test:8443/mcp", "https://user:hunter2@b.test/", "https://c.test/?a=hunter2",
		"https://d.test/hunter2hunter2hunter2/mcp", "https://e.test/#hunter2", "https://f.test/${P}?key=${K}", "https://${HOST}/mcp", "g.test/mcp", "ftp://h.test"), "")
	got.expect(t,
		"a.test:8443/mcp auto https://a.test:8443/mcp",
		"a.test:8443/mcp (2) auto http://a.test:8443/mcp",
		"b.test auto https://***@b.test/ refused:url_credentials",
		"c.test auto https://c.test/?a=*** refused:url_query",
		"d.test/***/mcp auto https://d.test/***/mcp refused:url_path_key",
		"e.test auto https://e.test/#*** refused:url_fragment",
		"f.test/${P} auto https://f.test/${P}?key=${K}",
		"${HOST}/mcp auto https://${HOST}/mcp refused:url_variable",
		"g.test/mcp auto g.test/mcp refused:url_syntax",
		"h.test auto ftp://h.test refused:url_syntax")
	if got.servers[0].Plan.Checks != record.LevelStandard {
		t.Errorf("the default level is %q", got.servers[0].Plan.Checks)
	}
}

func TestValuesDeclaredPublic(t *testing.T) {
	project(t, nil)
	t.Setenv("ENDPOINT", "https://a.test/mcp?zone=${eu}")
	mustRun(t, plan.Options{KeepURL: true, Files: []string{"https://a.test/mcp?zone=eu"}}, "").expect(t, "a.test/mcp auto https://a.test/mcp?zone=eu")
	opts := plan.Options{ExpandEnv: []string{"ENDPOINT", "UNSET"}, Files: []string{"${ENDPOINT:-https://other.test}", "https://${UNSET:-b.test}"}}
	mustRun(t, opts, "").expect(t, "other.test auto https://a.test/mcp?zone=$${eu}", "b.test auto https://b.test")
}

func TestCommand(t *testing.T) {
	root := project(t, files{"link": "-> /usr/bin/elsewhere"})
	image := "node@sha256:" + strings.Repeat("ab", 32)
	got := mustRun(t, plan.Options{Command: []string{"./bin/run", "--token=${T}"}, Env: []string{"A=b=c"}, Sandbox: "docker", SandboxImage: image}, "")
	got.expect(t, "run stdio ./bin/run --token=${T} [A=b=c]")
	p := got.servers[0].Plan
	if p.Root != root || p.Cwd != root || p.Sandbox.Image != image || fmt.Sprint(p.ApprovalRequirements) != "[--allow-exec --allow-env T]" {
		t.Errorf("got %+v", p)
	}
	mustRun(t, plan.Options{Command: []string{"./link"}}, "").expect(t, "link stdio /usr/bin/elsewhere")
}

func TestRefusedCommandLines(t *testing.T) {
	project(t, nil)
	for _, c := range []struct {
		opts plan.Options
		want string
	}{
		{plan.Options{Headers: []string{"Authorization: Bearer hunter2"}}, "--allow-env TOKEN"},
		{plan.Options{Headers: []string{"X-Key: ${T:-hunter2}"}}, "literal secret"},
		{plan.Options{Headers: []string{"X-Team: a\r\nX-Key: hunter2"}}, "line break"},
		{plan.Options{Headers: []string{"Bearer hunter2"}}, "Name: value"},
		{plan.Options{Headers: []string{"Authorization: Bearer "}}, "single quotes"},
		{plan.Options{Headers: []string{"A: b", "a: c"}}, "twice"},
		{plan.Options{Command: []string{"run", "--password", "hunter2"}}, "literal secret"},
		{plan.Options{Command: []string{"run"}, Env: []string{"API_KEY=hunter2"}}, "literal secret"},
		{plan.Options{Env: []string{"A=b"}}, "needs a command"},
		{plan.Options{Checks: "most"}, "basic, standard or full"},
		{plan.Options{Client: "emacs"}, "claude-code"},
		{plan.Options{Sandbox: "jail"}, "bwrap, docker or podman"},
		{plan.Options{Sandbox: "docker", SandboxImage: "node:22"}, "pinned"},
		{plan.Options{SandboxImage: "node"}, "needs --sandbox docker"},
		{plan.Options{Shard: "0/2"}, "I/N"},
		{plan.Options{Shard: "3/2"}, "I/N"},
		{plan.Options{ExpandEnv: []string{"A=hunter2"}}, "name of one"},
	} {
		got := run(t, c.opts, "https://a.test")
		if got.err == nil || got.stdout != "" || !strings.Contains(got.messages(), c.want) || strings.Contains(got.messages(), "hunter2") {
			t.Errorf("%+v: got %q, want %q", c.opts, got.messages(), c.want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) func(string) string {
		return func(s string) string {
			encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(s)
			return encoded
		}
	}
	project(t, nil)
	samples := files{
		"a.json":   "{\n// note\n\"mcpServers\": {\"größe 日本\": {\"url\": \"https://a.test\",},},\n}\n",
		"a.toml":   "# note\n[mcp_servers.\"größe 日本\"]\nurl = \"https://a.test\"\n",
		"a.yaml":   "# note\nmcpServers:\n  größe 日本:\n    url: https://a.test\n",
		"a.ndjson": "# note\n{\n  \"name\": \"größe 日本\",\n  \"url\": \"https://a.test\"\n}\n",
		"b.json":   `[{"name": "größe 日本", "url": "https://a.test"}]`,
		"a.plan":   mustRun(t, plan.Options{}, `{"name": "größe 日本", "url": "https://a.test"}`).stdout,
	}
	for variant, save := range map[string]func(string) string{
		"BOM":        func(s string) string { return "\ufeff" + s },
		"CRLF":       func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":         func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"no newline": strings.TrimSpace,
		"UTF-16LE":   utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":   utf16(unicode.BigEndian, unicode.UseBOM),
	} {
		for name, content := range samples {
			t.Run(variant+" "+name, func(t *testing.T) {
				project(t, files{name: save(content)})
				for _, argument := range []string{name, "-"} {
					got := mustRun(t, arguments(argument), save(content))
					if len(got.servers) != 1 || got.servers[0].Name != "größe 日本" || got.servers[0].Plan.URL != "https://a.test" {
						t.Errorf("%s: got %q", argument, got.outlines())
					}
				}
			})
		}
	}
}

func TestBadFileIsNamedAndSinksNoOther(t *testing.T) {
	aliases := "a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 10; i++ {
		aliases += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 8))
	}
	for _, c := range []struct{ name, content, want string }{
		{"a.json", "{\n  \"key\": hunter2\n}", "a.json:2:10: not valid JSON"},
		{"a.json", "{\n  “key”: 1}", "a.json:2:3: not valid JSON: unexpected character U+201C"},
		{"a.json", "{} // a\u2028", "a.json:1:8: a comment holds"},
		{"a.json", `{"key": "hunter2`, "ends too early"},
		{"a.json", "{\"caf\xe9\": 1}", "a.json:1:6: not valid UTF-8"},
		{"a.json", "{\x00}\x00", "a.json:1:1: not valid UTF-8"},
		{"a.json", strings.Repeat("[", 1<<20), "limit of 64 levels"},
		{"a.json", "[" + strings.Repeat("1,", 1<<20) + "1]", "limit of 1000000 values"},
		{"a.json", "{" + strings.Repeat(" ", document.MaxBytes) + "}", "limit of 32 MiB"},
		{"a.toml", "a = 1\nkey = hunter2", "a.toml:2:7: not valid TOML"},
		{"a.toml", "[a]\nb = 1\n[a]", "a.toml:3:2: not valid TOML: a table is defined twice"},
		{"a.toml", "a = " + strings.Repeat("[", 1<<20), "limit of 64 levels"},
		{"a.toml", strings.Repeat("a.", 100) + "a = 1", "limit of 64 levels"},
		{"a.yaml", "a: 1\nkey: hunter2: x\n", "a.yaml:2:1: not valid YAML"},
		{"a.yaml", "key: *hunter2", "quote a value"},
		{"a.yaml", "a: " + strings.Repeat("[", 1<<20), "limit of 64 levels"},
		{"a.yaml", aliases, "limit of 1000000 values"},
		{"a.xlsx", "PK\x03\x04\x14\x00", "save the sheet as CSV"},
		{"a.txt", "# list\nhunter2\n", "a.txt:2:1: neither a URL"},
	} {
		project(t, files{c.name: c.content})
		got := run(t, arguments(c.name, "https://b.test"), "")
		if !errors.Is(got.err, record.ErrIncomplete) || got.end.Complete || !strings.Contains(got.stderr, c.want) ||
			strings.Contains(got.stdout+got.stderr, "unter2") || got.sources[0].Problems[0].Kind != record.ProblemSyntax {
			t.Errorf("got %q, want %q", got.messages(), c.want)
		}
		got.expect(t, "b.test auto https://b.test")
	}
}

func TestMissingInput(t *testing.T) {
	project(t, files{"empty.json": `{"mcpServers": {}}`, "folder/readme": ""})
	for argument, want := range map[string]string{
		"empty.json": "empty.json: the file holds no server", "folder": "no MCP config", "-": "the input is empty", "absent.json": "absent.json: no such file",
	} {
		opts := arguments(argument)
		if got := run(t, opts, ""); got.err == nil || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: got %q", argument, got.messages())
		}
		opts.AllowEmpty = true
		if got := run(t, opts, ""); (got.err != nil) != (argument == "absent.json") {
			t.Errorf("%s with --allow-empty: got %v", argument, got.err)
		}
	}
	if got := run(t, plan.Options{Shard: "1/2", Files: []string{"empty.json"}}, ""); got.err == nil {
		t.Error("a shard of nothing passed")
	}
	if got := run(t, plan.Options{ExpandEnv: []string{"UNSET"}}, "https://${UNSET}/"); got.err == nil || !strings.Contains(got.stderr, "unset") {
		t.Errorf("an unset variable gave %q", got.messages())
	}
}

func TestTooManyServers(t *testing.T) {
	project(t, files{"fleet.txt": strings.Repeat("https://a.test\n", stream.MaxServers+1)})
	if got := run(t, arguments("fleet.txt"), ""); len(got.servers) > 0 || got.end.Complete || !strings.Contains(got.messages(), "limit of 100000") {
		t.Errorf("got %d servers and %q", len(got.servers), got.messages())
	}
}

func TestListIsPlannedAsItArrives(t *testing.T) {
	stdin, feed := io.Pipe()
	output, stdout := io.Pipe()
	done := make(chan error, 1)
	go func() { done <- plan.Run(t.Context(), plan.Options{}, stdin, stdout, io.Discard) }()
	fmt.Fprintln(feed, "https://a.test")
	lines := bufio.NewScanner(output)
	lines.Scan() // the begin record
	if !lines.Scan() || !strings.Contains(lines.Text(), "a.test") {
		t.Errorf("the second record is %q", lines.Text())
	}
	feed.Close()
	lines.Scan()
	if err := <-done; err != nil {
		t.Error(err)
	}
}
