// Package scaffold writes the files that init starts a project with.
package scaffold

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/internal/safefile"
	"mcplumb/pkg/internal/text"
)

//go:embed templates
var templates embed.FS

// Project is where the files go.
type Project struct {
	Folder string
	// Force replaces files that exist.
	Force   bool
	Streams cli.Streams
}

type file struct {
	path, content string
	mode          fs.FileMode
}

// fill reads a template, and replaces each of the marks with the text that follows it.
// text/template would keep the linker from dropping unused methods, and slow every start.
func fill(name string, marks ...string) string {
	content, err := templates.ReadFile("templates/" + name)
	if err != nil {
		panic(err) // the names are constants
	}
	return strings.NewReplacer(marks...).Replace(string(content))
}

// Plugin starts a Codex plugin that is named after its folder.
func (p Project) Plugin(template string) error {
	folder, err := filepath.Abs(p.Folder)
	if err != nil {
		return err
	}
	name := regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(filepath.Base(folder)), "-")
	name = cmp.Or(strings.Trim(name[:min(len(name), 40)], "-"), "plugin")
	servers := ",\n  \"mcpServers\": \"./.mcp.json\""
	var files []file
	switch template {
	case "skill-only":
		servers = ""
	case "mcp-http":
		files = []file{{path: ".mcp.json", content: fill("http.json", "@NAME@", name)}}
	case "mcp-stdio", "full-runtime":
		var capabilities, methods string
		if template == "full-runtime" {
			capabilities, methods = ", resources: {}, prompts: {}", fill("methods.mjs.tmpl")
		}
		files = []file{
			{path: "server.mjs", content: fill("server.mjs.tmpl", "@NAME@", name, "@CAPABILITIES@", capabilities, "@METHODS@", methods)},
			{path: ".mcp.json", content: fill("stdio.json", "@NAME@", name)},
		}
	default:
		return errors.New("--template is skill-only, mcp-stdio, mcp-http or full-runtime")
	}
	return p.write(append(files,
		file{path: ".codex-plugin/plugin.json", content: fill("plugin.json.tmpl", "@NAME@", name, "@SERVERS@", servers)},
		file{path: "skills/hello/SKILL.md", content: fill("skill.md")})...)
}

// Workflow writes a GitHub workflow that uses the named Action.
func (p Project) Workflow(action string) error {
	if !regexp.MustCompile(`^[A-Za-z0-9._/@-]*$`).MatchString(action) {
		return errors.New("--action takes a name such as OWNER/REPOSITORY/scripts/action@COMMIT")
	}
	content := fill("workflow.yml.tmpl", "@ACTION@", cmp.Or(action, "OWNER/mcplumb/scripts/action@COMMIT"))
	err := p.write(file{path: ".github/workflows/mcplumb.yml", content: content})
	if err == nil && action == "" {
		cli.Say(p.Streams.Err, "plan", errors.New("in the workflow, replace OWNER and COMMIT with the repository that holds mcplumb and the commit that you trust"))
	}
	return err
}

// write checks every file before the first, so that a refusal leaves nothing half made.
func (p Project) write(files ...file) error {
	target := func(f file) safefile.File {
		return safefile.File{Path: filepath.Join(p.Folder, f.path), Mode: f.mode, MakeFolder: true, MustBeNew: !p.Force}
	}
	for _, f := range files {
		if err := target(f).Check(); errors.Is(err, os.ErrExist) {
			return fmt.Errorf("%s exists; --force replaces it", target(f).Path)
		} else if err != nil {
			return err
		}
	}
	for _, f := range files {
		if err := target(f).WriteBytes([]byte(f.content)); err != nil {
			return err
		}
		fmt.Fprintln(p.Streams.Out, "wrote", text.Plain(target(f).Path))
	}
	return nil
}
