package config

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/launch"
	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// desktopPath is the most that an application has on its PATH when no shell started it.
var desktopPath = []string{"/usr/local/bin", "/opt/homebrew/bin", "/usr/bin", "/bin", "/usr/local/sbin", "/usr/sbin", "/sbin", "/snap/bin"}

// starter looks for the program and the script of a masked plan, where its client would.
type starter struct {
	*record.Plan
	start clients.Start
	title string
	// own says that the config is meant for this machine. Others may be samples, or for a container.
	own bool
	// here says that a client of this machine reads it.
	here bool
	// personal marks the user's own config, and onlyPersonal a kind that no project has.
	personal, onlyPersonal bool
}

func (e *Entry) noteStart(p *record.Plan) {
	if e.Source == nil || e.bridge == nil && (p.Transport != stdio || p.Command == "") {
		return
	}
	config := clients.ConfigNamed(e.Source.Client)
	if config.Client == nil || config.Name == devContainerClient {
		return
	}
	s := starter{Plan: p, start: config.Start, title: config.Client.Title, own: e.own, personal: e.Source.Personal, onlyPersonal: config.ProjectFiles == nil && config.Start.Folder == clients.AnyFolder}
	s.here = s.personal || e.Source.Origin != ""
	if e.bridge != nil {
		s.checkProgram(e.bridge[0])
		return
	}
	s.checkProgram(p.Command)
	if i := launch.Script(p.Command, p.Args); i >= 0 {
		s.checkPath(argumentName(i), p.Args[i])
	}
}

func (s starter) note(kind record.ProblemKind, member, detail string, certain bool) {
	problem := newProblem(kind, nil, member, text.Bounded(detail, 400))
	problem.Certain = certain
	s.Problems = appendProblem(s.Problems, problem)
}

// isPlainPath leaves out what only the start can tell, what is for Windows, and what has a finding already.
func (s starter) isPlainPath(member, word string) bool {
	reported := []record.ProblemKind{record.ProblemPlaceholder, record.ProblemVariableSyntax, record.ProblemArgumentsInCommand}
	return !strings.ContainsAny(word, `$%*\:`) && !slices.ContainsFunc(s.Problems, func(p record.Problem) bool {
		return p.Kind == record.ProblemPersonalPath || p.Member == member && slices.Contains(reported, p.Kind)
	})
}

func (s starter) checkPath(member, path string) {
	home, _ := os.UserHomeDir()
	switch rest, fromHome := strings.CutPrefix(path, "~/"); {
	case !s.isPlainPath(member, path):
	case fromHome && !s.start.ExpandsTilde:
		s.note(record.ProblemPathMissing, member, "only a shell expands ~, and "+s.title+" starts none; write the home folder out", s.own || s.start.Folder == clients.WorkingFolder)
	case fromHome:
		s.checkExists(member, filepath.Join(home, rest), s.own)
	case filepath.IsAbs(path) && (s.Root == "" || !paths.Under(s.Root, path)):
		s.checkExists(member, path, s.own)
	case !filepath.IsAbs(path) && s.start.Folder == clients.AnyFolder && s.Cwd == s.Root && (s.personal || s.onlyPersonal):
		s.note(record.ProblemPathRelative, member, "it is a relative path, and "+s.title+" does not start the server in your project", s.own)
	case s.here && !strings.Contains(s.Cwd, "$"): // in a checkout under review, it may not be built yet
		if !filepath.IsAbs(path) {
			path = filepath.Join(s.Cwd, path)
		}
		s.checkExists(member, path, true)
	}
}

func (s starter) checkExists(member, path string, certain bool) {
	if _, err := os.Stat(path); os.IsNotExist(err) && !isFile(path+".js") { // Node adds that
		s.note(record.ProblemPathMissing, member, path+" does not exist", certain)
	}
}

func (s starter) checkProgram(name string) {
	if strings.Contains(name, "/") {
		s.checkPath("command", name)
		return
	}
	_, setsPath := s.Env["PATH"]
	if !s.here && !(s.own && s.onlyPersonal) || setsPath || s.Sandbox != nil || !s.isPlainPath("command", name) {
		return
	}
	inShell, onDesktop := findProgram(name, filepath.SplitList(os.Getenv("PATH"))), findProgram(name, desktopPath)
	switch {
	case cmp.Or(inShell, onDesktop) == "" && s.here:
		s.note(record.ProblemPathMissing, "command", name+" is not on the PATH", true)
	case !s.start.Desktop || !s.personal && !s.onlyPersonal || inShell == "" || paths.Real(inShell) == paths.Real(onDesktop):
	case onDesktop == "":
		s.note(record.ProblemShellPath, "command", "only your shell's PATH has "+name+", so "+s.title+" may not find it; write "+lasting(inShell), true)
	case !slices.Contains(desktopPath, filepath.Dir(inShell)):
		s.note(record.ProblemShellPath, "command", s.title+" may start "+onDesktop+", and not the "+name+" of your shell; write "+lasting(inShell), true)
	}
}

func findProgram(name string, folders []string) string {
	for _, folder := range folders {
		path := filepath.Join(folder, name)
		if info, err := os.Stat(path); err == nil && filepath.IsAbs(path) && !info.IsDir() && info.Mode()&0o111 != 0 {
			return path
		}
	}
	return ""
}

// lasting resolves the folder that fnm links for one shell only. The program stays, since a shim goes by its name.
func lasting(path string) string {
	if strings.Contains(path, "fnm_multishells") {
		return filepath.Join(paths.Real(filepath.Dir(path)), filepath.Base(path))
	}
	return path
}
