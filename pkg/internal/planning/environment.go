package planning

import (
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/record"
)

// LoadingVariables names the variables with which a plan changes what code its
// command loads, in its environment or on its command line.
func LoadingVariables(p *record.Plan) []string { return resolve(p).loadingVariables() }

func (c *process) loadingVariables() []string {
	var names []string
	for name, value := range c.env {
		if changesLoading(name, value) {
			names = append(names, name)
		}
	}
	for _, arg := range c.argv[1:] {
		for word := range strings.FieldsSeq(arg) {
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

// SearchesOnlyRoot reports whether a variable only adds folders of the plan's own
// project to a search path, as a bundle does for the libraries that it carries.
func SearchesOnlyRoot(p *record.Plan, name string) bool {
	return len(p.Root) > 1 && searchesOnly(p, name, func(folder string) bool {
		if filepath.IsAbs(folder) {
			return paths.Under(p.Root, folder)
		}
		return name != "PATH" && filepath.IsLocal(folder) && !strings.ContainsAny(folder, `$~%\`)
	})
}

// SearchesInstalledCode reports whether a project's variable only adds folders to a search path,
// and none of the shared temporary ones. A package has no business with any folder but its own.
func SearchesInstalledCode(p *record.Plan, name string) bool {
	return !p.Packaged && name != "PATH" && searchesOnly(p, name, func(folder string) bool {
		return paths.Under(p.Root, folder) || !slices.ContainsFunc([]string{"/tmp", "/var/tmp", "/dev/shm"}, func(shared string) bool { return paths.Under(shared, folder) })
	})
}

func searchesOnly(p *record.Plan, name string, fits func(folder string) bool) bool {
	folders := filepath.SplitList(p.Env[name])
	return strings.HasSuffix(name, "PATH") && name != "CORECLR_PROFILER_PATH" && len(folders) > 0 &&
		!slices.ContainsFunc(folders, func(folder string) bool { return !fits(filepath.Clean(folder)) })
}
