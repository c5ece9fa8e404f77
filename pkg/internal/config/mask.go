package config

import (
	"maps"
	"slices"
	"strings"

	"mcplumb/pkg/internal/launch"
	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/record"
)

func (e *Entry) mask(revealed record.Plan) record.Plan {
	p := clone(revealed)
	take := func(member, value string, find func(string) secret.Masked) string {
		masked := maskBesideRoot(value, p.Root, find)
		if masked.Text != value {
			p.Withheld = append(p.Withheld, member)
		}
		if masked.Credential && e.Source != nil {
			p.Problems = appendProblem(p.Problems, newProblem(record.ProblemSecret, nil, member, ""))
		}
		noted := func(other record.Problem) bool {
			return (other.Kind == record.ProblemPlaceholder || other.Kind == record.ProblemVariableSyntax) && other.Member == member
		}
		if masked.Placeholder && e.Source != nil && !slices.ContainsFunc(p.Problems, noted) {
			p.Problems = appendProblem(p.Problems, newProblem(record.ProblemPlaceholder, nil, member, "it holds a placeholder"))
		}
		return masked.Text
	}
	named := func(name string) func(string) secret.Masked {
		return func(value string) secret.Masked { return secret.Named(name, value, p.KeepURL) }
	}
	p.URL = take("url", p.URL, func(url string) secret.Masked { return secret.URL(url, p.KeepURL) })
	for _, name := range slices.Sorted(maps.Keys(p.Headers)) {
		find := named(name)
		if slices.Contains(e.secretHeaders, name) {
			find = named("Authorization")
		}
		p.Headers[name] = take("headers."+name, p.Headers[name], find)
	}
	p.Command = take("command", p.Command, named(""))
	options := secret.Options(launch.Program(revealed.Command), revealed.Args, launch.EngineArguments(revealed.Command, revealed.Args))
	for i, arg := range revealed.Args {
		p.Args[i] = take(argumentName(i), arg, func(arg string) secret.Masked { return secret.Argument(options[i], arg, p.KeepURL) })
	}
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		p.Env[name] = take("env."+name, p.Env[name], named(name))
	}
	return p
}

// maskBesideRoot keeps a checkout's random-looking folder from being taken for a key.
func maskBesideRoot(value, root string, find func(string) secret.Masked) secret.Masked {
	const standIn = "/mcplumb/root"
	if len(root) < len(standIn) || strings.Contains(value, standIn) {
		return find(value)
	}
	masked := find(strings.ReplaceAll(value, root, standIn))
	masked.Text = strings.ReplaceAll(masked.Text, standIn, root)
	return masked
}

func noteWithheldRisks(masked, revealed *record.Plan) {
	visible, all := planning.Risks(masked), planning.Risks(revealed)
	if planning.HidesCode(masked, revealed) && !slices.ContainsFunc(all, planning.Denies) {
		all = append(all, record.RiskEncodedCommand)
	}
	for _, reason := range all {
		if !slices.Contains(visible, reason) {
			masked.Problems = append(masked.Problems, record.Problem{Kind: record.ProblemWithheldRisk, Member: reason})
		}
	}
}
