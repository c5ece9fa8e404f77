package act

import (
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

// grant is one --allow-env. Without an origin it holds for every server.
type grant struct {
	pattern, origin string
}

type grants []grant

func parseGrants(values []string) (all grants, err error) {
	for _, value := range values {
		pattern, origin, bound := strings.Cut(value, "=")
		if !template.ValidName(strings.NewReplacer("*", "_", "?", "_").Replace(pattern)) {
			// The value is not repeated, in case the shell put the secret itself there.
			return nil, errors.New("--allow-env takes the name of a variable, without a $")
		}
		if bound {
			u, refusal := address.Parse(origin)
			if refusal != "" || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" {
				return nil, fmt.Errorf("--allow-env %s=: what follows must be an origin such as https://mcp.example.com", pattern)
			}
			origin = u.Origin()
		}
		all = append(all, grant{pattern, origin})
	}
	return all, nil
}

// allow reports whether a variable may go to an origin. Once any grant binds the
// variable to an origin, grants without one no longer count for it.
func (all grants) allow(name, origin string) bool {
	bound, bare := false, false
	for _, g := range all {
		if matches, _ := path.Match(g.pattern, name); !matches { // the pattern was checked
			continue
		}
		if g.origin != "" && g.origin == origin {
			return true
		}
		bound = bound || g.origin != ""
		bare = bare || g.origin == ""
	}
	return bare && !bound
}

// filler fills in templates for one recipient. It is the only code that reads
// a variable which a plan names.
type filler struct {
	grants grants
	// origin is empty for a child process.
	origin string
	// refusal is the first reference that could not be filled in.
	refusal         *record.Refusal
	usedEnvironment bool
}

// fill passes each value from the environment through escape, when that is set.
func (f *filler) fill(value string, escape func(string) string) string {
	return template.Expand(value, func(reference template.Part) string {
		value, reason := f.lookup(reference.Name)
		switch {
		case reason == "" && escape != nil:
			return escape(value)
		case reason == "":
			return value
		case !reference.HasDefault && f.refusal == nil:
			f.refusal = &record.Refusal{Reason: reason, Variable: reference.Name}
		}
		return reference.Text
	})
}

func (f *filler) lookup(name string) (string, record.RefusalReason) {
	if !f.grants.allow(name, f.origin) {
		return "", record.RefusedVariable
	}
	switch value, set := os.LookupEnv(name); {
	case !set:
		return "", record.RefusedVariableUnset
	case value == "":
		return "", record.RefusedVariableEmpty
	default:
		f.usedEnvironment = true
		return value, ""
	}
}
