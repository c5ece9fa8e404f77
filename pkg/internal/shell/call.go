package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// call traces one simple command of a script, and gives the origins of its output.
func (t *tracer) call(c *syntax.CallExpr, input origin) origin {
	for _, a := range c.Assigns {
		t.assign(a)
	}
	args := t.arguments(c.Args, input)
	argv := make([]string, len(args))
	output := input
	for i, arg := range args {
		argv[i], output = arg.text, output|t.content(arg)
	}
	command := behindLaunchers(argv)
	if len(command) == 0 {
		return output
	}
	args, given := args[len(args)-len(command):], output
	program, words := strings.ToLower(command[0]), split(command)
	switch {
	case named(program, "echo", "printf"):
		return output | split(command[1:]).runs() // what it prints counts once something runs it
	case slices.ContainsFunc(words, isDownloader):
		output |= downloaded
		t.write(downloaded, savedAs(command)...)
	case words.holdsDecoder():
		output |= decoded
	}
	switch {
	case named(program, "tee", "cp", "mv"):
		t.write(output, command[1:]...)
	case named(program, "read"):
		t.variables[command[len(command)-1]] = value{origin: input}
	case named(program, "eval"):
		t.runs |= given
		if t.script(strings.Join(command[1:], " ")) {
			return output
		}
	case isInterpreter(program), program == ".", strings.HasPrefix(program, "$"):
		t.runs |= t.interpreted(args[1:], program, input)
	case isShell(command[len(command)-1]) && named(program, "docker", "podman", "ssh", "su", "chroot"):
		t.runs |= input
	}
	if t.runs |= args[0].origin; strings.Contains(program, "/") {
		t.runs |= t.content(args[0])
	}
	t.commandLine(argv)
	return output | t.function(command[0], input)
}

// arguments splits the first word, which may be a variable that holds a command line.
func (t *tracer) arguments(words []*syntax.Word, input origin) (args []value) {
	for _, word := range words {
		v := t.word(word, input)
		if fields := strings.Fields(v.text); len(args) == 0 && len(fields) > 1 {
			for _, field := range fields {
				args = append(args, value{field, v.origin})
			}
		} else {
			args = append(args, v)
		}
	}
	return args
}

// function traces a call of one of the script's own functions, though not from within itself.
func (t *tracer) function(name string, input origin) origin {
	body := t.functions[name]
	if body == nil || t.parsed > maxParsedBytes {
		return 0
	}
	t.parsed += int(body.End().Offset() - body.Pos().Offset())
	delete(t.functions, name)
	defer func() { t.functions[name] = body }()
	return t.statement(body, input)
}

// interpreted gives the origins of the code that an interpreter runs. What it
// reads besides a script of its own is only data.
func (t *tracer) interpreted(args []value, program string, input origin) (code origin) {
	if len(args) > 0 && strings.ContainsAny(args[0].text, "./") && !strings.HasPrefix(args[0].text, "-") && !namesInput(args[0].text) {
		return t.content(args[0])
	}
	if len(args) > 1 && args[0].text == "-m" && args[1].text == "json.tool" {
		return 0
	}
	filters := len(args) > 1 && named(program, "perl", "ruby") && slices.Contains([]string{"-pe", "-ne", "-lne", "-lpe", "-ane"}, args[0].text)
	if filters || len(args) > 1 && args[0].text != "" && takesScript(args[0].text) && !isShell(program) {
		evaluates := slices.ContainsFunc([]string{"exec", "eval", "system", "spawn", "popen", "function", "compile", "vm.", "subprocess"},
			func(name string) bool { return strings.Contains(strings.ToLower(args[1].text), name) })
		if !evaluates && !strings.HasPrefix(args[1].text, "$") && args[1].text != "" {
			return args[1].origin
		}
	}
	for _, arg := range args {
		if code |= t.content(arg); !strings.HasPrefix(arg.text, "-") && strings.ContainsAny(arg.text, "./") {
			break // the script, whose own arguments follow
		}
	}
	return code | input
}

func namesInput(file string) bool {
	return strings.HasSuffix(file, "/stdin") || strings.Contains(file, "/fd/")
}

// savedAs gives the files that curl or wget may write: the one it is told to, or the URL's last part.
func savedAs(command []string) (names []string) {
	usesRemoteName := named(command[0], "wget")
	for i, word := range command {
		isShort := strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--")
		usesRemoteName = usesRemoteName || isShort && strings.Contains(word, "O") || word == "--remote-name"
		option, name, joined := strings.Cut(word, "=")
		if !joined && i+1 < len(command) {
			name = command[i+1]
		}
		if strings.HasPrefix(option, "--output") || isShort && strings.HasSuffix(strings.ToLower(word), "o") {
			names = append(names, name)
		}
	}
	for _, word := range command {
		if usesRemoteName && strings.Contains(word, "://") {
			names = append(names, path.Base(word))
		}
	}
	return names
}
