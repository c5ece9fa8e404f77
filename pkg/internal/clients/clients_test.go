package clients

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the tables in the manual")

func TestEveryLimitHasItsEvidence(t *testing.T) {
	for _, c := range All() {
		seen := map[string]bool{}
		for _, l := range c.Limits {
			switch {
			case seen[l.ID] || l.Text == "" || l.Source == "" || !regexp.MustCompile(`^20\d\d-\d\d$`).MatchString(l.Date):
				t.Errorf("%s: %s is listed twice, or lacks a part", c.Name, l.ID)
			case l.Verdict == blocked && l.Weak():
				t.Errorf("%s: %s blocks on weak evidence", c.Name, l.ID)
			case l.Verdict == blocked && c.Kind == Application && l.fix == "":
				t.Errorf("%s: %s does not say what to change", c.Name, l.ID)
			}
			seen[l.ID] = true
		}
	}
}

func TestNamesAreUnique(t *testing.T) {
	for _, c := range All() {
		if Named(c.Name) != c {
			t.Errorf("two clients are called %s", c.Name)
		}
	}
	for _, c := range Configs() {
		if ConfigNamed(c.Name) != c {
			t.Errorf("two configs are called %s", c.Name)
		}
	}
}

func TestTablesInTheManual(t *testing.T) {
	for page, table := range map[string]string{"clients.md": clientsTable(), "configs.md": configsTable()} {
		path := "../../../docs/" + page
		text, err := os.ReadFile(path)
		header, _, _ := strings.Cut(table, "\n")
		old := regexp.MustCompile(regexp.QuoteMeta(header) + `\n(\|.*\n)*`).FindString(string(text))
		switch {
		case err != nil || old == "":
			t.Errorf("%s has no table that starts with %s (%v)", page, header, err)
		case *update:
			if err := os.WriteFile(path, []byte(strings.Replace(string(text), old, table, 1)), 0o644); err != nil {
				t.Error(err)
			}
		case old != table:
			t.Errorf("%s is out of date; run go test ./pkg/internal/clients -update", page)
		}
	}
}

func codeList(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return "`" + strings.Join(words, "`, `") + "`"
}

func clientsTable() string {
	table := "| Kind | Names |\n|---|---|\n"
	for _, row := range []struct {
		kind  Kind
		label string
	}{{Application, "Applications"}, {ModelAPI, "Model APIs, which get a server's tools as functions"}, {SDK, "Official SDKs"}} {
		var names []string
		for _, c := range All() {
			if c.Kind == row.kind {
				names = append(names, string(c.Name))
			}
		}
		table += fmt.Sprintf("| %s | %s |\n", row.label, codeList(names))
	}
	return table
}

func configsTable() string {
	table := "| `--client` | Files | A URL without a type | Off switch | Variables |\n|---|---|---|---|---|\n"
	for _, c := range Configs() {
		files := codeList(append(append([]string{}, c.Files...), c.Manifests...))
		untyped := codeList(strings.Fields(string(c.Untyped)))
		if c.NeedsType || c.StdioOnly {
			untyped = "refused"
		}
		switches := map[Switches]string{DisabledKey: "`disabled`", EnabledKey: "`enabled`", DisabledKey | EnabledKey: "either"}[c.Obeys]
		if switches == "" && c.Ignores == 0 {
			switches = "unknown"
		}
		table += fmt.Sprintf("| `%s` | %s | %s | %s | %s |\n", c.Name, cmp.Or(files, "by shape"), untyped, switches, variableList(c))
	}
	return table
}

func variableList(c *Config) string {
	syntax, common := c.Variables, ""
	if syntax&CommonVariables == CommonVariables && c.Name != "generic" {
		syntax, common = syntax&^CommonVariables, "as `generic`, "
	}
	var forms []string
	for _, s := range []struct {
		Syntax
		form string
	}{
		{Braced, "${V}"}, {Bare, "$V"}, {EnvPrefixed, "${env:V}"}, {FilePrefixed, "${file:path}"}, {Inputs, "${input:id}"},
		{WorkspacePaths, "${workspaceFolder}"}, {PluginRoots, "${PLUGIN_ROOT}"}, {ClaudeRoots, "${CLAUDE_PLUGIN_ROOT}"},
		{CursorRoot, "${CURSOR_PLUGIN_ROOT}"}, {ExtensionPaths, "${extensionPath}"}, {BundleRoot, "${__dirname}"},
		{UserConfig, "${user_config.V}"}, {DevContainer, "${localEnv:V}"}, {OpenCode, "{env:V}"}, {Mustache, "${{ secrets.V }}"},
	} {
		if syntax&s.Syntax != 0 {
			forms = append(forms, s.form)
		}
	}
	return strings.TrimSuffix(common+codeList(forms), ", ")
}
