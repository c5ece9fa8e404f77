package e2e

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/testkit"
	"mcplumb/pkg/plan"
	"mcplumb/pkg/record"
	"mcplumb/pkg/render"
	"mcplumb/pkg/score"
)

func reportOf(t *testing.T, scored, format string) string {
	var options render.Options
	var out bytes.Buffer
	parseFlags(t, &options, []string{"--format", format})
	if err := render.Run(t.Context(), options, strings.NewReader(scored), &out, io.Discard); err != nil && !errors.Is(err, record.ErrGateFailed) {
		t.Fatal(err)
	}
	return out.String()
}

// checklist is a stream that was scored under --listing.
type checklist struct {
	scored string
	passed bool
	items  map[string]gjson.Result
}

func listed(t *testing.T, stream string, flags ...string) checklist {
	var options score.Options
	var out bytes.Buffer
	parseFlags(t, &options, flags)
	err := score.Run(t.Context(), options, strings.NewReader(stream), &out, io.Discard)
	if err != nil && !errors.Is(err, record.ErrGateFailed) {
		t.Fatal(err)
	}
	c := checklist{out.String(), err == nil, map[string]gjson.Result{}}
	for line := range strings.Lines(c.scored) {
		for _, item := range gjson.Get(line, "score.listings.#.items|@flatten").Array() {
			c.items[item.Get("id").Str] = item
		}
	}
	return c
}

func (c checklist) in(state record.ItemState) string {
	return strings.Join(slices.DeleteFunc(slices.Sorted(maps.Keys(c.items)), func(id string) bool { return c.items[id].Get("state").Str != string(state) }), " ")
}

func (c checklist) expectUnmet(t *testing.T, want string) {
	t.Helper()
	if got := c.in(record.ItemNotMet); got != want || c.passed != (want == "") {
		t.Errorf("not met: %q, want %q; the gate passed: %v\n%s", got, want, c.passed, reportOf(t, c.scored, "text"))
	}
	if found := strings.Contains(c.scored, `"id":"mcp.listing.not_met"`); found != (want != "") {
		t.Errorf("not met: %q, and there is a finding: %v", want, found)
	}
}

const listableTool = `"name":"find","title":"Find","description":"Find a note","inputSchema":{"type":"object"},` +
	`"annotations":{"readOnlyHint":true,"destructiveHint":false,"openWorldHint":false}`

type listingCase struct {
	name   string
	change func(*fake)
	unmet  string
}

func serverListingCases() []listingCase {
	tool := func(old, changed string) func(*fake) {
		return returns("tools/list", `"tools":[{`+strings.Replace(listableTool, old, changed, 1)+`}]`)
	}
	const iss = "authorization_response_iss_parameter_supported"
	issuer := func(changes members) func(*fake) {
		changes[iss] = true
		return protection{issuer: changes}.apply
	}
	widget := func(toolMembers, content string) func(*fake) {
		return all(tool(`"title"`, toolMembers+`"_meta":{"ui":{"resourceUri":"ui://a"}},"title"`),
			returns("resources/read", `"contents":[{"uri":"ui://a","text":"<p>",`+content+`}]`))
	}
	const output, app = `"outputSchema":{"type":"object"},`, `"mimeType":"text/html;profile=mcp-app"`
	return []listingCase{
		{"open", all(), ""},
		{"with a sign-in", issuer(members{}), ""},
		{"redirected to http", ahead("*", redirect("http://"+publicName+"/mcp")), "chatgpt.https claude.https"},
		{"a pasted token", ahead("*", status(401)), "chatgpt.registration claude.sign_in"},
		{"no registration", issuer(members{"registration_endpoint": nil}), "chatgpt.registration claude.sign_in"},
		{"machines only", issuer(members{"grant_types_supported": []string{"client_credentials"}}), "chatgpt.registration claude.sign_in"},
		{"no S256", issuer(members{"code_challenge_methods_supported": []string{"plain"}}), "chatgpt.pkce claude.pkce"},
		{"no token endpoint", issuer(members{"token_endpoint": nil}), "chatgpt.issuers claude.issuer"},
		{"no iss", protection{}.apply, "chatgpt.iss"},
		{"another resource", protection{resource: members{"resource": "$SERVER"}, issuer: members{iss: true}}.apply, "claude.resource"},
		{"a second issuer that is gone", protection{resource: members{"authorization_servers": []string{"$ISSUER", "$ISSUER/gone"}}, issuer: members{iss: true}}.apply, "chatgpt.issuers"},
		{"no title", tool(`"Find"`, `" "`), "claude.tool_titles"},
		{"no description", tool(`"Find a note"`, `""`), "chatgpt.tool_descriptions"},
		{"a long name", tool("find", strings.Repeat("n", 65)), "chatgpt.tool_names claude.tool_names"},
		{"an array schema", tool("object", "array"), "chatgpt.tool_schemas"},
		{"contrary hints", tool(`"destructiveHint":false`, `"destructiveHint":true`), "claude.tool_hints"},
		{"one hint less", tool("openWorldHint", "idempotentHint"), "chatgpt.tool_hints"},
		{"no hints", tool("annotations", "_meta"), "chatgpt.tool_hints claude.tool_hints"},
		{"a widget without a domain", widget(output, app), "chatgpt.widget_domains"},
		{"a widget of another type and domain", widget("", `"mimeType":"text/html","_meta":{"ui":{"domain":"a.example"}}`),
			"chatgpt.widget_output chatgpt.widgets claude.widget_domain claude.widgets"},
	}
}

