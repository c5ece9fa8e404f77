package clients

import (
	"path/filepath"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

const CopilotCLI record.ClientName = "copilot-cli"

func copilotCLI() Client {
	recipe := copilotRecipe()
	ran := recipe.evidence()
	return Client{
		Name: CopilotCLI, Title: "Copilot CLI", Kind: Application,
		Run: recipe,
		Configs: []Config{{
			Name: "copilot-cli", Files: []string{".github/mcp.json"}, HomeFiles: []string{".copilot/mcp-config.json"},
			ProjectFiles: []string{".mcp.json", ".github/mcp.json"},
			NeverReads:   []string{".copilot/mcp-config.json", ".copilot/mcp.json"},
			Containers:   []string{"mcpServers"}, DirectMap: true, Types: []string{"stdio", "local", "http", "streamable-http", "sse"}, Untyped: auto,
			Variables: Braced | Bare, Obeys: DisabledKey, Ignores: EnabledKey, StrictJSON: true, NoBOM: true,
			Start: Start{Folder: WorkingFolder, PassesEnvironment: true},
			Loader: &Loader{
				RefusesNull: true, Prefers: "command", LenientHome: true, OneProjectFile: true, BareProject: true, TildeInCwd: true,
				Members: map[string]Type{"args": Texts, "env": TextMap, "cwd": Text, "headers": TextMap, "timeout": Number, "tools": Texts},
			},
			Dialect: &Dialect{Types: typed(), HasCwd: true, Variable: "${NAME}", HasDefaults: true},
		}, {
			Name: "copilot-plugin", Manifests: []string{".github/plugin/plugin.json", ".plugin/plugin.json"}, Required: []string{"name"},
			DefaultServers: []string{".mcp.json", ".github/mcp.json"},
			Containers:     []string{"mcpServers"}, DirectMap: true, Untyped: auto, FallbackUnknown: true, Variables: CommonVariables,
		}, {
			Name: "copilot-agent", Files: []string{".github/agents/**/*.md", "*.agent.md"}, HomeFiles: []string{".copilot/agents/*.md"},
			Containers: []string{"mcp-servers"}, Untyped: auto, FallbackUnknown: true, Variables: Braced | Bare | Mustache | EnvPrefixed | Inputs | CopilotName,
		}},
		Reacts: copilotReacts,
		Limits: []Limit{
			{"copilot.empty_cursor", emptyCursorText, blocked, ran, emptyCursor()},
			{"copilot.same_name", oneName, blocked, ran, sameNames()},
			{"copilot.name_characters", rewrittenText, degraded, ran, plainNames()},
			{"copilot.name_length", "SERVER-TOOL over 64 characters is cut.", degraded, ran, prefixedNames("cut short", 64, unbounded, around("-"))},
			{"copilot.keywords", "Formats, patterns, bounds and conditions are moved into the description.", degraded, ran,
				withKeywordsBeyond("with rewritten constraints", "enum", "const", "default", "items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "nullable",
					"$ref", "$defs", "definitions", "title", "examples", "example", "deprecated", "readOnly", "writeOnly", "$schema", "$id", "$comment", "other")},
			{"copilot.rewritten", "A combinator at the root is rewritten, and so is a schema that is true or false.", degraded, ran,
				schemas("rewritten", record.TraitRootCombinator, record.TraitRootNotOrEnum, record.TraitBooleanProperty, record.TraitNestedBoolean)},
			{"copilot.result_size", "A result of over 20,000 characters or so goes to a file.", degraded, ran, resultsOver(20_480)},
			{"copilot.passed_on", passedOnText, degraded, ran, passedOn(record.TraitInvalid, record.TraitRootNotObject, record.TraitDanglingRef)},
		},
	}
}

func copilotRecipe() *Recipe {
	entry := func(e Entry) Object {
		spelt := typedEntry(e)
		spelt["tools"] = []string{"*"}
		return spelt
	}
	return &Recipe{
		Program: "copilot", Package: "@github/copilot", Checked: "1.0.102", API: ChatCompletions, Prefix: "SERVER-",
		Launch: func(s Setup) Launch {
			args := []string{"-p", prompt, "--disable-builtin-mcps", "--no-custom-instructions", "--no-auto-update", "--deny-tool=shell", "--deny-tool=write"}
			for _, e := range s.Servers {
				args = append(args, "--allow-tool="+e.Name)
			}
			return Launch{
				Args: args,
				Env: map[string]string{
					"COPILOT_OFFLINE": "true", "COPILOT_PROVIDER_BASE_URL": s.ModelURL, "COPILOT_PROVIDER_API_KEY": s.Key,
					"COPILOT_MODEL": "stand-in", "COPILOT_HOME": filepath.Join(s.Home, ".copilot"),
					"COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "10000000", // or many tools leave no room for the turn
				},
				Files: map[string]Object{".copilot/mcp-config.json": {"mcpServers": s.each(entry)}},
			}
		},
	}
}

// copilotReacts also mends a response, or a tool, that is malformed.
func copilotReacts(f Fault) record.Fit {
	if f.breaks(spec.RPCVersionMember, spec.RPCResultXorError) || f.toolMember() != "" && !f.breaks(spec.TaskCapabilityDeclared) {
		return works
	}
	return rustReacts(f)
}
