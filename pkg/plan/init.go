package plan

import (
	"cmp"
	"context"
	"errors"

	"mcplumb/pkg/internal/cli"
	"mcplumb/pkg/plan/internal/scaffold"
)

type initOptions struct {
	Template string `long:"template" value-name:"NAME" description:"With plugin: skill-only (the default), mcp-stdio, mcp-http, or full-runtime, whose server has a tool, a resource and a prompt"`
	Action   string `long:"action" value-name:"NAME" description:"With ci: the Action to use, as OWNER/REPOSITORY/scripts/action@COMMIT"`
	Remove   bool   `long:"remove" description:"With hooks: take them out again"`
	Force    bool   `long:"force" description:"Replace files that exist; an existing hook is kept, and runs first"`
}

func initCommand() cli.Program {
	var opts initOptions
	return cli.Program{
		Name:    "plan init",
		Summary: "start a plugin, a workflow or git hooks",
		Usage:   "plugin|ci|hooks [OPTIONS] [DIR]",
		Description: "plugin starts a Codex plugin in DIR. ci writes a GitHub workflow that checks the\n" +
			"repository's configs and plugins. hooks writes git hooks that check what is about\n" +
			"to be committed or pushed.",
		Example: "plan init plugin --template mcp-stdio notes && plan notes | score --plan-only | render",
		Options: &opts,
		Run:     opts.run,
	}
}

func (o *initOptions) run(ctx context.Context, args []string, streams cli.Streams) error {
	if len(args) > 2 {
		return errors.New("init takes one folder")
	}
	args = append(args, "", "")
	kind, project := args[0], scaffold.Project{Folder: cmp.Or(args[1], "."), Force: o.Force, Streams: streams}
	switch {
	case o.Template != "" && kind != "plugin" || o.Action != "" && kind != "ci" || o.Remove && kind != "hooks":
		return errors.New("--template goes with init plugin, --action with init ci, and --remove with init hooks")
	case kind == "plugin" && args[1] == "":
		return errors.New("init plugin needs a folder")
	case kind == "plugin":
		return project.Plugin(cmp.Or(o.Template, "skill-only"))
	case kind == "ci":
		return project.Workflow(o.Action)
	case kind == "hooks" && o.Remove:
		return project.RemoveHooks(ctx)
	case kind == "hooks":
		return project.Hooks(ctx)
	}
	return errors.New("init makes a plugin, ci or hooks")
}