func TestListingAServer(t *testing.T) {
	concurrently(t, serverListingCases(), func(c listingCase) string { return c.name }, func(t *testing.T, c listingCase) {
		tools := returns("tools/list", `"tools":[{`+listableTool+`}]`)

		f, fill := startFake(t, trusted, quick, tools, returns("tools/call", `"content":[]`), c.change)
		consent := fill.Replace(consented + " --ca-file $CA --resolve " + publicName + ":$PORT:127.0.0.1 --resolve " + issuerName + ":$PORT:127.0.0.1")
		capture := runPipeline(t, []string{"--call-read-only", f.url}, consent+" --allow-calls", consent)
		listed(t, capture, "--listing", "claude,chatgpt").expectUnmet(t, c.unmet)
		if strings.Contains(capture, `"listings"`) || strings.Contains(capture, "mcp.listing") {
			t.Errorf("without the flag: %s", capture)
		}
	})
}

func TestClaudesWidgetDomain(t *testing.T) {
	url := testkit.GoServer(t, "widgets", `WIDGET_CONTENT={"_meta":{"ui":{"domain":"a.example"}}}`)
	capture := runPipeline(t, []string{"--call-read-only", url}, consented+" --allow-calls", consented)
	right := record.Digest([]byte(url))[len("sha256:"):][:32] + ".claudemcpcontent.com"
	if item := listed(t, capture, "--listing=claude").items["claude.widget_domain"]; !strings.HasSuffix(item.Get("detail").Str, right) {
		t.Errorf("%s does not name %s", item, right)
	}
	capture = strings.ReplaceAll(capture, record.Digest([]byte("a.example")), record.Digest([]byte(right)))
	if item := listed(t, capture, "--listing=claude").items["claude.widget_domain"]; item.Get("state").Str != "met" {
		t.Error(item)
	}
}

func TestWhatARunCannotDecideIsLeftToAPerson(t *testing.T) {
	f, _ := startFake(t, nil, quick, protection{}.apply)
	behindSignIn := runStages(t, []string{f.url}, consented, "")
	open := runStages(t, []string{testkit.GoServer(t, "widgets")}, consented, "")
	for _, c := range []struct{ capture, flag, id, decidedBy string }{
		{behindSignIn, "--exit-zero", "claude.tool_titles", "--login"},
		{behindSignIn, "--plan-only", "claude.sign_in", "--allow-network"},
		{open, "--exit-zero", "claude.widgets", "--call-read-only --allow-calls"},
		{open, "--exit-zero", "chatgpt.icons", "folder or archive"},
		{open, "--exit-zero", "registry.schema", "server.json"},
		{strings.ReplaceAll(open, `"members":`, `"later":`), "--exit-zero", "claude.tool_titles", "a new probe"},
	} {
		list := listed(t, c.capture, "--listing=claude,chatgpt,registry", c.flag)
		if item := list.items[c.id]; item.Get("state").Str != string(record.ItemForPerson) || !strings.Contains(item.Get("decidedBy").Str, c.decidedBy) {
			t.Errorf("%s: %s", c.id, item)
		}
	}
	if list := listed(t, open, "--listing=registry"); list.passed {
		t.Error("a checklist that decides nothing passed")
	}
	baseline := filepath.Join(t.TempDir(), "baseline.ndjson")
	list := listed(t, open, "--listing=claude")
	if err := os.WriteFile(baseline, []byte(list.scored), 0o600); err != nil || listed(t, open, "--listing=claude", "--baseline", baseline).passed {
		t.Errorf("a baseline waived a requirement (%v)", err)
	}
	for _, format := range []string{"text", "markdown", "html", "json"} {
		report := reportOf(t, list.scored, format)
		for _, want := range []string{"No tool mixes reading and writing", "its URL is plain http", "directory-checklist.md", "2026-08"} {
			if !strings.Contains(report, want) {
				t.Errorf("the %s report lacks %q", format, want)
			}
		}
	}
}

// packageCase replaces old in one file of a package that meets every requirement.
type packageCase struct{ file, old, changed, unmet string }

