package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The bounds on parsing. Past them, a script is searched by its words alone.
const (
	maxScriptBytes = 16 << 10
	maxParsedBytes = 256 << 10
)

// origin is a set of the places that text may come from, where no reviewer can read it.
type origin uint8

const (
	downloaded origin = 1 << iota
	decoded
)

// value is a word of a script: its text as far as that is known, and where the rest comes from.
type value struct {
	text   string
	origin origin
}

// tracer follows text through the pipes, substitutions, variables and files of POSIX shell scripts.
type tracer struct {
	variables map[string]value
	files     map[string]origin
	functions map[string]*syntax.Stmt
	// parsed counts the bytes that were parsed or expanded.
	parsed int
	// runs holds the origins of the text that is run as code.
	runs origin
	// commands holds each simple command that was met, behind its launchers.
	commands [][]string
}

func newTracer() *tracer {
	return &tracer{variables: map[string]value{}, files: map[string]origin{}, functions: map[string]*syntax.Stmt{}}
}

// commandLine parses the script that a command gives to a POSIX shell, and searches its other words.
func (t *tracer) commandLine(argv []string) {
	if command := behindLaunchers(argv); len(command) > 0 {
		t.commands = append(t.commands, command)
	}
	if i := scriptIndex(argv); i > 0 && t.script(argv[i]) {
		argv = slices.Delete(slices.Clone(argv), i, i+1)
	}
	t.runs |= split(argv).runs()
}

// scriptIndex finds the argument of a POSIX shell's -c, or gives -1.
func scriptIndex(argv []string) int {
	shell := slices.IndexFunc(argv, isPOSIXShell)
	for i := shell + 1; shell >= 0 && i+1 < len(argv) && strings.HasPrefix(argv[i], "-"); i++ {
		if !strings.HasPrefix(argv[i], "--") && strings.Contains(argv[i], "c") && !strings.HasPrefix(argv[i+1], "-") {
			return i + 1
		}
	}
	return -1
}

// script traces a script, and reports whether it could be parsed.
func (t *tracer) script(text string) bool {
	if t.parsed += len(text) + 1; len(text) > maxScriptBytes || t.parsed > maxParsedBytes {
		return false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err == nil {
		t.nested(file, 0)
	}
	return err == nil
}

// nested traces the statements inside any node, and gives the origins of their output.
func (t *tracer) nested(parent syntax.Node, input origin) (output origin) {
	syntax.Walk(parent, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Stmt:
			output |= t.statement(n, input)
		case *syntax.Assign:
			t.assign(n)
		default:
			return true
		}
		return false
	})
	return output
}

func (t *tracer) statement(s *syntax.Stmt, input origin) (output origin) {
	var receivers []*syntax.Word
	for _, r := range s.Redirs {
		switch r.Op {
		case syntax.RdrIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
			source, body := t.word(r.Word, input), t.word(r.Hdoc, input)
			input |= t.content(source) | body.origin | split([]string{source.text, body.text}).runs()
		default:
			receivers = append(receivers, r.Word)
		}
	}
	switch c := s.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		output = t.call(c, input)
	case *syntax.BinaryCmd:
		if output = t.statement(c.X, input); c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
			output = t.statement(c.Y, output)
		} else {
			output |= t.statement(c.Y, input)
		}
	case *syntax.FuncDecl:
		if t.statement(c.Body, 0); c.Name != nil {
			t.functions[c.Name.Value] = c.Body
		}
	default:
		output = t.nested(c, input)
	}
	for _, receiver := range receivers {
		t.write(output, t.word(receiver, output).text)
	}
	return output
}

func (t *tracer) write(content origin, names ...string) {
	for _, name := range names {
		if !strings.HasPrefix(name, "/dev/") && strings.Trim(name, "-012") != "" {
			t.files[path.Base(name)] |= content
		}
	}
}

// content gives the origins of a word, and of the file that it may name.
func (t *tracer) content(v value) origin { return v.origin | t.files[path.Base(v.text)] }

func (t *tracer) assign(a *syntax.Assign) {
	if a.Array != nil {
		t.nested(a.Array, 0)
	}
	if v := t.word(a.Value, 0); a.Name != nil && !a.Naked {
		v.origin |= t.variables[a.Name.Value].origin // either branch of a condition may have run
		t.variables[a.Name.Value] = v
	}
}

func (t *tracer) word(w *syntax.Word, input origin) value {
	if w == nil {
		return value{}
	}
	return t.join(w.Parts, input)
}

func (t *tracer) join(parts []syntax.WordPart, input origin) (joined value) {
	var text strings.Builder
	for _, part := range parts {
		var v value
		switch part := part.(type) {
		case *syntax.Lit:
			v.text = strings.ReplaceAll(part.Value, `\`, "")
		case *syntax.SglQuoted:
			v.text = part.Value
			if unescaped, err := strconv.Unquote(`"` + part.Value + `"`); part.Dollar && err == nil {
				v.text = unescaped
			}
		case *syntax.DblQuoted:
			v = t.join(part.Parts, input)
		case *syntax.ParamExp:
			v = t.parameter(part, input)
		default:
			v.origin = t.nested(part, input)
		}
		text.WriteString(v.text)
		joined.origin |= v.origin
	}
	joined.text = text.String()
	return joined
}

func (t *tracer) parameter(p *syntax.ParamExp, input origin) value {
	if p.Param == nil {
		return value{origin: t.nested(p, input)}
	}
	v, known := t.variables[p.Param.Value]
	if t.parsed += len(v.text); !known || t.parsed > maxParsedBytes {
		v.text = "$" + p.Param.Value
	}
	if p.Exp != nil {
		fallback := t.word(p.Exp.Word, input)
		if v.origin |= fallback.origin; !known && fallback.text != "" {
			v.text = fallback.text
		}
	}
	if p.Param.Value == "IFS" {
		v.text = " "
	}
	return v
}

// Split splits a command line into words, as a POSIX shell would.
func Split(line string) (words []string) {
	if len(line) > maxScriptBytes {
		return strings.Fields(line)
	}
	t := newTracer()
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(line)) {
		if err != nil {
			return strings.Fields(line)
		}
		words = append(words, t.word(word, 0).text)
	}
	return words
}
