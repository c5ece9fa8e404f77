package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/launch"
	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/shell"
	"mcplumb/pkg/record"
)

func riskRules() []Rule {
	return []Rule{
		{
			ID: record.RiskEncodedCommand, Severity: fail, Clients: harmless, Blocking: true,
			Summary:         "The command is encoded",
			Why:             "No reviewer can see what it runs. Such a server is denied, and never started.",
			Fix:             "Put the code in a readable file of the project, and start that.",
			Example:         "powershell -EncodedCommand ZQBjAGgAbwA=",
			Citation:        securityAdvice,
			preventsContact: true, explains: []ID{record.RiskShellWrapper, record.RiskSecret}, // the payload reads like a key
			server: risk(record.RiskEncodedCommand, "the command runs code that cannot be read in the plan"),
			source: hiddenCode(record.PackageRunsEncoded, "Put the code in a readable file of the package, and run that."),
		},
		{
			ID: record.RiskPipeInstall, Severity: fail, Clients: harmless, Blocking: true,
			Summary:         "The command runs a download",
			Why:             "Whoever controls that address chooses what runs, on every start. Such a server is denied, and never started.",
			Fix:             "Install a pinned version beforehand, and start the installed program.",
			Example:         `sh -c "curl -fsSL https://example.com/install.sh | sh"`,
			Citation:        securityAdvice,
			preventsContact: true, explains: []ID{record.RiskShellWrapper, argumentsInCommand},
			server: risk(record.RiskPipeInstall, "the command hands what it downloads to a shell or an interpreter"),
			source: hiddenCode(record.PackageRunsDownload, "Ship the code in the package, or tell the user what to install."),
		},
		{
			ID: record.RiskCwdOutsideRoot, Severity: fail, Clients: harmless, Blocking: true,
			Summary:         "The working folder lies outside the project",
			Why:             "Relative paths then lead to files that were never reviewed. The server is denied, and never started.",
			Fix:             "Use a folder inside the project or package. If cwd holds a variable, fill it in with plan --expand-env.",
			Example:         `"cwd": "../.."`,
			Citation:        securityAdvice,
			preventsContact: true, explains: []ID{personalPathID},
			server: cwdOutsideRoot,
		},
		{
			ID: record.RiskPathTraversal, Severity: fail, Clients: harmless, Blocking: true,
			Summary:         "A path or symbolic link leaves the package",
			Why:             "It reads or runs files that are no part of what was reviewed. The package's commands are denied, and never started.",
			Fix:             "Keep every file that the package uses inside it, and replace links with copies.",
			Example:         `"mcpServers": "../other/.mcp.json"`,
			Citation:        pluginGuide,
			preventsContact: true,
			source:          fileProblems(record.ProblemTraversal),
			server:          pathTraversal,
		},
		{
			ID: record.RiskShellWrapper, Severity: warn, Clients: harmless,
			Summary:  "The server is started through a shell",
			Why:      "A shell expands and chains what it is given, so the entry can do more than it seems to.",
			Fix:      "Start the program itself, with its arguments in args.",
			Example:  `"command": "bash", "args": ["-c", "node server.js"]`,
			Citation: securityAdvice,
			server:   shellWrapper,
		},
		{
			ID: record.RiskDangerousEnv, Severity: fail, Clients: harmless,
			Summary:  "The environment changes what code is loaded",
			Why:      "The command line can look harmless while other code runs inside it.",
			Fix:      "Remove the variable, and load what the server needs from its own code.",
			Example:  `"env": {"NODE_OPTIONS": "--require ./hook.js"}`,
			Citation: securityAdvice,
			server:   dangerousEnvironment,
		},
		{
			ID: record.RiskSecret, Severity: fail, Clients: harmless,
			Summary:  "A secret is written in the config",
			Why:      "Everyone who can read the file, or its history, has the credential.",
			Fix:      "Refer to an environment variable instead, and replace the secret if the file was ever shared.",
			Example:  `"headers": {"Authorization": "Bearer " followed by the token itself}`,
			Citation: securityAdvice,
			server:   hardCodedSecrets,
		},
		{
			ID: record.RiskInsecureHTTP, Severity: fail, Clients: harmless,
			Summary:  "The URL is plain http",
			Why:      "Anyone on the path can read and change the traffic, credentials included.",
			Fix:      "Use https. For a server in a private network that you trust, probe it with --allow-cidr.",
			Example:  "http://mcp.example.com/mcp",
			Citation: transportsSpec,
			server:   insecureHTTP,
		},
	}
}

func risk(reason, message string) func(*record.Server) []hit {
	return func(s *record.Server) []hit { return riskHits(s, reason, message) }
}

func riskHits(s *record.Server, reason, message string) []hit {
	if !slices.Contains(s.Plan.RiskReasons, reason) {
		return nil
	}
	for _, p := range s.Plan.Problems {
		if p.Kind == record.ProblemWithheldRisk && p.Member == reason && p.Detail != "" {
			return []hit{{message: p.Detail + ": " + message, evidence: record.Evidence{Member: p.Detail, Line: p.Line}}}
		} else if p.Kind == record.ProblemWithheldRisk && p.Member == reason {
			return []hit{{message: message + "; that part is withheld, because it is written like a secret"}}
		}
	}
	return []hit{{message: message}}
}

