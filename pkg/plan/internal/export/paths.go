package export

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"mcplumb/pkg/internal/config"
	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/launch"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// sharesRoot reports whether the target belongs to the server's own project or plugin.
// Standard output is taken to, if the client has such a config.
func (t *Target) sharesRoot(s *record.Server) bool {
	switch {
	case s.Plan.Root == "" || t.dialect.Global:
		return false
	case t.Name != "":
		return t.root == s.Plan.Root
	}
	return isPackaged(&s.Plan) == t.dialect.Plugin && (s.Source == nil || !s.Source.Personal)
}

func isPackaged(p *record.Plan) bool { return p.Packaged || config.IsPackage(p.Root) }

// relocate keeps a command's paths leading to the same files, wherever the target's client starts it.
func (t *Target) relocate(s *record.Server, p *record.Plan, from origin) (notes []string) {
	cwd, packaged := p.Cwd, isPackaged(p)
	ownCwd := cwd != p.Root || p.FixedRoot || from.entry.Get("cwd") != nil || t.sharesRoot(s) && t.dialect.Root == "."
	lost := ownCwd && !t.dialect.HasCwd && (cwd != p.Root || !t.sharesRoot(s))
	if !ownCwd || !t.dialect.HasCwd {
		p.Cwd = ""
	} else if relative, err := filepath.Rel(p.Root, cwd); err == nil && t.sharesRoot(s) && t.dialect.Root == "" && from.refersTo(p.Root) {
		p.Cwd = relative
	}
	if lost {
		notes = append(notes, t.dialect.Client+" cannot set a working folder, so the server will not start in "+cwd)
	}
	if t.sharesRoot(s) && !lost {
		return notes
	}
	if strings.Contains(p.Command, "/") {
		p.Command = absolute(p.Command, cwd, packaged)
	}
	anchorArguments(p, cwd, packaged)
	return notes
}

// anchorArguments makes the paths among a command's arguments and variables absolute.
func anchorArguments(p *record.Plan, cwd string, packaged bool) {
	inContainer := text.OneOf(launch.Program(p.Command), "docker podman")
	script := launch.Script(p.Command, p.Args)
	for i, arg := range p.Args {
		flag, value := "", arg
		if name, rest, found := strings.Cut(arg, "="); found && strings.HasPrefix(name, "-") {
			flag, value = name+"=", rest
		} else if i == script && !strings.ContainsAny(arg, "./") && paths.Exists(filepath.Join(cwd, arg)) {
			value = "./" + arg
		}
		isOption := i != script && (flag != "" || i > 0 && strings.HasPrefix(p.Args[i-1], "-"))
		// A container's paths are its own, but for the first half of a volume. Elsewhere a colon marks a list.
		onThisMachine := inContainer == strings.Contains(value, ":")
		p.Args[i] = flag + absolute(value, cwd, packaged || isOption && onThisMachine)
	}
	for name, value := range p.Env {
		if !inContainer && (strings.HasPrefix(value, "./") || strings.HasPrefix(value, "../")) {
			p.Env[name] = absolute(value, cwd, !strings.Contains(value, ":"))
		}
	}
}

// absolute leaves alone a word that names no file. If it may be made later, ./ is enough to mark it as a path.
func absolute(word, cwd string, mayBeMade bool) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(word, "~/") {
		return home + word[1:]
	}
	if filepath.IsAbs(word) || !strings.ContainsAny(word, "./") {
		return word
	}
	path := filepath.Join(cwd, word)
	if paths.Exists(path) || mayBeMade && strings.HasPrefix(word, "./") {
		return path
	}
	return word
}

// referToRoot writes a variable for the folder, wherever that starts a path.
func referToRoot(n *document.Node, root, variable string) {
	if strings.Contains(n.Text, root) {
		startsPath := regexp.MustCompile(`(^|[\s=:,"'])` + regexp.QuoteMeta(root) + `($|[\s/:,"'])`)
		n.Text = startsPath.ReplaceAllString(n.Text, "${1}"+strings.ReplaceAll(variable, "$", "$$")+"${2}")
	}
	for _, child := range n.Children {
		referToRoot(child, root, variable)
	}
}

// checkAnchored refuses a relative path that relocate could not make absolute, for a client that has no project folder.
func (t *Target) checkAnchored(p *record.Plan) error {
	if !t.dialect.Global || p.Cwd != "" {
		return nil
	}
	words := []string{p.Command}
	if !strings.Contains(p.Command, "/") {
		words = nil
	}
	if i := launch.Script(p.Command, p.Args); i >= 0 {
		words = append(words, p.Args[i])
	}
	for _, word := range words {
		if !filepath.IsAbs(word) && !strings.ContainsAny(word, `$~:\`) {
			return fmt.Errorf("%s needs an absolute path, and %s does not exist here; build it first", t.dialect.Client, word)
		}
	}
	return nil
}
