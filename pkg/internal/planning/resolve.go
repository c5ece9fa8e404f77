package planning

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/record"
)

// process is a plan's command as it runs when no variable is allowed. It holds no template.
type process struct {
	argv []string
	env  map[string]string
	// root and dir are absolute. dirIsOpen says that a variable decides dir.
	root, dir string
	dirIsOpen bool
	packaged  bool
}

func resolve(p *record.Plan) *process {
	c := &process{
		argv: append([]string{p.Command}, p.Args...), env: maps.Clone(p.Env),
		root: absolute(cmp.Or(p.Root, ".")), dirIsOpen: firstVariable(p.Cwd) != "", packaged: p.Packaged,
	}
	for i, word := range c.argv {
		c.argv[i] = withDefaults(word)
	}
	for name, value := range c.env {
		c.env[name] = withDefaults(value)
	}
	if c.dir = c.root; p.Cwd != "" {
		c.dir = absolute(withDefaults(p.Cwd))
	}
	return c
}

// withDefaults leaves a variable without a default as a shell would see it.
func withDefaults(value string) string {
	return template.Expand(value, func(reference template.Part) string {
		if reference.HasDefault {
			return reference.Text
		}
		return "$" + reference.Name
	})
}

// absolute leaves ".." in place, because its meaning depends on the links before it.
func absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	here, _ := os.Getwd()
	return here + "/" + path
}

// References lists the references to variables in a plan's destination, headers and environment.
func References(p *record.Plan) (references []template.Part) {
	values := slices.Concat([]string{p.URL, p.Command, p.Cwd}, p.Args)
	for _, value := range slices.AppendSeq(slices.AppendSeq(values, maps.Values(p.Headers)), maps.Values(p.Env)) {
		references = append(references, template.Parse(value)...)
	}
	return slices.DeleteFunc(references, func(part template.Part) bool { return part.Name == "" })
}

// Variables lists, in order of name, the variables that a plan refers to without a default.
func Variables(p *record.Plan) (names []string) {
	for _, reference := range References(p) {
		if !reference.HasDefault {
			names = append(names, reference.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func firstVariable(value string) string {
	for _, part := range template.Parse(value) {
		if part.Name != "" {
			return part.Name
		}
	}
	return ""
}
