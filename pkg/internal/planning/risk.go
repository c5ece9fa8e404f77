package planning

import (
	"slices"
	"strings"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/launch"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

// Risks lists the risk reasons of a plan, in order of name. Its problems can
// add to what its values show, but never take away.
func Risks(p *record.Plan) []string {
	reasons := []string{}
	note := func(reason string, applies bool) {
		if applies {
			reasons = append(reasons, reason)
		}
	}
	for _, problem := range p.Problems {
		note(record.RiskSecret, problem.Kind == record.ProblemSecret)
		note(problem.Member, problem.Kind == record.ProblemWithheldRisk)
		note(record.RiskPathTraversal, problem.Kind == record.ProblemTraversal && !p.Remote())
	}
	if p.Remote() {
		u, refused := address.ParsePlanned(p.URL)
		note(record.RiskInsecureHTTP, refused == "" && u.Scheme == "http" && !u.Loopback)
	} else {
		note(record.RiskShellWrapper, wrapsShell(p))
		reasons = append(reasons, trace(p).runs.reasons()...)
		note(record.RiskDangerousEnv, len(LoadingVariables(p)) > 0)
		outside := CwdEscapes(p)
		note(record.RiskCwdOutsideRoot, outside)
		note(record.RiskPathTraversal, !outside && (CommandEscapes(p) || argumentEscapes(p)))
	}
	slices.Sort(reasons)
	return slices.Compact(reasons)
}

// commandLine is a plan's command as it runs when no variable is allowed.
func commandLine(p *record.Plan) []string {
	argv := append([]string{p.Command}, p.Args...)
	for i, word := range argv {
		argv[i] = withDefaults(word)
	}
	return argv
}

func wrapsShell(p *record.Plan) bool {
	argv := commandLine(p)
	if behind := launch.BehindCmd(argv); behind != nil {
		argv = behind
	}
	return split(argv).wrapsShell()
}

func trace(p *record.Plan) *tracer {
	t, argv := newTracer(), commandLine(p)
	if split(argv).wrapsShell() {
		for name, text := range p.Env {
			t.variables[name] = value{text: withDefaults(text)}
			t.runs |= split([]string{withDefaults(text)}).runs() // a shell can run what its environment holds
		}
	}
	t.commandLine(argv)
	return t
}

func (o origin) reasons() (reasons []string) {
	if o&decoded != 0 {
		reasons = append(reasons, record.RiskEncodedCommand)
	}
	if o&downloaded != 0 {
		reasons = append(reasons, record.RiskPipeInstall)
	}
	return reasons
}

// ScriptRisks lists the reasons for which a command that ran this shell script would be denied.
func ScriptRisks(script string) []string {
	t := newTracer()
	t.commandLine([]string{"sh", "-c", script})
	return t.runs.reasons()
}

// RunsDownload reports whether a shell script runs what it downloads.
func RunsDownload(script string) bool {
	return slices.Contains(ScriptRisks(script), record.RiskPipeInstall)
}

// Commands gives the simple commands that a plan starts, itself or through a shell.
func Commands(p *record.Plan) [][]string {
	commands := trace(p).commands
	if fields := strings.Fields(withDefaults(p.Command)); len(fields) > 1 && launch.IsRuntime(fields[0]) {
		commands = append(commands, append(fields, commandLine(p)[1:]...))
	}
	for i, command := range commands {
		if behind := launch.BehindCmd(command); behind != nil {
			commands[i] = behind
		}
	}
	return commands
}

// Denies reports whether a risk reason keeps a server from ever being started.
func Denies(reason string) bool {
	return slices.Contains([]string{record.RiskEncodedCommand, record.RiskPipeInstall, record.RiskCwdOutsideRoot, record.RiskPathTraversal}, reason)
}

func grade(s *record.Server) (record.RiskLevel, record.Decision) {
	reasons := s.Plan.RiskReasons
	serious := func(reason string) bool {
		ownSecret := reason == record.RiskSecret && s.Source != nil && s.Source.Personal
		return reason != record.RiskShellWrapper && !ownSecret
	}
	switch {
	case slices.ContainsFunc(reasons, Denies):
		return record.RiskHigh, record.DecisionDeny
	case slices.ContainsFunc(reasons, serious):
		return record.RiskHigh, record.DecisionSandbox
	case len(reasons) > 0:
		return record.RiskMedium, record.DecisionReview
	}
	return record.RiskLow, record.DecisionReview
}

// withDefaults is a value as it runs when no variable is allowed.
func withDefaults(value string) string {
	return template.Expand(value, func(reference template.Part) string {
		if reference.HasDefault {
			return reference.Text
		}
		return "$" + reference.Name
	})
}
