package stdio

import (
	"maps"
	"os"
	"slices"
)

// baseVariables are all that a child inherits: those that the official SDKs pass on, and the locale.
var baseVariables = []string{"PATH", "HOME", "USER", "LOGNAME", "SHELL", "TERM", "LANG", "LC_ALL", "LC_CTYPE", "TMPDIR"}

func environment(configured map[string]string) map[string]string {
	env := map[string]string{}
	for _, name := range baseVariables {
		if value, set := os.LookupEnv(name); set {
			env[name] = value
		}
	}
	maps.Copy(env, configured)
	return env
}

// assignments is never nil, which os/exec would take to mean the whole environment.
func assignments(env map[string]string) []string {
	list := []string{}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		list = append(list, name+"="+env[name])
	}
	return list
}

// sandboxed is what the config sets, with a home in the sandbox's own /tmp.
func sandboxed(configured map[string]string) map[string]string {
	env := map[string]string{"HOME": "/tmp", "TMPDIR": "/tmp"}
	maps.Copy(env, configured)
	return env
}
