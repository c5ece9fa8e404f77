package clients

func opencode() Client {
	return Client{
		Name: "opencode", Title: "opencode",
		Configs: []Config{{
			Name:       "opencode",
			Files:      []string{".opencode/opencode.json", ".opencode/opencode.jsonc", "opencode.json", "opencode.jsonc", "kilo.json", "kilo.jsonc"},
			HomeFiles:  []string{".config/opencode/opencode.json", ".config/opencode/opencode.jsonc"},
			Containers: []string{"mcp>servers", "mcp"}, Types: []string{"local", "remote"}, Untyped: auto, NeedsType: true, Variables: OpenCode,
			Obeys: EnabledKey, Ignores: DisabledKey,
			Dialect: &Dialect{
				ServersKey: "mcp", Types: Spellings{stdio: "local", http: "remote", sse: "remote", auto: "remote"},
				CommandList: true, EnvKey: "environment", Variable: "{env:NAME}", Own: []string{"file"},
			},
		}},
		SignIn: SignIn{Registers: dynamic, TakesID: true, Sends: opencodeSends, Evidence: opencodeSends[0].Evidence},
	}
}

var opencodeSends = []*Metadata{{
	Redirects: []string{"http://127.0.0.1:19876/mcp/oauth/callback"}, AsksOffline: true, Evidence: Evidence{"opencode 1.19.5", "2026-12", run},
}}
