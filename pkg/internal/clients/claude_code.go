package clients

import "mcplumb/pkg/record"

const ClaudeCode record.ClientName = "claude-code"

var (
	claudeCodeDocs   = Evidence{"code.claude.com/docs/en/mcp", "2026-08", documented}
	claudeCodeIssues = Evidence{"anthropics/claude-code#88049, anthropics/claude-code#92900", "2026-09", reported}
)

func claudeCode() Client {
	claudePrefix := func(s *Server) int {
		if s.Plan.Packaged {
			return around("mcp__plugin_P___")(s) // the plugin's name has at least one letter
		}
		return around("mcp____")(s)
	}
	return Client{
		Name: ClaudeCode, Title: "Claude Code", Kind: Application,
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
		Limits: []Limit{
			{"code.revision", "By default it speaks 2026-07-28 only over HTTP.", blocked, claudeCodeDocs, serverThat("2026-07-28 only", func(s *Server) bool { return s.modernOnly() && s.transport == stdio }).mend(serveLegacy)},
			{"code.start", "It waits 30 s for a server to start.", blocked, claudeCodeDocs, startOver(30)},
			{"code.name_characters", rewrittenText, degraded, claudeCodeDocs, plainNames()},
			{"code.name_length", "mcp__SERVER__TOOL has at most 128 characters.", blocked, claudeNames, prefixedNames("too long", 128, unbounded, claudePrefix)},
			{"code.name_length_older", "mcp__SERVER__TOOL over 64 characters once failed, and may still.", degraded,
				Evidence{"anthropics/claude-code#21136", "2026-01", weak}, prefixedNames("over 64 characters", 64, 128, claudePrefix)},
			claudeArgumentName(),
			claudeOutputDialect(),
			{"code.root_combinator", "An anyOf, oneOf or allOf at the root is flattened. Before 2.1.195 the tool is skipped.", degraded, claudeCodeDocs, rootCombinator()},
			{"code.root_type", objectRoots, blocked, claudeCodeIssues, rootNotObject()},
			{"code.boolean_schema", objectProperties, blocked, claudeCodeIssues, booleanProperty()},
			{"code.description", "A tool's description is cut at 2 KB.", degraded, claudeCodeDocs, toolsThat("description", "cut short", func(t *record.ToolFacts) bool { return t.DescriptionLength > 2048 })},
			{"code.instructions", "The server's instructions are cut at 2 KB.", degraded, claudeCodeDocs, summarised("instructions cut short", func(s *record.CatalogSummary) bool { return s.InstructionsLength > 2048 })},
		},
	}
}

var claudeCodeSends = []*Metadata{{
	Redirects: []string{"http://localhost:49152/callback"}, Native: true, AsksOffline: true, Evidence: Evidence{"Claude Code 2.1.358", "2026-12", run},
}}
