package clients

import "mcplumb/pkg/record"

const ClaudeDesktop record.ClientName = "claude-desktop"

func claudeDesktop() Client {
	return Client{
		Name: ClaudeDesktop, Title: "Claude Desktop", Kind: Application, Widgets: claudeWidgets, Embeds: TypeScript,
		Configs: []Config{{
			Name: "claude-desktop", Files: []string{"claude_desktop_config.json"}, HomeFiles: []string{"@/Claude/claude_desktop_config.json"},
			Containers: []string{"mcpServers"}, Untyped: auto, StdioOnly: true, NoBOM: true, StrictJSON: true,
			NeverReads: []string{"@/Claude/mcp.json", "@/Claude/config.json"}, Start: Start{Folder: AnyFolder, Desktop: true},
			Dialect: &Dialect{Types: Spellings{stdio: ""}, Global: true},
		}, {
			Name: "mcpb", Required: []string{"name", "version", "description"}, Untyped: auto, StdioOnly: true,
			Variables: Braced | BundleRoot | Separator | UserConfig, Ignores: DisabledKey | EnabledKey, Packaged: true,
		}},
		SignIn: SignIn{Registers: dynamicAtLeast, Sends: claudeHostedSends, Evidence: nothingFound},
		Limits: []Limit{
			revisionUnknown(),
			claudeNameCharacters(),
			claudeNameLength(),
			claudeArgumentName(),
			claudeRootCombinator(),
			claudeOutputDialect(),
		},
	}
}
