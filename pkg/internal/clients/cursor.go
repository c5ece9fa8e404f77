package clients

import "mcplumb/pkg/record"

const Cursor record.ClientName = "cursor"

func cursor() Client {
	return Client{
		Name: Cursor, Title: "Cursor", Kind: Application, Widgets: showsWidgets, Embeds: TypeScript,
		Configs: []Config{{
			Name: "cursor", Files: []string{".cursor/mcp.json"}, HomeFiles: []string{".cursor/mcp.json"},
			Containers: []string{"mcpServers"}, Untyped: auto, Variables: EnvPrefixed | EditorPaths,
			ProjectFiles: []string{".cursor/mcp.json"}, NeverReads: []string{".cursor/settings.json", ".cursor/mcp_config.json", ".cursor/.mcp.json"},
			Start:   Start{Folder: AnyFolder, Desktop: true, ExpandsTilde: true},
			Dialect: &Dialect{Types: optionallyTyped(), Variable: "${env:NAME}", Root: "${workspaceFolder}", Own: editorValues()},
		}, {
			Name: "cursor-plugin", Manifests: []string{".cursor-plugin/plugin.json"}, Required: []string{"name"}, DefaultServers: []string{"mcp.json", ".mcp.json"},
			Containers: []string{"mcpServers"}, DirectMap: true, Untyped: auto, FallbackUnknown: true, Variables: CommonVariables | CursorRoot,
			Dialect: &Dialect{Types: optionallyTyped(), Variable: "${NAME}", Plugin: true, Root: "${CURSOR_PLUGIN_ROOT}"},
		}},
		SignIn: SignIn{Registers: dynamicAtLeast, Sends: cursorSends, Evidence: nothingFound},
		Limits: []Limit{
			revisionUnknown(),
			{"cursor.name_length", "The server's name and the tool's have at most 60 characters together.", blocked,
				Evidence{"ComposioHQ/composio#2788, awslabs/mcp#1283", "2026-02", reported}, prefixedNames("too long", 60, unbounded, around(""))},
			{"cursor.name_length_exact", "In one report, exactly 60 characters were refused too.", degraded,
				Evidence{"ComposioHQ/composio#2788, awslabs/mcp#1283", "2026-02", weak}, prefixedNames("at the limit", 59, 60, around(""))},
			{"cursor.tools", "It once sent only 40 tools, and later warned past 80. Today's figure is not known.", degraded, Evidence{"Snowflake-Labs/mcp#77", "2025-09", weak}, toolsOver(80)},
		},
	}
}

var cursorSends = []*Metadata{{
	Redirects: []string{"cursor://anysphere.cursor-mcp/oauth/callback"}, Evidence: Evidence{"the set-up guides and allow-lists of several servers", "2026-12", reported},
}}
