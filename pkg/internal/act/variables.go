package act

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"mcplumb/pkg/internal/address"
	"mcplumb/pkg/internal/planning"
	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

// grant is one --allow-env. Without an origin it holds for every server.
type grant struct {
	pattern, origin string
	// flag is the value as it was given.
	flag string
	used atomic.Bool
}

// variables is the environment as far as --allow-env opens it. It is the only
// code that reads a variable which a plan names.
type variables struct {
	grants []*grant
	// fromFiles holds those of --env-file, which count where the environment has no value.
	fromFiles map[string]string
}

func newVariables(allowed, files []string) (*variables, error) {
	v := &variables{fromFiles: map[string]string{}}
	for _, value := range allowed {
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
		v.grants = append(v.grants, &grant{pattern: pattern, origin: origin, flag: value})
	}
	for _, file := range files {
		if err := readEnvFile(file, v.fromFiles); err != nil {
			return nil, fmt.Errorf("--env-file: %w", err)
		}
	}
	return v, nil
}

// matching returns the grants that let a variable go to an origin. Once any grant
// binds the variable to an origin, grants without one no longer count for it.
func (v *variables) matching(name, origin string) []*grant {
	var bare, here []*grant
	bound := false
	for _, g := range v.grants {
		if matches, _ := path.Match(g.pattern, name); !matches { // the pattern was checked
			continue
		}
		switch g.origin {
		case "":
			bare = append(bare, g)
		case origin:
			here, bound = append(here, g), true
		default:
			bound = true
		}
	}
	if bound {
		return here
	}
	return bare
}

// bindings is matching without the bare grants. A client's secret needs one, because
// an edited plan could otherwise name any issuer.
func (v *variables) bindings(name, origin string) []*grant {
	return slices.DeleteFunc(v.matching(name, origin), func(g *grant) bool { return g.origin == "" })
}

func markUsed(grants []*grant) {
	for _, g := range grants {
		g.used.Store(true)
	}
}

// read returns a variable's value, if there is a grant for it.
func (v *variables) read(name string, grants []*grant) (string, record.RefusalReason) {
	if len(grants) == 0 {
		return "", record.RefusedVariable
	}
	markUsed(grants)
	value, set := v.lookup(name)
	switch {
	case !set:
		return "", record.RefusedVariableUnset
	case value == "":
		return "", record.RefusedVariableEmpty
	}
	return value, ""
}

func (v *variables) lookup(name string) (value string, set bool) {
	value, set = os.LookupEnv(name)
	if fromFile, inFile := v.fromFiles[name]; inFile && value == "" {
		return fromFile, true
	}
	return value, set
}

// markNeeded marks the grants that a plan calls for, whether or not this stage gets as far as using them.
func (v *variables) markNeeded(p *record.Plan) {
	origin := ""
	if u, refusal := address.ParsePlanned(p.URL); refusal == "" {
		origin = u.Origin()
	}
	for _, reference := range append(planning.References(p), planning.CallReferences(p)...) {
		markUsed(v.matching(reference.Name, origin))
	}
	if p.OAuth != nil {
		if issuer, refusal := address.Parse(p.OAuth.Issuer); refusal == "" {
			markUsed(v.bindings(planning.SignInVariable(p.OAuth), issuer.Origin()))
		}
	}
}

// unused has a message for each grant that nothing called for.
func (v *variables) unused() (messages []error) {
	for i, g := range v.grants {
		if g.used.Load() {
			continue
		}
		// After --allow-env $TOKEN, what looks like a name is the secret itself.
		_, set := v.lookup(g.pattern)
		isName := set || g.pattern == strings.ToUpper(g.pattern) && secret.Named("", g.pattern, false).Text == g.pattern
		switch {
		case !isName:
			messages = append(messages, fmt.Errorf("--allow-env number %d was not used: it takes the name of a variable that the plan refers to, without a $", i+1))
		case g.origin != "":
			messages = append(messages, fmt.Errorf("--allow-env %s was not used: the plan sends no such variable to that origin", g.flag))
		default:
			messages = append(messages, fmt.Errorf("--allow-env %s was not used: the plan refers to no such variable, or it must be bound to an origin", g.flag))
		}
	}
	return messages
}

// filler fills in templates for one recipient.
type filler struct {
	*variables
	// origin is empty for a child process.
	origin string
	// refusal is the first reference that could not be filled in.
	refusal *record.Refusal
	// values holds what was taken from the environment.
	values []string
}

// fill passes each value from the environment through escape, when that is set.
func (f *filler) fill(value string, escape func(string) string) string {
	return template.Expand(value, func(reference template.Part) string {
		value, reason := f.read(reference.Name, f.matching(reference.Name, f.origin))
		if reason != "" {
			if !reference.HasDefault && f.refusal == nil {
				f.refusal = &record.Refusal{Reason: reason, Variable: reference.Name}
			}
			return reference.Text
		}
		f.values = append(f.values, value)
		if escape != nil {
			return escape(value)
		}
		return value
	})
}