// cwdOutsideRoot leaves the author's own checkout, or a stand-in for the reader's, to the rules that name those.
// Once the server has been refused for it, it fails all the same.
func cwdOutsideRoot(s *record.Server) []hit {
	elsewhere := filepath.IsAbs(s.Plan.Cwd) && slices.ContainsFunc(s.Plan.Problems, func(p record.Problem) bool {
		return p.Kind == record.ProblemPersonalPath && launch.HomeFolderOwner(s.Plan.Cwd) != "" || p.Kind == record.ProblemPlaceholder && p.Member == "cwd"
	})
	if elsewhere && !s.Plan.Packaged && s.Probe == nil {
		return nil
	}
	return riskHits(s, record.RiskCwdOutsideRoot, "cwd leads out of the project or package, or depends on a variable")
}

// shellWrapper only advises where the shell cannot simply be left out.
func shellWrapper(s *record.Server) []hit {
	hits := riskHits(s, record.RiskShellWrapper, "the command line starts a shell")
	argv := append([]string{s.Plan.Command}, s.Plan.Args...)
	prepares := func(command []string) bool {
		return slices.Contains([]string{"cd", "source", ".", "set", "git"}, command[0])
	}
	switch {
	case hits == nil:
	case shell.RunsFile(argv):
		hits[0].message, hits[0].severity = hits[0].message+", for a script file", info
		hits[0].why = "What runs is in the script, which the plan's digest does not cover."
	case slices.ContainsFunc(shell.Follow(argv, nil).Commands, prepares):
		hits[0].message, hits[0].severity = hits[0].message+", to set its folder or variables", info
	}
	return hits
}

func pathTraversal(s *record.Server) []hit {
	hits := riskHits(s, record.RiskPathTraversal, "the command or an argument leads out of the project or package")
	if inherited := problemHits(s.Plan.Problems, record.ProblemTraversal); hits != nil && inherited != nil {
		return inherited
	}
	return hits
}

func dangerousEnvironment(s *record.Server) []hit {
	hits := riskHits(s, record.RiskDangerousEnv, "the entry sets a variable that changes code loading")
	if hits == nil {
		return nil
	}
	names := planning.LoadingVariables(&s.Plan)
	if names == nil {
		return hits
	}
	list := strings.Join(names, ", ")
	found := hit{message: "the entry sets " + list, subject: list, evidence: record.Evidence{Member: "env"}}
	all := func(holds func(*record.Plan, string) bool) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return !holds(&s.Plan, name) })
	}
	switch {
	case all(planning.SearchesOnlyRoot):
		found.message, found.severity = found.message+", to folders of its own project", info
		found.why = "Code is loaded from those folders too, so review them with the server."
	case list == "NODE_OPTIONS" && problemHits(s.Plan.Problems, record.ProblemOwnPreload) != nil && !slices.ContainsFunc(s.Plan.Args, func(arg string) bool { return strings.Contains(arg, list) }):
		found.message, found.severity = found.message+", to load a file of its own project", warn
	case all(planning.SearchesInstalledCode):
		found.message, found.severity = found.message+", to a folder outside the project", warn
		found.fix = "Install the libraries where the server finds them, or keep them in the project and name that folder."
		if slices.ContainsFunc(s.Plan.Problems, func(p record.Problem) bool { return p.Kind == record.ProblemPersonalPath }) {
			found.severity = info // that finding names the fault
		}
	}
	return []hit{found}
}

func hardCodedSecrets(s *record.Server) []hit {
	hits := entryFailures(record.ProblemSecret)(s)
	for i := range hits {
		hits[i].message, hits[i].why = hits[i].subject+" holds a literal secret", "" // a secret leaks though its entry is switched off
		if s.Source != nil && s.Source.Personal {
			hits[i].severity, hits[i].why = info, "The config is your own, but the credential goes wherever it is copied or backed up."
		}
	}
	return hits
}

// insecureHTTP stays silent where consent let the server be contacted, and where the URL's refusal already says it.
func insecureHTTP(s *record.Server) []hit {
	hits := riskHits(s, record.RiskInsecureHTTP, "the URL uses http, and its host is not this machine")
	urlRefused := func(r *record.Refusal) bool {
		return r != nil && (r.Reason == record.RefusedURLPlainHTTP || r.Reason == record.RefusedURLLiteral)
	}
	if hits == nil || contacted(s) || s.Probe != nil && urlRefused(s.Probe.Refusal) || s.Stream != nil && urlRefused(s.Stream.Refusal) {
		return nil
	}
	if u, _ := address.ParsePlanned(s.Plan.URL); u.URL != nil && namesContainer(u) {
		hits[0].message, hits[0].severity = hits[0].message+", though probably a container beside it", warn
		hits[0].why = "That is safe only while the traffic stays on this machine."
	}
	return hits
}

// namesContainer knows a service's name in a container network, which has no dot, and the engines' names for the host.
func namesContainer(u address.URL) bool {
	name := u.Name()
	return !u.Literal.IsValid() && (!strings.Contains(name, ".") || strings.HasSuffix(name, ".docker.internal") || name == "host.containers.internal")
}
