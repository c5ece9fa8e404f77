package audit

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"mcplumb/pkg/internal/paths"
	"mcplumb/pkg/internal/shell"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// command is a line that a client or a package manager gives to a shell.
type command struct {
	text         string
	file, member string
	line         int
	// runBy says what runs it, as in "a hook".
	runBy string
	// folder is where a relative path may start, besides the root.
	folder string
}

const anInstall = "an install"

func (c command) fact(kind record.PackageFactKind, detail string) fact {
	return fact{Kind: kind, File: c.file, Line: c.line, Member: c.member, Detail: detail, Digest: shortDigest(c.text)}
}

func (c command) describe(risk shell.Risk) (kind record.PackageFactKind, does string) {
	switch {
	case risk.Reason == record.RiskEncodedCommand:
		return record.PackageRunsEncoded, "runs encoded code"
	case c.runBy == anInstall:
		return record.PackagePipeInstall, "downloads code and runs it"
	}
	return record.PackageRunsDownload, "downloads code and runs it"
}

// runner follows the commands of one package into its scripts. It is safe for concurrent use.
type runner struct {
	root string
	// scripts holds each one that was traced, by its path.
	scripts sync.Map
	// opened holds the settings files that were read.
	opened sync.Map
}

// open reads a settings file once for each thing that may run its commands.
func (r *runner) open(path, runBy string) (f file, ok bool) {
	if _, again := r.opened.LoadOrStore([2]string{paths.Real(path), runBy}, true); again {
		return f, false
	}
	return r.read(path)
}

func (r *runner) read(path string) (f file, ok bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || !paths.Within(r.root, path) {
		return f, false
	}
	f, err := readFile(path)
	return f, err == nil
}

// tracedScript is a file of the package, and what it does.
type tracedScript struct {
	file
	shell.Script
}

// check gives the facts of a command, and of each script of the package that it reaches.
func (r *runner) check(c command) (facts []fact) {
	const maxScripts = 100
	own := shell.Read(strings.ReplaceAll(c.text, "${/}", "/"))
	for _, risk := range own.Risks {
		if kind, does := c.describe(risk); c.runBy != aServer {
			facts = append(facts, c.fact(kind, c.runBy+" "+does))
		}
	}
	waiting, seen := r.resolveAll(own.Started, c.folder), map[string]bool{}
	for i := 0; i < len(waiting) && len(seen) < maxScripts; i++ {
		if seen[waiting[i]] {
			continue
		}
		seen[waiting[i]] = true
		script := r.trace(waiting[i])
		for _, risk := range script.Risks {
			kind, does := c.describe(risk)
			facts = append(facts, script.factsAt(kind, c.runBy+" runs this script, which "+does, risk.Offset)...)
		}
		if script.cutShort && !isCode(script.path) {
			facts = append(facts, fact{Kind: record.PackageUnread, File: script.path, Member: "commands", Detail: "the script is too large to be audited"})
		}
		waiting = append(waiting, r.resolveAll(script.Started, filepath.Dir(waiting[i]))...)
	}
	return facts
}

var shellScript = text.Pattern(`\A#!.*\b(?:ba|z|da|k|a)?sh\b`)

func (r *runner) trace(path string) tracedScript {
	if known, ok := r.scripts.Load(path); ok {
		return known.(tracedScript)
	}
	var s tracedScript
	switch f, _ := r.read(path); {
	case hasExtension(path, ".sh", ".bash", ".zsh") || shellScript().MatchString(f.text):
		s = tracedScript{f, shell.Read(f.text)}
	case hasExtension(path, ".ps1", ".cmd", ".bat"):
		s = tracedScript{f, shell.ReadLines(f.text)}
	case isCode(path) || hasExtension(path, ".py") || strings.HasPrefix(f.text, "#!"):
		s = tracedScript{f, shell.Script{Risks: risksInCode(f.text)}}
	}
	r.scripts.Store(path, s)
	return s
}

var (
	downloader = text.Pattern(`\b(?:curl|wget|irm|iwr) `)
	// runsLine ends with the name of a function of Node or Python that runs a command.
	runsLine = text.Pattern(`(?i)(?:spawn\w*|exec\w*|system|popen|subprocess\.\w+)\)?\s*$`)
	// notARun is a comment, or a search with a regular expression.
	notARun = text.Pattern(`^\s*(?:#|//|\*)|/\w*\.exec\(`)
)

// risksInCode looks at the strings that JavaScript or Python hands to a shell.
func risksInCode(code string) (risks []shell.Risk) {
	const maxLine = 2000
	for _, at := range downloader().FindAllStringIndex(code, maxFacts*10) {
		before := code[max(0, at[0]-maxLine):at[0]]
		before = before[strings.LastIndexByte(before, '\n')+1:]
		opening := strings.LastIndexAny(before, "\"'`")
		if opening < 0 || notARun().MatchString(before) || !runsLine().MatchString(beforeCall(code[:at[0]-len(before)+opening])) {
			continue
		}
		rest, _, _ := strings.Cut(code[at[0]:min(len(code), at[0]+maxLine)], before[opening:opening+1])
		for _, risk := range shell.Read(before[opening+1:] + rest).Risks {
			risks = append(risks, shell.Risk{Reason: risk.Reason, Offset: at[0]})
		}
	}
	return risks
}

// resolveAll also looks beside each script that it has found, since a launcher is often given its neighbour's name.
func (r *runner) resolveAll(words []string, folder string) (found []string) {
	for _, word := range words {
		path := r.resolve(word, folder)
		if path == "" && len(found) > 0 {
			path = r.resolve(word, filepath.Dir(found[len(found)-1]))
		}
		if path != "" {
			found = append(found, path)
		}
	}
	return found
}

var leadingVariable = text.Pattern(`^.*(?:\$\{[^}]*\}|\$\w+|%\w+%)`)

// resolve finds the file of the package that a word names. A variable is taken for the folder or the root.
func (r *runner) resolve(word, folder string) string {
	name := strings.ReplaceAll(leadingVariable().ReplaceAllString(word, ""), `\`, "/")
	for _, path := range []string{filepath.Join(folder, name), filepath.Join(r.root, name)} {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && paths.Within(r.root, path) {
			return path
		}
	}
	return ""
}
