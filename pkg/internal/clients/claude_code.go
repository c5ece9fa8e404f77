package clients

import (
	"path/filepath"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

const ClaudeCode record.ClientName = "claude-code"

var claudeCodeDocs = Evidence{"code.claude.com/docs/en/mcp", "2026-08", documented}

func claudeCode() Client {
	recipe := claudeCodeRecipe()
	ran := recipe.evidence()
	claudePrefix := func(s *Server) int {
		if s.Plan.Packaged {
			return around("mcp__plugin_P___")(s) // the plugin's name has at least one letter
		}
		return around("mcp____")(s)
	}
	return Client{
		Name: ClaudeCode, Title: "Claude Code", Kind: Application, Embeds: TypeScript2,
		Run: recipe,
		Configs: []Config{{
			Name: "claude-code", Files: []string{".mcp.json", ".claude/agents/**/*.md", ".claude-plugin/marketplace.json"},
			Manifests: []string{".claude-plugin/plugin.json"}, Required: []string{"name"}, DefaultServers: []string{".mcp.json"},
			HomeFiles: []string{".claude.json", ".claude/agents/*.md"}, HomePackages: ".claude/plugins/cache",
			Containers: []string{"mcpServers"}, DirectMap: true,
			Types: []string{"stdio", "http", "streamable-http", "sse", "ws"}, Untyped: auto, NeedsType: true,
			Variables: Braced | ClaudeRoots | UserConfig, Ignores: DisabledKey | EnabledKey, StrictJSON: true,
			ProjectFiles: []string{".mcp.json"}, Reach: UpToRoot,
			NeverReads: []string{
				".claude/mcp.json", ".claude/.mcp.json", ".claude/mcp_servers.json", ".claude/mcp-servers.json", ".claude/settings.json",
				".claude/settings.local.json", ".claude/.claude.json", ".claude.json", "~/.claude/claude_desktop_config.json", "~/.claude/config.json",
			},
			Start: Start{Folder: WorkingFolder, PassesEnvironment: true, NeedsCmd: true},
			Loader: &Loader{RefusesNull: true, Members: map[string]Type{
				"args": Texts, "env": TextMap, "headers": TextMap, "timeout": Number, "headersHelper": Text,
				"oauth": Settings, "oauth.clientId": Text, "oauth.callbackPort": Number,
			}},
			Dialect: &Dialect{Types: typed(), Variable: "${NAME}", HasDefaults: true, Own: []string{"CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_PROJECT_DIR"}},
		}},
		SignIn: SignIn{Registers: dynamicOrDocument, TakesID: true, Sends: claudeCodeSends, Evidence: claudeCodeDocs},
		Reacts: claudeCodeReacts,
		Limits: []Limit{
			{"code.start", "It waits 30 s for a server to start.", blocked, ran, startOver(30)},
			{"code.pages", "It reads 20 pages of tools, and leaves out the rest.", blocked, ran, pagesOver(20)},
			{"code.same_name", oneName, blocked, ran, sameNames(record.TraitNameClash)},
			{"code.name_characters", rewrittenText, degraded, ran, plainNames()},
			{"code.name_length", "A tool is dropped when mcp__SERVER__TOOL has over 128 characters.", blocked, ran, prefixedNames("too long", 128, unbounded, claudePrefix)},
			{"code.argument_name", "A tool is dropped unless each argument's name is 1 to 64 letters, digits, _, dots and -.", blocked, ran, oddArgument()},
			{"code.root_type", "A tool is dropped when its inputSchema is not of type object.", blocked, ran, inputNotObject()},
			{"code.invalid_schema", "A tool is dropped when its inputSchema is invalid as JSON Schema 2020-12, and names no other draft.", blocked, ran,
				schemas("invalid as 2020-12", record.TraitInvalid2020).mend(mendSchema)},
			{"code.root_combinator", "An anyOf, oneOf or allOf at the root is flattened.", degraded, ran, rootCombinator()},
			{"code.description", "A tool's description is cut at 4,096 characters.", degraded, ran,
				toolsThat("description", "cut short", func(t *record.ToolFacts) bool { return t.DescriptionLength > 4096 })},
			{"code.instructions", "The server's instructions are cut at 2 KB.", degraded, claudeCodeDocs,
				summarised("instructions cut short", func(s *record.CatalogSummary) bool { return s.InstructionsLength > 2048 }).within(BeyondRun)},
			{"code.result_size", "A result of over 50,000 characters or so goes to a file.", degraded, ran, resultsOver(50_000)},
			{"code.structured", structuredText, degraded, ran, textBesideStructured()},
			{"code.passed_on", passedOnText, degraded, ran, passedOn(record.TraitInvalid, record.TraitDanglingRef)},
		},
	}
}

var claudeCodeSends = []*Metadata{{
	Redirects: []string{"http://localhost:49152/callback"}, Native: true, AsksOffline: true, Evidence: Evidence{"Claude Code 2.1.358", "2026-12", run},
}}

func claudeCodeRecipe() *Recipe {
	return &Recipe{
		Program: "claude", Package: "@anthropic-ai/claude-code", Checked: "2.1.358", API: Messages, Prefix: "mcp__SERVER__",
		Launch: func(s Setup) Launch {
			// --tools takes away its own. --bare would change what is tried, since it shortens descriptions.
			args := []string{
				"-p", prompt, "--setting-sources", "user", "--tools", "", "--no-session-persistence",
				"--strict-mcp-config", "--mcp-config", filepath.Join(s.Home, "mcp.json"), "--allowedTools",
			}
			for _, e := range s.Servers {
				args = append(args, "mcp__"+e.Name)
			}
			return Launch{
				Args: args,
				Env: map[string]string{
					"ANTHROPIC_BASE_URL": s.ModelURL, "ANTHROPIC_API_KEY": s.Key, "CLAUDE_CONFIG_DIR": filepath.Join(s.Home, ".claude"),
					"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1", "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1",
					"ENABLE_TOOL_SEARCH": "false", // or the model gets only the tools' names
				},
				Files: map[string]Object{"mcp.json": {"mcpServers": s.each(typedEntry)}},
			}
		},
	}
}

// claudeCodeReacts is more forgiving than its SDK: it reads each tool by itself, and looks at no outputSchema.
func claudeCodeReacts(f Fault) record.Fit {
	switch {
	case f.discoverFailed(), f.nullCursor(), f.breaks(spec.ListCursorRepeats), f.within("outputSchema"):
		return works
	case f.within("inputSchema"):
		return leftToLimits
	case f.inOptionalNull():
		return works
	}
	return ""
}
