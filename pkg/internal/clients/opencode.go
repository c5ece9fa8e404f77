package clients

func opencode() Client {
	return Client{
		Name: "opencode", Title: "opencode",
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
	}
}

var opencodeSends = []*Metadata{{
	Redirects: []string{"http://127.0.0.1:19876/mcp/oauth/callback"}, AsksOffline: true, Evidence: Evidence{"opencode 1.19.5", "2026-12", run},
}}
