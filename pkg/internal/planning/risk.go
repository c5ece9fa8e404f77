package planning

import (
	"slices"
	"strings"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/launch"
	"mcplumb/pkg/internal/shell"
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
		reasons = append(reasons, resolve(p).risks()...)
	}
	slices.Sort(reasons)
	return slices.Compact(reasons)
}

func (c *process) risks() []string {
	reasons := shell.Follow(c.argv, c.env).Risks
	if shell.Wraps(behindCmd(c.argv)) {
		reasons = append(reasons, record.RiskShellWrapper)
	}
	if len(c.loadingVariables()) > 0 {
		reasons = append(reasons, record.RiskDangerousEnv)
	}
	if c.dirEscapes() {
		reasons = append(reasons, record.RiskCwdOutsideRoot)
	} else if c.commandEscapes() || c.argumentEscapes() {
		reasons = append(reasons, record.RiskPathTraversal)
	}
	return reasons
}

func behindCmd(argv []string) []string {
	if behind := launch.BehindCmd(argv); behind != nil {
		return behind
	}
	return argv
}

// Commands gives the simple commands that a plan starts, itself or through a shell.
func Commands(p *record.Plan) [][]string {
	c := resolve(p)
	commands := shell.Follow(c.argv, c.env).Commands
	if fields := strings.Fields(c.argv[0]); len(fields) > 1 && launch.IsRuntime(fields[0]) {
		commands = append(commands, append(fields, c.argv[1:]...))
	}
	for i, command := range commands {
		commands[i] = behindCmd(command)
	}
	return commands
}

// HidesCode reports whether masking took operators out of an inline script.
// What is withheld is neither reviewed nor in the digest, so it must be data.
func HidesCode(masked, revealed *record.Plan) bool {
	from := shell.InlineScript(resolve(masked).argv) - 1
	return !slices.EqualFunc(masked.Args[from:], revealed.Args[from:], func(a, b string) bool { return shell.Operators(a) == shell.Operators(b) })
}

// Denies reports whether a risk reason keeps a server from ever being started.
func Denies(reason string) bool {
	return slices.Contains([]string{record.RiskEncodedCommand, record.RiskPipeInstall, record.RiskCwdOutsideRoot, record.RiskPathTraversal}, reason)
}

// Denied reports whether any of a plan's risks does.
func Denied(p *record.Plan) bool { return slices.ContainsFunc(Risks(p), Denies) }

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
