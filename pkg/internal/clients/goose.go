package clients

func goose() Client {
	return Client{
		Name: "goose", Title: "Goose",
		Configs: []Config{{
			Name: "goose", Files: []string{".config/goose/config.yaml", "goose/config.yaml"}, HomeFiles: []string{".config/goose/config.yaml"},
			Containers: []string{"extensions"}, URLKeys: []string{"uri"}, Untyped: http, NeedsType: true, Variables: Braced | Bare, Obeys: EnabledKey,
			Dialect: &Dialect{
				Extension: ".yaml", Named: true, Global: true, Types: Spellings{stdio: "stdio", http: "streamable_http"},
				URLKey: "uri", CommandKey: "cmd", EnvKey: "envs", PassKey: "env_keys", PassesHeaders: true, Variable: "${NAME}", AlwaysSwitched: true,
			},
		}},
	}
}
