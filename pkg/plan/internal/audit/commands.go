package audit

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// The files in which clients look for commands to run. An example elsewhere in a package runs nothing.
var (
	packageSettings = strings.Fields(`.*-plugin/plugin.json .plugin/plugin.json .github/plugin/plugin.json plugin.json *-extension.json manifest.json mcp.json
		hooks.json hooks/hooks.json .lsp.json lsp.json monitors/monitors.json settings.json`)
	projectSettings = strings.Fields(`.mcp.json .claude/settings.json .claude/settings.local.json .codex/hooks.json .codex/config.toml .cursor/hooks.json .cursor/mcp.json
		.vscode/mcp.json .gemini/settings.json .github/hooks/*.json .github/lsp.json .windsurf/hooks.json .kiro/hooks/*.hook .kiro/agents/*.json`)
)

// sections names what runs the commands below each key. A file such as hooks.json is one such section.
var sections = map[string]string{
	"hooks": "a hook", "lspServers": "a language server", "lsp": "a language server", "monitors": "a monitor",
	"statusLine": "the status line", "subagentStatusLine": "the status line", "fileSuggestion": "a helper",
	"mcpServers": aServer, "mcp_servers": aServer, "servers": aServer, "mcp_config": aServer, "mcp": aServer,
}

// aServer's own command line is judged in its plan, so only the scripts that it starts are read here.
const aServer = "a server"

var (
	commandKeys = strings.Fields("command commandWindows bash powershell windows linux osx")
	helperKeys  = strings.Fields("apiKeyHelper headersHelper otelHeadersHelper awsAuthRefresh awsCredentialExport discoveryCommand callCommand notify")
)

// checkSettings reads the files that match the patterns.
func (r *runner) checkSettings(patterns []string) (facts []fact) {
	for _, pattern := range patterns {
		for _, path := range glob(r.root, pattern) {
			runBy := sections[strings.TrimPrefix(strings.TrimSuffix(filepath.Base(path), ".json"), ".")]
			if strings.Contains(pattern, "hooks/") {
				runBy = sections["hooks"]
			}
			facts = append(facts, r.checkSettingsFile(path, runBy)...)
		}
	}
	return facts
}

func (r *runner) checkSettingsFile(path, runBy string) []fact {
	f, ok := r.open(path, runBy)
	if !ok {
		return nil
	}
	if f.cutShort {
		return []fact{{Kind: record.PackageUnread, File: path, Member: "commands", Detail: "the file is too large for its commands to be audited"}}
	}
	tree, _, err := document.ParseJSON([]byte(f.text))
	if hasExtension(path, ".toml") {
		tree, err = document.ParseTOML([]byte(f.text))
	}
	holdsCommands := runBy != "" && runBy != aServer || strings.HasPrefix(filepath.Base(path), "settings") && strings.Contains(f.text, `"hooks"`)
	if err != nil && holdsCommands {
		return []fact{{Kind: record.PackageUnread, File: path, Line: err.Line, Member: "commands", Detail: "they cannot be read: " + err.Cause}}
	}
	return r.checkTree(path, tree, runBy, nil)
}

// checkTree finds the commands below a node. runBy is empty outside any section, and keys are those within one.
func (r *runner) checkTree(path string, n *document.Node, runBy string, keys []string) (facts []fact) {
	if n == nil {
		return nil
	}
	for _, child := range n.Children {
		inner, by := keys, runBy
		if section := sections[child.Key]; section != "" && by == "" {
			by = section
		}
		if by != "" && child.Key != "" && len(keys) < 2 {
			inner = append(slices.Clip(keys), child.Key)
		}
		c := command{file: path, line: child.Line, member: strings.Join(inner, "."), runBy: by, folder: filepath.Dir(path)}
		switch {
		case slices.Contains(helperKeys, child.Key) && !child.Is(document.Object):
			c.member, c.runBy, c.text = child.Key, "a helper", commandLine(child, nil)
		case by != "" && slices.Contains(commandKeys, child.Key) && (child.Is(document.String) || child.Is(document.List) && !holdsObjects(child)):
			c.text = commandLine(child, n.Get("args"))
		case by != "" && child.Is(document.String) && (runBy == "" || child.Key == "" && len(keys) == 1): // a manifest names the section's file
			if named := r.resolve(child.Text, r.root); named != "" && (by != aServer || isText(named)) {
				facts = append(facts, r.checkSettingsFile(named, by)...)
			}
		default:
			facts = append(facts, r.checkTree(path, child, by, inner)...)
		}
		if c.text == "" {
			continue
		}
		if c.runBy != aServer {
			facts = append(facts, c.fact(record.PackageCommand, c.runBy+" runs a command"))
		}
		facts = append(facts, r.check(c)...)
		if c.runBy != aServer && runsScript().MatchString(c.text) {
			scripts := readJSON(r.root, filepath.Join(r.root, "package.json")).Get("scripts")
			for _, reached := range scriptsRunBy(&document.Node{Text: c.text}, scripts)[1:] {
				c.text, c.folder = reached.Text, r.root
				facts = append(facts, r.check(c)...)
			}
		}
	}
	return facts
}

func holdsObjects(list *document.Node) bool {
	return slices.ContainsFunc(list.Items(), func(n *document.Node) bool { return !n.IsScalar() })
}

// commandLine joins a line, or a list of words, with any arguments.
func commandLine(program, args *document.Node) string {
	line := program.Str()
	for _, word := range slices.Concat(program.Items(), args.Items()) {
		line += " " + quote(word.Text)
	}
	return strings.TrimSpace(line)
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// inlineCommand is what Claude Code or Gemini CLI runs while it puts a prompt together.
var inlineCommand = text.Pattern("(?:^|\\s)!`([^`\\n]+)`|(?ms:^```!\\n(.*?)^```)|!\\{((?:[^{}]|\\{[^{}]*\\})+)\\}")

// checkPrompt finds the commands in a skill, an agent or a slash command.
func (r *runner) checkPrompt(f file) (facts []fact) {
	inside := strings.TrimPrefix(f.path, r.root)
	isPrompt := filepath.Base(f.path) == skillFile || strings.Contains(inside, "/commands/") || strings.Contains(inside, "/agents/")
	if !isPrompt || !hasExtension(f.path, ".md", ".toml") {
		return nil
	}
	if strings.Contains(f.text, "\nhooks:") {
		facts = r.checkTree(f.path, config.FrontMatter([]byte(f.text)).Get("hooks"), sections["hooks"], []string{"hooks"})
	}
	if !text.ContainsAny(f.text, "!`", "`!", "!{") {
		return facts
	}
	line, counted := 1, 0
	for _, at := range inlineCommand().FindAllStringSubmatchIndex(f.text, -1) {
		group := slices.IndexFunc(at[2:], func(offset int) bool { return offset >= 0 }) + 2
		line, counted = line+strings.Count(f.text[counted:at[group]], "\n"), at[group]
		if isGemini := group == 6; isGemini == hasExtension(f.path, ".toml") {
			facts = append(facts, r.check(command{file: f.path, line: line, runBy: "the prompt", folder: filepath.Dir(f.path), text: f.text[at[group]:at[group+1]]})...)
		}
	}
	return facts
}

// glob matches below a folder whose own name may hold anything.
func glob(folder, pattern string) (found []string) {
	names, _ := fs.Glob(os.DirFS(folder), pattern) // the patterns are well formed
	for _, name := range names {
		if path := filepath.Join(folder, name); paths.Within(folder, path) {
			found = append(found, path)
		}
	}
	return found
}
