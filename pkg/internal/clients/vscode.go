package clients

import "mcplumb/pkg/record"

const VSCode record.ClientName = "vscode"

var (
	vscodeServer   = Evidence{"microsoft/vscode, src/vs/workbench/contrib/mcp/common/mcpServer.ts at 0052d68", "2026-08", sourceCode}
	copilotSchemas = Evidence{"microsoft/vscode-copilot-chat, src/extension/tools/common/toolSchemaNormalizer.ts", "2026-03", sourceCode}
)

func vscode() Client {
	vscodePrefix := func(s *Server) int { return min(18, around("mcp__")(s)) }
	return Client{
		Name: VSCode, Title: "VS Code", Kind: Application, Widgets: showsWidgets, LegacyOnly: true,
		Configs: []Config{{
			Name: "vscode", Files: []string{".vscode/mcp.json", ".vscode/settings.json", "User/mcp.json", "User/settings.json", "*.code-workspace"},
			HomeFiles:  []string{"@/Code*/User/mcp.json", "@/Code*/User/settings.json", "@/Code*/User/profiles/*/mcp.json"},
			Containers: []string{"servers", "mcp>servers", "mcp.servers", "settings>mcp>servers", "settings>mcp.servers"},
			Types:      []string{"stdio", "http", "sse"}, Untyped: auto, FallsBack: true, Variables: EnvPrefixed | Inputs | EditorPaths,
			Ignores: DisabledKey | EnabledKey, ProjectFiles: []string{".vscode/mcp.json", ".vscode/settings.json"}, KeepsBoth: true,
			NeverReads: []string{"~/.vscode/mcp.json"}, Start: Start{ExpandsTilde: true},
			Dialect: &Dialect{Types: typed(), HasCwd: true, Variable: "${env:NAME}", Root: "${workspaceFolder}", Own: append(editorValues(), "input")},
		}, {
			Name: "devcontainer", Files: []string{".devcontainer/**/devcontainer.json", ".devcontainer.json"},
			Containers: []string{"customizations>vscode>mcp>servers", "customizations>vscode>settings>mcp>servers", "customizations>vscode>settings>mcp.servers"},
			Types:      []string{"stdio", "http", "sse"}, Untyped: auto, FallsBack: true, Variables: EnvPrefixed | Inputs | EditorPaths | DevContainer,
			Ignores: DisabledKey | EnabledKey,
			Dialect: &Dialect{Types: typed(), HasCwd: true, Variable: "${env:NAME}"},
		}},
		SignIn: SignIn{Registers: dynamic, TakesID: true, Sends: vscodeSends, Evidence: zuplo},
		Limits: []Limit{
			{"vscode.revision", "It opens every connection with initialize.", blocked,
				Evidence{"microsoft/vscode, mcpServerRequestHandler.ts at 0f02991", "2026-12", sourceCode}, modernOnly()},
			{"vscode.name_characters", rewrittenText, degraded, vscodeServer, plainNames()},
			{"vscode.name_length", "A prefix of up to 18 characters and the tool's name are cut at 64, so names can collide.", degraded, vscodeServer, prefixedNames("cut short", 64, unbounded, vscodePrefix)},
			{"vscode.draft7", "An inputSchema must be valid as draft 7, whatever it declares.", blocked, vscodeServer, schemas("invalid as draft 7", record.TraitInvalidDraft7).mend("use only what draft 7 allows")},
			{"vscode.array_items", "Every array has items; prefixItems alone will not do.", blocked, copilotSchemas, noItems()},
			{"vscode.root_combinator", "oneOf, anyOf, allOf, not and if are deleted from the root.", degraded, copilotSchemas, rootCombinator(record.TraitRootNotOrEnum, record.TraitRootConditional)},
			{"vscode.tuple_items", "A list of items becomes an anyOf for some models.", degraded, copilotSchemas, schemas("with a tuple", record.TraitTupleItems)},
			{"vscode.tools", "A request takes at most 128 tools.", degraded, Evidence{"microsoft/vscode-copilot-chat, configurationService.ts", "2026-03", sourceCode}, toolsOver(128)},
		},
	}
}

var vscodeSends = []*Metadata{{
	Redirects: []string{"http://127.0.0.1:33418/", "http://127.0.0.1/", "https://vscode.dev/redirect", "https://insiders.vscode.dev/redirect"}, Native: true,
	Evidence: Evidence{"microsoft/vscode, src/vs/base/common/oauth.ts at 05f882b", "2026-12", sourceCode},
}}
