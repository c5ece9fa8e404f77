package rules

import (
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

const (
	argumentsInCommand ID = "mcp.server.arguments_in_command"
	personalPathID     ID = "mcp.server.personal_path"
)

// launchRules judge how a command line starts its server.
func launchRules() []Rule {
	return []Rule{
		{
			ID: "mcp.security.unpinned_package", Severity: info, Clients: harmless,
			Summary:  "The package or image has no fixed version",
			Why:      "Whatever is published next runs on the next start, with no review and no change to the plan's digest.",
			Fix:      "Name an exact version, as in package@1.2.3 or package==1.2.3, or an image's digest.",
			Example:  "npx -y example-server@latest",
			Citation: securityAdvice,
			server:   entryProblems(record.ProblemUnpinned),
		},
		{
			ID: "mcp.security.broad_access", Severity: warn, Clients: harmless,
			Summary:  "The server is given a whole home folder, or the whole host",
			Why:      "A model that is misled, or a flaw in the server, then reaches keys, browser profiles and every project.",
			Fix:      "Give it only the folders that it needs, and run a container without --privileged or the engine's socket.",
			Example:  "npx example-files@1.2.3 /home/me",
			Citation: securityAdvice,
			server:   entryProblems(record.ProblemBroadAccess),
		},
		{
			ID: "mcp.server.needs_terminal", Severity: warn, Clients: stopsOwn,
			Summary:  "The command asks for a terminal",
			Why:      "A client connects pipes. Docker then exits at once, and a terminal that is allocated echoes and rewrites the messages.",
			Fix:      "Remove -t, and keep -i.",
			Example:  "docker run -it --rm example/notes:1.2",
			Citation: transportsSpec + "#stdio",
			server:   entryProblems(record.ProblemNeedsTerminal),
		},
		{
			ID: personalPathID, Severity: warn, Clients: harmless,
			Summary:  "A project's config names one person's home folder",
			Why:      "The path exists on one machine, so the server starts for nobody else.",
			Fix:      "Use a path inside the project, a command on PATH, or a variable. Or move the entry to that person's own config.",
			Example:  `"command": "/Users/kim/work/notes/server"`,
			Citation: transportsSpec + "#stdio",
			server:   unlessExample(record.ProblemPersonalPath),
		},
		{
			ID: argumentsInCommand, Severity: warn, Clients: stopsOwn,
			Summary:  "The command holds its arguments",
			Why:      "Most clients start no shell, so they look for a program with this whole name and find none.",
			Fix:      "Keep only the program in command, and put each argument in args.",
			Example:  `"command": "python3 server.py --stdio"`,
			Citation: transportsSpec + "#stdio",
			server:   entryProblems(record.ProblemArgumentsInCommand),
		},
	}
}

var exampleFolder = text.Pattern(`(?i)^(?:[^/].*/)?(?:examples?|samples?|templates?|docs?)/`)

// unlessExample only advises about a config that is meant to be copied and filled in.
func unlessExample(kind record.ProblemKind) func(*record.Server) []hit {
	return func(s *record.Server) []hit {
		hits := entryProblems(kind)(s)
		for i := range hits {
			if s.Source != nil && exampleFolder().MatchString(s.Source.Path) {
				hits[i].severity = info
				hits[i].why = "This looks like an example, and whoever copies it meets the fault."
			}
		}
		return hits
	}
}
