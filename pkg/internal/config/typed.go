package config

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"mcplumb/pkg/internal/secret"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// Namer gives URLs default names that differ and hold no secret. The zero value is ready.
type Namer struct{ used map[string]int }

// URL makes the entry for a URL.
func (n *Namer) URL(url string) Entry {
	url = strings.TrimSpace(url)
	return Entry{Name: n.name(url), plan: record.Plan{Transport: auto, URL: url}}
}

func (n *Namer) name(url string) string {
	name := secret.URL(resolveOrigin(url, nil), false).Text
	if _, rest, ok := strings.Cut(name, "://"); ok {
		name = rest
	}
	name = name[:strings.IndexAny(name+"?", "?#")]
	host, _, _ := strings.Cut(name, "/")
	name = cmp.Or(text.Bounded(strings.TrimSuffix(name[strings.LastIndexByte(host, '@')+1:], "/"), 200), "unnamed")
	if n.used == nil {
		n.used = map[string]int{}
	}
	if n.used[name]++; n.used[name] > 1 {
		return fmt.Sprintf("%s (%d)", name, n.used[name])
	}
	return name
}

// Command makes the entry for a command that the operator typed, to run in the working directory.
func Command(words []string, env map[string]string) (Entry, error) {
	here, err := os.Getwd()
	program := secret.Argument("", words[0], false).Text
	return Entry{
		Name: program[strings.LastIndexByte(program, '/')+1:], trusted: true, packageJSON: packageJSONIn(here),
		plan: record.Plan{Transport: stdio, Command: words[0], Args: words[1:], Env: env, Root: here},
	}, err
}