func (c packageCase) write(t *testing.T, tree map[string]string) (root string) {
	root = t.TempDir()
	if !strings.Contains(tree[c.file], c.old) {
		t.Fatalf("%s lacks %s", c.file, c.old)
	}
	for name, content := range tree {
		if name == c.file && c.old == "" {
			content = c.changed
		} else if name == c.file {
			content = strings.Replace(content, c.old, c.changed, 1)
		}
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func listedPackage(t *testing.T, path, directory string) checklist {
	var planned bytes.Buffer
	if err := plan.Run(t.Context(), plan.Options{Files: []string{path}}, strings.NewReader(""), &planned, io.Discard); err != nil {
		t.Fatal(err)
	}
	return listed(t, planned.String(), "--plan-only", "--listing", directory)
}

var registryPackage = map[string]string{
	"server.json": `{"$schema": "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
		"name": "io.github.acme/notes", "description": "Notes", "version": "1.2.0",
		"packages": [{"registryType": "npm", "identifier": "@acme/notes", "version": "1.2.0", "transport": {"type": "stdio"}, "runtimeHint": "npx"},
			{"registryType": "pypi", "identifier": "acme-notes", "version": "1.2.0", "transport": {"type": "stdio"}}],
		"remotes": [{"type": "streamable-http", "url": "https://notes.example.com/mcp"}],
		"_meta": {"io.modelcontextprotocol.registry/publisher-provided": {"tool": "ci"}}}`,
	"package.json":   `{"name": "@acme/notes", "version": "1.2.0", "mcpName": "io.github.acme/notes"}`,
	"pyproject.toml": "[project]\nname = \"Acme_Notes\"\nversion = \"1.2.0\"\nreadme = \"README.md\"\n",
	"README.md":      "<!-- mcp-name: io.github.acme/notes-->",
}

func registryCases() []packageCase {
	const server = "server.json"
	text := func(n int) string { return `"` + strings.Repeat("x", n) + `"` }
	return []packageCase{
		{server, `"Notes"`, text(100), ""},
		{server, `"Notes"`, text(101), "registry.description"},
		{server, `"$schema"`, `"schema"`, "registry.schema"},
		{server, "2025-12-11", "2025-07-09", "registry.schema"},
		{server, `"description": "Notes",`, "", "registry.schema"},
		{server, `"Notes",`, `"Notes", // a comment`, "registry.schema"},
		{server, `"1.2.0"`, `"^1.2.0"`, "registry.schema"},
		{server, `"type": "stdio"`, `"type": "pipe"`, "registry.schema"},
		{server, `"runtimeHint": "npx"`, `"packageArguments": [{"type": "positional"}]`, "registry.schema"},
		{server, `"npx"`, text(4097), "registry.string_size"},
		{server, `"runtimeHint": "npx"`, `"runtimeArguments": [` + strings.Repeat(`{"type":"positional","value":`+text(4000)+`},`, 33) + `{"type":"named","name":"-y"}]`, "registry.size"},
		{server, `"runtimeHint": "npx"`, `"registryBaseUrl": "https://npm.example.com"`, "registry.packages"},
		{server, "notes.example.com", "notes.internal", "registry.remotes"},
		{server, `"_meta": {`, `"_meta": {"com.example/x": 1, `, "registry.meta"},
		{server, `"ci"`, text(4096), "registry.meta_size"},
		{"package.json", "mcpName", "other", "registry.ownership"},
		{"package.json", "io.github.acme", "io.github.Acme", "registry.ownership"},
		{"README.md", "notes-->", "notes-pro", "registry.ownership"},
		{"package.json", "1.2.0", "1.2.1", "registry.versions"},
		{"pyproject.toml", "1.2.0", "1.3.0", "registry.versions"},
	}
}

func TestListingInTheRegistry(t *testing.T) {
	for _, c := range registryCases() {
		listedPackage(t, filepath.Join(c.write(t, registryPackage), "server.json"), "registry").expectUnmet(t, c.unmet)
	}
	for c, want := range map[packageCase]string{
		{"package.json", "notes", "notes", ""}:          "registry.namespace registry.published",
		{"package.json", "@acme", "@other", ""}:         "registry.namespace registry.ownership registry.published registry.versions",
		{"server.json", "2025-12-11", "2027-01-01", ""}: "registry.namespace registry.published registry.schema",
	} {
		if got := listedPackage(t, c.write(t, registryPackage), "registry").in(record.ItemForPerson); got != want {
			t.Errorf("%v leaves %q to a person, want %q", c, got, want)
		}
	}
}

func pngOf(width, height int) string {
	var out bytes.Buffer
	_ = png.Encode(&out, image.NewGray(image.Rect(0, 0, width, height))) // to memory
	return out.String()
}

const pluginManifest = ".codex-plugin/plugin.json"

func listablePlugin() map[string]string {
	return map[string]string{
		pluginManifest: `{"name": "notes", "version": "1.0.0", "description": "Keeps notes", "skills": "./skills/", "mcpServers": "./.mcp.json",
			"interface": {"displayName": "Notes", "shortDescription": "Short", "logo": "./logo.png"}}`,
		".mcp.json":            `{"mcpServers": {"notes": {"url": "https://notes.example.com/mcp"}}}`,
		"skills/take/SKILL.md": "---\nname: take\ndescription: Takes a note when asked to\n---\n",
		"logo.png":             pngOf(48, 48),
	}
}

func pluginCases() []packageCase {
	long := func(n int) string { return strings.Repeat("é", n) }
	return []packageCase{
		{pluginManifest, "Notes", long(100), ""},
		{pluginManifest, "Notes", long(101), "chatgpt.names"},
		{pluginManifest, "Short", long(256), "chatgpt.short_description"},
		{pluginManifest, "Keeps notes", long(2001), "chatgpt.description"},
		{pluginManifest, "./.mcp.json", "./server.mcpb", "chatgpt.bundles"},
		{pluginManifest, "logo.png", "gone.png", "chatgpt.icons"},
		{"skills/take/SKILL.md", "take", strings.Repeat("t", 65), "chatgpt.skill_names"},
		{".mcp.json", `"url": "https://notes.example.com/mcp"`, `"command": "node"`, "chatgpt.https"},
		{".mcp.json", "/mcp", "/${user_config.team}", "chatgpt.user_config"},
		{"logo.png", "", `<?xml version="1.0"?><svg width="100%" viewBox="0 0 64 64"/>`, ""},
		{"logo.png", "", "RIFF\x16\x00\x00\x00WEBPVP8L\x05\x00\x00\x00\x2f\x3f\xc0\x0f\x00\x00", ""},
		{"logo.png", "", `<svg width="24" height="24"/>`, "chatgpt.icons"},
		{"logo.png", "", pngOf(64, 65), "chatgpt.icons"},
		{"logo.png", "", pngOf(64, 64) + strings.Repeat(" ", 5<<20), "chatgpt.icons"},
		{"logo.png", "", "GIF89a", "chatgpt.icons"},
	}
}

func TestListingAPlugin(t *testing.T) {
	for _, c := range pluginCases() {
		listedPackage(t, c.write(t, listablePlugin()), "chatgpt").expectUnmet(t, c.unmet)
	}
	for entries, unmet := range map[int]string{5000: "", 5001: "chatgpt.archive"} {
		var packed bytes.Buffer
		archive, tree := zip.NewWriter(&packed), listablePlugin()
		for len(tree) < entries {
			tree[fmt.Sprint("data/", len(tree))] = ""
		}
		for name, content := range tree {
			w, _ := archive.CreateHeader(&zip.FileHeader{Name: name}) // to memory
			_, _ = io.WriteString(w, content)
		}
		path := filepath.Join(t.TempDir(), "plugin.zip")
		if err := cmp.Or(archive.Close(), os.WriteFile(path, packed.Bytes(), 0o600)); err != nil {
			t.Fatal(err)
		}
		list := listedPackage(t, path, "chatgpt")
		if list.expectUnmet(t, unmet); list.items["chatgpt.archive"].Get("state").Str == string(record.ItemForPerson) {
			t.Error("the archive was not measured")
		}
	}
}

// A new requirement needs a case above that breaks it, or a place in this list.
func TestEveryRequirementIsCheckedOrLeftToAPerson(t *testing.T) {
	forPerson := strings.Fields(`claude.tool_effects claude.listing_text claude.screenshots claude.pages claude.widget_design
		chatgpt.challenge chatgpt.test_cases chatgpt.demo_credentials chatgpt.pages chatgpt.policies registry.published registry.namespace
		claude.reachable chatgpt.reachable`) // the last two are met only at a public address
	broken := []string{"chatgpt.archive"}
	for _, c := range serverListingCases() {
		broken = append(broken, strings.Fields(c.unmet)...)
	}
	for _, c := range append(registryCases(), pluginCases()...) {
		broken = append(broken, strings.Fields(c.unmet)...)
	}
	list := listed(t, runStages(t, []string{testkit.GoServer(t, "widgets")}, consented, ""), "--listing=claude,chatgpt,registry")
	for _, d := range clients.Directories() {
		for _, q := range d.Requirements {
			item := list.items[q.ID]
			left := slices.Contains(forPerson, q.ID) && item.Get("state").Str == string(record.ItemForPerson)
			if left == slices.Contains(broken, q.ID) || !left && q.Fix == "" || item.Get("source").Str == "" || item.Get("date").Str == "" {
				t.Errorf("%s: %s", q.ID, item)
			}
		}
	}
}
