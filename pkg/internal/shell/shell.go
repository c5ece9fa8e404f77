// Package shell reads command lines and scripts, to tell what they would run. It runs nothing.
package shell

import (
	"slices"
	"strings"

	"mcplumb/pkg/record"
)

// Trace is what a command line would do.
type Trace struct {
	// Commands are the simple commands that it starts, itself or through a shell.
	Commands [][]string
	// Risks are the reasons for which it runs code that no reviewer can read.
	Risks []string
}

// Follow traces a command line that is started with this environment.
func Follow(argv []string, env map[string]string) Trace {
	t := newTracer()
	if Wraps(argv) {
		for name, text := range env {
			t.variables[name] = value{text: text}
			t.runs |= split([]string{text}).runs() // a shell can run what its environment holds
		}
	}
	t.commandLine(argv)
	trace := Trace{Commands: t.commands}
	if t.runs&decoded != 0 {
		trace.Risks = append(trace.Risks, record.RiskEncodedCommand)
	}
	if t.runs&downloaded != 0 {
		trace.Risks = append(trace.Risks, record.RiskPipeInstall)
	}
	return trace
}

// ScriptRisks are those of a script that sh runs.
func ScriptRisks(script string) []string { return Follow([]string{"sh", "-c", script}, nil).Risks }

// Wraps reports whether a command line starts a shell.
func Wraps(argv []string) bool {
	w := split(argv)
	for i := 1; i < len(w); i++ {
		if takesScript(w[i]) && isShell(w[i-1]) {
			return true
		}
	}
	return w.starts(isShell)
}

// InlineScript gives the position from which an interpreter's arguments are code, or len(argv).
func InlineScript(argv []string) int {
	interpreted := slices.ContainsFunc(split(argv[:1]), isInterpreter)
	for i := 1; i < len(argv); i++ {
		if w := split(argv[i : i+1]); len(w) == 1 {
			if interpreted && takesScript(w[0]) {
				return i + 1
			}
			interpreted = interpreted || isInterpreter(w[0])
		}
	}
	return len(argv)
}

// Operators counts the characters with which a script joins commands.
func Operators(script string) (n int) {
	for _, operator := range "`(;|&<>\n" {
		n += strings.Count(script, string(operator))
	}
	return n
}
