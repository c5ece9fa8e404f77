package fix

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/edit"
	"mcplumb/pkg/internal/text"
)

func (e *entry) commandKey() string {
	if e.Get("command") == nil {
		return "cmd"
	}
	return "command"
}

const (
	// plainText has none of the characters to which a shell gives a meaning.
	plainText  = "[^\\s\"'|&;<>()`$\\\\*?~#]"
	quotedText = "\"[^\"`$\\\\]*\"|'[^'$]*'"
	variable   = `\$\{\{[^{}]*\}\}|\$\{[^{}\s]*\}`
	word       = `(?:` + variable + `|` + plainText + `|` + quotedText + `|"(?:` + variable + "|[^\"`$\\\\])*\")+"
)

var (
	commandWord = text.Pattern(word)
	quotes      = text.Pattern(`"([^"]*)"|'([^']*)'`)
)

// words splits a command line that needs no shell, or gives nil.
func words(line string) []string {
	if strings.Trim(commandWord().ReplaceAllString(line, ""), " \t") != "" {
		return nil
	}
	found := commandWord().FindAllString(line, -1)
	if len(found) < 2 || strings.Contains(found[0], "=") {
		return nil
	}
	for i, word := range found {
		found[i] = quotes().ReplaceAllString(word, "$1$2")
	}
	return found
}

func (e *entry) splitCommand(string) *repair {
	path, command := e.path.To(e.commandKey()), e.Get(e.commandKey())
	if items := command.Items(); len(items) > 0 {
		split := words(items[0].Text)
		if split == nil {
			return nil
		}
		return e.replaceProgram("split the command into words", path.To("0"), path, 1, split)
	}
	split := words(command.Str())
	if split == nil {
		return nil
	}
	return e.replaceProgram("move the arguments from "+e.commandKey()+" to args", path, e.path.To("args"), 0, split)
}

// replaceProgram writes the first word as the program, and inserts the others into a list.
func (e *entry) replaceProgram(what string, program, list edit.Path, index int, words []string) *repair {
	return &repair{what, func(f *edit.File) error {
		err := f.Set(program, edit.String(words[0]))
		for i, word := range words[1:] {
			err = cmp.Or(err, f.Insert(list, index+i, edit.String(word)))
		}
		return err
	}}
}

// reshapeCommand is for a client that takes no list as its command.
func (e *entry) reshapeCommand() *repair {
	var split []string
	for _, item := range e.Get("command").Items() {
		split = append(split, item.Text)
	}
	if len(split) == 0 {
		return nil
	}
	return e.replaceProgram("make command a string, with the rest in args", e.path.To("command"), e.path.To("args"), 0, split)
}

// argument finds the word that a plan calls args.N, or gives nil.
func (e *entry) argument(member string) edit.Path {
	number, isArgument := strings.CutPrefix(member, "args.")
	index, err := strconv.Atoi(number)
	if !isArgument || err != nil {
		return nil
	}
	inCommand := max(0, len(e.Get("command").Items())-1)
	if index < inCommand {
		return edit.Path{"command", strconv.Itoa(index + 1)}
	}
	return edit.Path{"args", strconv.Itoa(index - inCommand)}
}

var (
	terminalFlag = text.Pattern(`^(?:-[it]*t[it]*|--tty(?:=true)?)$`)
	inputFlag    = text.Pattern(`^(?:-i|--interactive(?:=true)?)$`)
)

// dropTerminal takes -t away from a container, and leaves it the -i that a stdio server needs.
func (e *entry) dropTerminal(member string) *repair {
	at := e.argument(member)
	if at == nil || !terminalFlag().MatchString(at.In(e.Node).Str()) {
		return nil
	}
	flag, path := at.In(e.Node).Text, e.path.To(at...)
	if slices.ContainsFunc(e.plan.Args, inputFlag().MatchString) && flag != "-it" && flag != "-ti" {
		return &repair{"remove " + flag, func(f *edit.File) error { return f.Remove(path) }}
	}
	return e.set("replace "+flag+" with -i", at, "-i")
}
