package export

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/template"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// referToSecrets puts a reference wherever the plan withheld a secret, and says which variables to set.
// A variable keeps its own name only for the first server, since another's may hold another secret.
func referToSecrets(server string, p *record.Plan, taken map[string]bool) (notes []string, err error) {
	for _, member := range p.Withheld {
		kind, key, _ := strings.Cut(member, ".")
		var names []string
		switch index, _ := strconv.Atoi(key); {
		case kind == "url" && !holdsCredential(p, member):
			return nil, errors.New("part of its URL was withheld in case it is a secret; pass --keep-url if it is public")
		case kind == "url":
			p.URL, names = unmask(p.URL, server+"_KEY")
		case kind == "headers" && strings.EqualFold(key, "Authorization"):
			p.Headers[key], names = unmask(p.Headers[key], server+"_TOKEN")
		case kind == "headers":
			p.Headers[key], names = unmask(p.Headers[key], server+"_"+key)
		case kind == "env" && template.ValidName(key) && !strings.Contains(p.Env[key], "${") && !taken[key]:
			p.Env[key], names, taken[key] = "${"+key+"}", []string{key}, true
		case kind == "env":
			p.Env[key], names = unmask(p.Env[key], server+"_"+key)
		case kind == "args" && index >= 0 && index < len(p.Args):
			p.Args[index], names = unmask(p.Args[index], server+"_ARG_"+key)
		default:
			return nil, fmt.Errorf("its %s holds a secret, which is never copied", member)
		}
		notes = append(notes, fmt.Sprintf("the secret in %s was not copied; set %s for the client", member, strings.Join(names, " and ")))
	}
	return notes, nil
}

func holdsCredential(p *record.Plan, member string) bool {
	return slices.ContainsFunc(p.Problems, func(problem record.Problem) bool {
		return problem.Kind == record.ProblemSecret && problem.Member == member
	})
}

var notInName = text.Pattern(`\W+`)

// unmask names the variables after the stem. A reference whose default was the secret only loses that.
func unmask(value, stem string) (unmasked string, names []string) {
	stem = strings.ToUpper(notInName().ReplaceAllString(stem, "_"))
	if !template.ValidName(stem) {
		stem = "MCP_" + stem
	}
	for _, part := range template.Parse(value) {
		if part.Name != "" && strings.Contains(part.Text, template.Mask) {
			part, names = template.Part{Name: part.Name}, append(names, part.Name)
		}
		written := part.String()
		for strings.Contains(written, template.Mask) {
			name := stem
			if len(names) > 0 {
				name += "_" + strconv.Itoa(len(names)+1)
			}
			written, names = strings.Replace(written, template.Mask, "${"+name+"}", 1), append(names, name)
		}
		unmasked += written
	}
	return unmasked, names
}
