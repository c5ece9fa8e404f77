package clients

import (
	"path/filepath"
	"slices"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

const Gemini record.ClientName = "gemini"

var geminiCLI = Evidence{"google-gemini/gemini-cli 0.56, packages/core/src/tools", "2026-08", sourceCode}

func gemini() Client {
	recipe := geminiRecipe()
	ran := recipe.evidence()
	types := Spellings{stdio: "", http: "", sse: "sse", auto: ""}
	return Client{
		Name: Gemini, Title: "Gemini CLI", Kind: Application, Embeds: TypeScript, LegacyOnly: true,
		Run: recipe,
		Configs: []Config{{
			Name: "gemini", Files: []string{".gemini/settings.json"}, HomeFiles: []string{".gemini/settings.json"},
			ProjectFiles: []string{".gemini/settings.json"}, NeverReads: []string{".gemini/mcp.json", ".gemini/.mcp.json", ".gemini/config.json"},
			NoTrailingComma: true, NoBOM: true, Start: Start{Folder: WorkingFolder, PassesEnvironment: true},
			Loader:     &Loader{FileStopsAll: true, Prefers: "url", Members: map[string]Type{"env": TextMap, "headers": TextMap}},
			Containers: []string{"mcpServers"}, URLKeys: []string{"httpUrl", "url"}, Untyped: auto, Variables: Braced | Bare, Ignores: DisabledKey | EnabledKey,
			Dialect: &Dialect{Types: types, HTTPKey: "httpUrl", HasCwd: true, Variable: "${NAME}", HasDefaults: true},
		}, {
			Name: "gemini-agent", Files: []string{".gemini/agents/*.md"}, HomeFiles: []string{".gemini/agents/*.md"},
			Containers: []string{"mcp_servers", "mcpServers"}, URLKeys: []string{"http_url", "httpUrl", "url"}, Untyped: auto,
			Variables: Braced | Bare, Ignores: DisabledKey | EnabledKey,
		}, {
			Name: "gemini-extension", Manifests: []string{"gemini-extension.json", "qwen-extension.json"}, Required: []string{"name", "version"},
			HomePackages: ".gemini/extensions", Containers: []string{"mcpServers"}, URLKeys: []string{"httpUrl", "url"}, Untyped: auto,
			Variables: Braced | Bare | ExtensionPaths | Separator, Ignores: DisabledKey | EnabledKey,
			Dialect: &Dialect{Types: types, HTTPKey: "httpUrl", HasCwd: true, Variable: "${NAME}", HasDefaults: true, Plugin: true, Root: "${extensionPath}"},
		}},
		SignIn: SignIn{Registers: dynamic, TakesID: true, Sends: geminiSends, Evidence: geminiCLI},
		Reacts: geminiReacts,
		Limits: []Limit{
			{"gemini.revision", legacyOnly, blocked, ran, modernOnly()},
			{"gemini.pages", "It reads only the first page of tools.", blocked, ran, pagesOver(1)},
			{"gemini.get", "It drops a server whose GET gets an error other than 404 or 405.", blocked, ran, serverThat("GET gets an error", func(s *Server) bool {
				return s.Stream != nil && s.Stream.Get != nil && s.Stream.Get.Status >= 400 && !slices.Contains([]int{401, 404, 405, 429}, s.Stream.Get.Status)
			}).mend("answer it with 405")},
			{"gemini.stray_output", "It drops a stdio server that writes anything but a valid message after the handshake.", blocked, ran,
				serverThat("stray output", strayOutput).mend("log to standard error, and answer no notification")},
			{"gemini.same_name", oneName, blocked, ran, sameNames()},
			{"gemini.name_characters", "Other characters than letters, digits, _, dots, colons and - become _ in a tool's name.", degraded, ran, withTrait("name", "with other characters", record.TraitNameSlash, record.TraitNameOther)},
			{"gemini.name_length", "mcp_SERVER_TOOL over 63 characters loses its middle.", degraded, ran, prefixedNames("cut short", 63, unbounded, around("mcp__"))},
			typescriptRootType(),
			typescriptBooleanSchema(),
			{"gemini.type_array", "A list of types is rewritten.", degraded, ran, typeArray()},
			{"gemini.result_size", "A result of over 40,000 characters is cut.", degraded, ran, resultsOver(40_000)},
			{"gemini.structured", "The model sees a result's content, and never its structuredContent.", blocked, ran,
				resultsThat("with only structuredContent", func(c *record.CallReport) bool { return c.Structured == record.StructuredAlone }).mend("repeat it as text")},
			{"gemini.bare_json", "It takes a text that is JSON for the structuredContent, and fails the call unless that is an object.", blocked, ran,
				resultsThat("whose text is JSON, but no object", func(c *record.CallReport) bool { return c.BareJSON }).mend("wrap it in an object")},
			{"gemini.passed_on", passedOnText, degraded, ran, passedOn(record.TraitInvalid)},
			geminiReference(),
			geminiTools(),
		},
	}
}

var geminiSends = []*Metadata{{
	Redirects: []string{"http://localhost:49152/oauth/callback"}, Evidence: Evidence{"@google/gemini-cli 0.72.0", "2026-12", sourceCode},
}}

func geminiRecipe() *Recipe {
	return &Recipe{
		Program: "gemini", Package: "@google/gemini-cli", Checked: "0.72.0", API: GenerateContent, Prefix: "mcp_SERVER_",
		Launch: func(s Setup) Launch {
			none := filepath.Join(s.Home, "none.json")
			return Launch{
				// Without --yolo it hides the tools that it would ask a person about.
				Args: []string{"-p", prompt, "-m", "gemini-2.5-pro", "--yolo"},
				Env: map[string]string{
					"GOOGLE_GEMINI_BASE_URL": s.ModelURL, "GEMINI_API_KEY": s.Key, "GEMINI_CLI_HOME": s.Home,
					"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_CLI_NO_RELAUNCH": "true", "GEMINI_FORCE_FILE_STORAGE": "true", "NO_BROWSER": "true",
					"GEMINI_CLI_SYSTEM_SETTINGS_PATH": none, "GEMINI_CLI_SYSTEM_DEFAULTS_PATH": none,
				},
				Files: map[string]Object{".gemini/settings.json": {
					"security":   Object{"auth": Object{"selectedType": "gemini-api-key"}},
					"privacy":    Object{"usageStatisticsEnabled": false},
					"general":    Object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
					"tools":      Object{"useRipgrep": false, "core": []string{"glob", "mcp_*"}}, // "exclude" would also hide a server's tool of the same name
					"mcpServers": s.each(typedEntry),
				}},
			}
		},
	}
}

// geminiReacts needs the resources and prompts as well as the tools, and reads no second page.
func geminiReacts(f Fault) record.Fit {
	switch {
	case (f.Method == "resources/list" || f.Method == "prompts/list") && f.Code != spec.CodeUnknownMethod && f.Failure != record.FailureTimeout &&
		!f.breaks(spec.CapabilityResourcesDeclared, spec.CapabilityPromptsDeclared):
		return blocked
	case f.breaks(spec.ListCursorRepeats, spec.ToolSchemaValid, spec.ToolInputRef):
		return works
	}
	return ""
}

// strayOutput looks at the first process, which is the one that speaks Gemini CLI's revision. A banner does no harm.
func strayOutput(s *Server) bool {
	return len(s.probe.Processes) > 0 && s.probe.Legacy != nil && (s.probe.Processes[0].StrayedLate ||
		slices.ContainsFunc(s.probe.Legacy.Deviations, func(d record.Deviation) bool { return d.Requirement == spec.RPCNotificationUnanswered.Name }))
}
