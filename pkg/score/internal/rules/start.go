package rules

import (
	"path"
	"slices"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/launch"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

const debuggingGuide = "https://modelcontextprotocol.io/docs/tools/debugging"

// startRules say why a client does not find a config, or cannot start a command that works in a shell.
func startRules() []Rule {
	return []Rule{
		{
			ID: "mcp.config.never_read", Severity: warn, Clients: stopsOwn,
			Summary:  "The client does not read servers from this file",
			Why:      "They never show up, and the client reports no error.",
			Fix:      "Move them to a file that it reads. plan export --into FILE writes them in that file's form.",
			Example:  "Servers in .claude/settings.json, where Claude Code reads .mcp.json.",
			Citation: debuggingGuide,
			source:   func(s *record.Source) []hit { return gradedHits(s.Problems, record.ProblemNeverRead, info, stopsOwn) },
		},
		{
			ID: "mcp.server.overridden", Severity: warn, Clients: stopsOwn,
			Summary:  "Another entry of the same name wins",
			Why:      "The client starts only that one, so changes to this entry seem to do nothing.",
			Fix:      "Rename or remove one of the two.",
			Example:  "docs in both ~/.claude.json and .mcp.json, with different commands.",
			Citation: debuggingGuide,
			server:   entryProblems(record.ProblemOverridden),
		},
		{
			ID: "mcp.server.path_missing", Severity: warn, Clients: stopsOwn,
			Summary:  "The program or its script is not there",
			Why:      "The server exits at once, or never starts.",
			Fix:      "Install or build it, or correct the path.",
			Example:  `"command": "node", "args": ["~/notes/server.js"]`,
			Citation: debuggingGuide,
			server:   missingPaths,
		},
		{
			ID: "mcp.server.relative_path", Severity: warn, Clients: stopsOwn,
			Summary:  "A relative path is given to a client that starts servers elsewhere",
			Why:      "The path works in your terminal, and leads nowhere from the client's own folder.",
			Fix:      "Write the absolute path.",
			Example:  `"args": ["dist/index.js"] in claude_desktop_config.json.`,
			Citation: debuggingGuide,
			server: func(s *record.Server) []hit {
				return gradedHits(s.Plan.Problems, record.ProblemPathRelative, info, harmless)
			},
		},
		{
			ID: "mcp.server.shell_path", Severity: warn, Clients: Effect{ownClient: unknown, otherClients: works},
			Summary:  "Only a shell's PATH leads to the program",
			Why:      "A desktop application reads no shell profile, so it misses what nvm, pyenv, uv and their like add there.",
			Fix:      "Write the absolute path in command. For npx, also set PATH in env, with that folder first, so that it finds node.",
			Example:  `"command": "node" in claude_desktop_config.json, where nvm provides Node.`,
			Citation: debuggingGuide,
			server:   entryProblems(record.ProblemShellPath),
		},
		{
			ID: "mcp.server.windows_start", Severity: warn, Clients: stopsOwn,
			Summary:  "The command does not start on Windows",
			Why:      "Windows runs no shell script, and npx is a batch file there.",
			Fix:      `For Windows, write "command": "cmd" with "/c" and the command first in args, or start the script with its interpreter.`,
			Example:  `"command": "npx" with the argument C:\data, for Claude Code.`,
			Citation: "https://code.claude.com/docs/en/mcp",
			server:   windowsStart,
		},
	}
}

// gradedHits gives a lesser severity and effect to the problems that are not certain.
func gradedHits(problems []record.Problem, kind record.ProblemKind, severity record.Severity, effect Effect) (hits []hit) {
	for _, p := range problems {
		for _, h := range problemHits([]record.Problem{p}, kind) {
			if !p.Certain {
				h.severity, h.clients = severity, effect
				if severity == info {
					h.why = "The config may be meant for another machine. On this one, the server would not start."
				}
			}
			hits = append(hits, h)
		}
	}
	return hits
}

// missingPaths gives way to a start, which shows whether the path matters and has its own finding for a missing program.
func missingPaths(s *record.Server) []hit {
	started := s.Probe != nil && s.Probe.Refusal == nil
	return slices.DeleteFunc(gradedHits(s.Plan.Problems, record.ProblemPathMissing, info, harmless), func(h hit) bool {
		return started && (s.Probe.Connected() || h.subject == "command")
	})
}

func passesEnvironment(source *record.Location) bool {
	if source == nil {
		return false
	}
	config := clients.ConfigNamed(source.Client)
	return config != nil && config.Start.PassesEnvironment
}

var windowsPath = text.Pattern(`(?:^|[= ])[A-Za-z]:[\\/]|/AppData/Roaming/`)

func windowsStart(s *record.Server) []hit {
	p := &s.Plan
	if s.Source == nil || p.Transport != record.TransportStdio || !p.Active() {
		return nil
	}
	config := clients.ConfigNamed(s.Source.Client)
	h := hit{subject: "command", evidence: record.Evidence{Member: "command"}}
	switch {
	case config == nil || config.Name == "devcontainer" || config.Name == "copilot-agent": // these run on Linux
		return nil
	case path.Ext(p.Command) == ".sh":
		h.message = "on Windows, a shell script cannot be the command"
	case config.Start.NeedsCmd && text.OneOf(p.Command, "npx npm pnpm pnpx yarn"):
		h.message = "on Windows, " + config.Client.Title + " starts " + launch.Program(p.Command) + " only through cmd /c"
	default:
		return nil
	}
	switch {
	case slices.ContainsFunc(append([]string{s.Source.Path, p.Command}, p.Args...), windowsPath().MatchString):
	case s.Source.Personal:
		return nil
	default:
		h.severity, h.clients = info, harmless
		h.why = "Nothing shows that the entry is meant for Windows, but anyone who uses it there cannot start the server."
	}
	return []hit{h}
}
