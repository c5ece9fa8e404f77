package fix

import (
	"slices"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/document"
	"mcplumb/pkg/internal/edit"
	"mcplumb/pkg/internal/launch"
	"mcplumb/pkg/internal/text"
)

func (e *entry) commandKey() string {
	if e.Get("command") == nil {
		return "cmd"
	}
	return "command"
}

const (
	// plainText has none of the characters to which a shell gives a meaning. A backslash before a letter is part of a Windows path.
	plainText  = "[^\\s\"'|&;<>()`$\\\\*?~#]|\\\\\\w"
	quotedText = "\"(?:" + variable + "|[^\"`$\\\\]|\\\\\\w)*\"|'[^'$]*'"
	variable   = `\$\{\{[^{}]*\}\}|\$\{[^{}\s]*\}`
)

var (
	commandWord = text.Pattern(`(?:` + variable + `|` + plainText + `|` + quotedText + `)+`)
	quotes      = text.Pattern(`"([^"]*)"|'([^']*)'`)
	// spacedPath may be one program in a folder with a space in its name, as /opt/my tools/server is.
	spacedPath = text.Pattern(`^(?:/|[A-Za-z]:\\|\./)\S* +(?:\w[^\s/\\]* +)*\w[^\s/\\:]*[/\\]`)
)

// words splits a command line that needs no shell, or gives nil.
func words(line string) []string {
	found := commandWord().FindAllString(line, -1)
	if len(found) < 2 || strings.Contains(found[0], "=") || strings.Trim(commandWord().ReplaceAllString(line, ""), " \t") != "" ||
		spacedPath().MatchString(line) && !launch.IsRuntime(found[0]) {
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
	return newRepair(what, edit.Set(program, edit.String(words[0])), edit.Insert(list, index, edit.Strings(words[1:]...).Children...))
}

// reshapeCommand turns a list into a command and args, or the reverse for a client that wants one list.
func (e *entry) reshapeCommand() *repair {
	if command := e.Get("command"); e.dialect.CommandList && command.Is(document.String) {
		list := edit.List(slices.Concat([]*document.Node{command}, e.Get("args").Items())...)
		return newRepair("make command a list, with the arguments in it", edit.Set(e.path.To("command"), list), edit.Remove(e.path.To("args")))
	}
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
	// terminalFlag may be a cluster of switches, such as -itP.
	terminalFlag = text.Pattern(`^(?:-[idqP]*t[idqP]*|--tty(?:=true)?)$`)
	inputFlag    = text.Pattern(`^(?:-i|--interactive(?:=true)?)$`)
)

// dropTerminal takes -t away from a container, and leaves it the -i that a stdio server needs.
func (e *entry) dropTerminal(member string) *repair {
	at := e.argument(member)
	if at == nil || !terminalFlag().MatchString(at.In(e.Node).Str()) {
		return nil
	}
	flag, others := at.In(e.Node).Text, ""
	if !strings.HasPrefix(flag, "--") {
		others = strings.Replace(flag[1:], "t", "", 1)
	}
	if !strings.Contains(others, "i") && !slices.ContainsFunc(e.plan.Args, inputFlag().MatchString) {
		others = "i" + others
	}
	if others == "" {
		return newRepair("remove "+flag, edit.Remove(e.path.To(at...)))
	}
	return e.set("replace "+flag+" with -"+others, at, "-"+others)
}
