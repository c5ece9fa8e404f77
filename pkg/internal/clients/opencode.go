package clients

import (
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

const Opencode record.ClientName = "opencode"

func opencode() Client {
	recipe := opencodeRecipe()
	ran := recipe.evidence()
	return Client{
		Name: Opencode, Title: "opencode", Kind: Application, Embeds: TypeScript, LegacyOnly: true,
		Run: recipe,
		Configs: []Config{{
			Name:  "opencode",
			Files: []string{".opencode/opencode.json", ".opencode/opencode.jsonc", "opencode.json", "opencode.jsonc", "kilo.json", "kilo.jsonc"},
			HomeFiles: []string{
				".opencode/opencode.jsonc", ".opencode/opencode.json", ".config/opencode/opencode.jsonc", ".config/opencode/opencode.json", ".config/opencode/config.json",
			},
			ProjectFiles: []string{".opencode/opencode.jsonc", ".opencode/opencode.json", "opencode.jsonc", "opencode.json"}, Reach: UpToRoot,
			NeverReads: []string{".opencode/mcp.json", "~/.config/opencode/mcp.json"},
			Containers: []string{"mcp>servers", "mcp"}, Types: []string{"local", "remote"}, Untyped: auto, NeedsType: true, Variables: OpenCode,
			// 1.19.5 obeys "disabled" too, and earlier versions do not.
			Obeys: EnabledKey, Start: Start{Folder: WorkingFolder, PassesEnvironment: true},
			Loader: &Loader{
				FileStopsAll: true, EntryStopsAll: true, SparedBy: "enabled", RefusesNull: true,
				Members: map[string]Type{"command": Texts, "environment": TextMap, "cwd": Text, "headers": TextMap, "timeout": Number, "oauth": Settings},
			},
			Dialect: &Dialect{
				ServersKey: "mcp", Types: Spellings{stdio: "local", http: "remote", sse: "remote", auto: "remote"},
				CommandList: true, HasCwd: true, EnvKey: "environment", Variable: "{env:NAME}", Own: []string{"file"},
			},
		}},
		SignIn: SignIn{Registers: dynamic, TakesID: true, Sends: opencodeSends, Evidence: opencodeSends[0].Evidence},
		Reacts: opencodeReacts,
		Limits: []Limit{
			{"opencode.revision", legacyOnly, blocked, ran, modernOnly()},
			{"opencode.start", "It waits 30 s for a server to start.", blocked, ran, startOver(30)},
			{"opencode.empty_cursor", emptyCursorText, blocked, ran, emptyCursor()},
			{"opencode.same_name", oneName, blocked, ran, sameNames(record.TraitNameClash)},
			{"opencode.name_characters", rewrittenText, degraded, ran, plainNames()},
			{"opencode.name_length", "It passes on a SERVER_TOOL of over 64 characters, which some models' APIs refuse.", degraded, ran,
				prefixedNames("over 64 characters", 64, unbounded, around("_")).within(BeyondRun)},
			{"opencode.root_type", "One inputSchema whose type is not object loses the whole list.", blocked, ran, inputNotObject()},
			{"opencode.boolean_schema", "One argument whose schema is true or false loses the whole list.", blocked, ran,
				schemas("with true or false as a property", record.TraitBooleanProperty).mend("write {} for true")},
			{"opencode.additional_properties", "additionalProperties at the root becomes false.", degraded, ran, schemas("closed to further arguments", record.TraitRootOpen)},
			{"opencode.result_size", "A result of over 50,000 characters or so is cut.", degraded, ran, resultsOver(51_200)},
			{"opencode.passed_on", passedOnText, degraded, ran, passedOn(record.TraitInvalid, record.TraitDanglingRef)},
		},
	}
}

var opencodeSends = []*Metadata{{
	Redirects: []string{"http://127.0.0.1:19876/mcp/oauth/callback"}, AsksOffline: true, Evidence: Evidence{"opencode 1.19.5", "2026-12", run},
}}

func opencodeRecipe() *Recipe {
	entry := func(e Entry) Object {
		if e.Transport == stdio {
			return Object{"type": "local", "command": append([]string{e.Command}, e.Args...), "environment": e.Env}
		}
		return Object{"type": "remote", "url": e.URL, "oauth": false}
	}
	return &Recipe{
		Program: "opencode", Package: "opencode-ai", Checked: "1.19.5", API: ChatCompletions, Prefix: "SERVER_",
		Launch: func(s Setup) Launch {
			env := map[string]string{"OPENCODE_PURE": "1"}
			for _, part := range []string{"MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "PROJECT_CONFIG", "CLAUDE_CODE", "EXTERNAL_SKILLS", "LSP_DOWNLOAD", "FFF"} {
				env["OPENCODE_DISABLE_"+part] = "1"
			}
			return Launch{
				Args: []string{"run", "--title", "trial", prompt},
				Env:  env,
				Files: map[string]Object{".config/opencode/opencode.json": {
					"model": "stand-in/stand-in", "share": "disabled", "snapshot": false,
					"provider": Object{"stand-in": Object{
						"npm": "@ai-sdk/openai-compatible", "options": Object{"baseURL": s.ModelURL, "apiKey": s.Key}, "models": Object{"stand-in": Object{}},
					}},
					"permission": Object{"bash": "deny", "edit": "deny", "webfetch": "deny"},
					"mcp":        s.each(entry),
				},
					// With these it takes its plugin library to be installed, and leaves npm alone.
					".config/opencode/package-lock.json":               {"packages": Object{"": Object{"dependencies": Object{"@opencode-ai/plugin": "*"}}}},
					".config/opencode/node_modules/.package-lock.json": {},
				},
			}
		},
	}
}

// opencodeReacts lists the tools again, without their outputSchemas, when its SDK's error points at one.
func opencodeReacts(f Fault) record.Fit {
	if f.within("outputSchema") && !f.breaks(spec.ToolOutputCompiles, spec.ToolOutputPattern) || f.breaks(spec.ToolSchemaValid, spec.ToolInputRef) {
		return works
	}
	return ""
}
