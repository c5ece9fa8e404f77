package planning

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/address"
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
		line := commandLine(p)
		note(record.RiskShellWrapper, line.wrapsShell())
		note(record.RiskEncodedCommand, line.encoded())
		note(record.RiskPipeInstall, line.runsDownload())
		note(record.RiskDangerousEnv, len(LoadingVariables(p)) > 0)
		outside := CwdEscapes(p)
		note(record.RiskCwdOutsideRoot, outside)
		note(record.RiskPathTraversal, !outside && (CommandEscapes(p) || argumentEscapes(p)))
	}
	slices.Sort(reasons)
	return slices.Compact(reasons)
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

// LoadingVariables names the variables with which a plan changes what code its
// command loads, in its environment or on its command line.
func LoadingVariables(p *record.Plan) []string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		if changesLoading(name, withDefaults(p.Env[name])) {
			names = append(names, name)
		}
	}
	for _, arg := range p.Args {
		for word := range strings.FieldsSeq(withDefaults(arg)) {
			if name, value, ok := strings.Cut(word, "="); ok && name == strings.ToUpper(name) && changesLoading(name, strings.Trim(value, `"'`)) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func changesLoading(name, value string) bool {
	switch name = strings.ToUpper(name); name {
	case "LD_PRELOAD", "LD_LIBRARY_PATH", "LD_AUDIT", "GCONV_PATH", "NODE_PATH", "PYTHONPATH", "PYTHONHOME", "PYTHONSTARTUP",
		"PYTHONUSERBASE", "RUBYOPT", "RUBYLIB", "PERL5OPT", "PERL5LIB", "PERLLIB", "BASH_ENV", "ZDOTDIR", "CLASSPATH",
		"JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "DOTNET_STARTUP_HOOKS", "CORECLR_PROFILER_PATH",
		"PHP_INI_SCAN_DIR", "LUA_INIT", "NPM_CONFIG_SCRIPT_SHELL":
		return value != ""
	case "NODE_OPTIONS", "NPM_CONFIG_NODE_OPTIONS":
		return slices.ContainsFunc(strings.Fields(value), func(option string) bool {
			option, _, _ = strings.Cut(strings.ReplaceAll(option, "_", "-"), "=")
			return !slices.Contains([]string{"--max-old-space-size", "--max-semi-space-size", "--no-warnings", "--no-deprecation",
				"--disable-warning", "--enable-source-maps", "--dns-result-order", "--use-system-ca", "--use-openssl-ca"}, option)
		})
	case "ENV":
		return strings.Contains(value, "/")
	case "PATH":
		return slices.ContainsFunc(filepath.SplitList(value), func(dir string) bool {
			return !strings.ContainsAny(value, `\;`) && !filepath.IsAbs(dir) && !strings.HasPrefix(dir, "$") && !strings.HasPrefix(dir, "~")
		})
	}
	return value != "" && (strings.HasPrefix(name, "DYLD_") || strings.HasPrefix(name, "BASH_FUNC_"))
}
