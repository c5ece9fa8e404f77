package clients

func zed() Client {
	return Client{
		Name: "zed", Title: "Zed",
		Configs: []Config{{
			Name: "zed", Files: []string{".zed/settings.json", "zed/settings.json"}, HomeFiles: []string{".config/zed/settings.json"},
			Containers: []string{"context_servers"}, Untyped: http, Obeys: EnabledKey, Ignores: DisabledKey, ProjectFiles: []string{".zed/settings.json"},
			Dialect: &Dialect{Types: Spellings{stdio: "", http: ""}},
		}},
	}
}
