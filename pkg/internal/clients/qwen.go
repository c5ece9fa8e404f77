package clients

// qwen descends from Gemini CLI, and keeps its format in other files.
func qwen() Client {
	c := gemini().Configs[0]
	files := []string{".qwen/settings.json"}
	c.Name, c.Files, c.HomeFiles, c.ProjectFiles = "qwen", files, files, files
	c.NeverReads, c.Loader, c.NoBOM, c.NoTrailingComma = nil, nil, false, false
	return Client{Name: "qwen", Title: "Qwen Code", Configs: []Config{c}}
}
