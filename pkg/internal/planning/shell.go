package planning

import (
	"maps"
	"slices"
	"strings"

	"mcplumb/pkg/record"
)

// words is a command line in lower case and without quotes, split at spaces
// and around the shell's operators. It is for spotting patterns, not for running.
type words []string

func commandLine(p *record.Plan) words {
	line := split(append([]string{p.Command}, p.Args...))
	if line.wrapsShell() {
		// A shell can run what its environment holds.
		for _, name := range slices.Sorted(maps.Keys(p.Env)) {
			line = append(append(line, ";"), split([]string{p.Env[name]})...)
		}
	}
	return line
}

func split(values []string) words {
	var spaced strings.Builder
	for _, value := range values {
		for _, r := range strings.ToLower(withDefaults(value)) {
			switch r {
			case '"', '\'', '^':
			case '|', ';', '&', '(', ')', '`':
				spaced.WriteString(" " + string(r) + " ")
			default:
				spaced.WriteRune(r)
			}
		}
		spaced.WriteByte(' ')
	}
	return strings.Fields(operators.Replace(spaced.String()))
}

// operators gives every kind of substitution one spelling, and keeps || from reading as a pipe.
var operators = strings.NewReplacer("|  |", ";", "$ (", " (", "< (", " (", "`", "(", "${ifs}", " ", "$ifs", " ")

// named reports whether a word starts one of these programs, by any path or version.
func named(word string, programs ...string) bool {
	is := func(name string) bool {
		name = strings.TrimSuffix(name, ".exe")
		return slices.Contains(programs, name) || slices.Contains(programs, strings.TrimRight(name, "0123456789."))
	}
	word = word[strings.LastIndexByte(word, '/')+1:]
	// A backslash is a Windows separator, or a shell's escape.
	return is(word[strings.LastIndexByte(word, '\\')+1:]) || is(strings.ReplaceAll(word, `\`, ""))
}

func isPowerShell(word string) bool { return named(word, "powershell", "pwsh") }

func isShell(word string) bool {
	return named(word, "sh", "bash", "zsh", "dash", "ash", "ksh", "fish", "csh", "tcsh", "cmd", "$shell") || isPowerShell(word)
}

func isEvaluator(word string) bool {
	return isShell(word) || named(word, "eval", "source", "iex", "invoke-expression")
}

func isInterpreter(word string) bool {
	return isEvaluator(word) || named(word, "python", "node", "perl", "ruby", "php", "deno", "bun")
}

// isLauncher knows the programs that run their arguments as a command.
func isLauncher(word string) bool {
	return named(word, "env", "sudo", "doas", "exec", "nohup", "busybox", "xargs", "command", "time", "timeout", "nice", "setsid", "wsl")
}

// program skips launchers, with their options, to the word that names what runs.
func (w words) program() string {
	for i, word := range w {
		isUser := i > 0 && w[i-1] == "-u"
		if !isLauncher(word) && !isUser && !strings.ContainsAny(word[:1], "-&({0123456789") && !strings.Contains(word, "=") {
			return word
		}
	}
	return ""
}

func takesScript(option string) bool {
	return slices.Contains([]string{"/c", "/k", "-command", "-e", "--eval"}, option) ||
		option[0] == '-' && len(option) <= 4 && strings.HasSuffix(option, "c")
}

// HidesCode reports whether masking took operators out of an inline script.
// What is withheld is neither reviewed nor in the digest, so it must be data.
func HidesCode(masked, revealed *record.Plan) bool {
	operatorCount := func(s string) (n int) {
		for _, operator := range "`(;|&<>\n" {
			n += strings.Count(s, string(operator))
		}
		return n
	}
	interpreted, inScript := slices.ContainsFunc(split([]string{masked.Command}), isInterpreter), false
	for i, arg := range masked.Args {
		if inScript && operatorCount(arg) != operatorCount(revealed.Args[i]) {
			return true
		}
		if words := split([]string{arg}); len(words) == 1 {
			inScript = inScript || interpreted && takesScript(words[0])
			interpreted = interpreted || isInterpreter(words[0])
		}
	}
	return false
}

func (w words) wrapsShell() bool {
	for i := 1; i < len(w); i++ {
		if takesScript(w[i]) && isShell(w[i-1]) {
			return true
		}
	}
	return isShell(w.program())
}

func (w words) encoded() bool {
	if i := slices.IndexFunc(w, isPowerShell); i >= 0 {
		for _, word := range w[i+1:] {
			option, _, _ := strings.Cut(strings.TrimLeft(word, "-/–—"), ":")
			if option == "file" {
				break // the rest belongs to the script
			}
			if !strings.HasPrefix(word, option) && option != "" && (option == "ec" || strings.HasPrefix("encodedcommand", option)) {
				return true
			}
		}
	}
	decodes := func(i int) bool {
		return named(w[i], "base64", "base32", "basenc", "xxd", "openssl") && slices.ContainsFunc(w[i+1:min(i+5, len(w))], func(option string) bool {
			return strings.HasPrefix(option, "-d") || strings.HasPrefix(option, "--d") || strings.HasPrefix(option, "-r") && named(w[i], "xxd")
		})
	}
	return slices.Contains(w, "-encodedcommand") || w.runsOutputOf(decodes) ||
		w.evaluates("frombase64string", "b64decode", "atob", "decode64", "base64_decode", "decode_base64", ",base64", "fromhex")
}

func (w words) runsDownload() bool {
	downloads := func(i int) bool {
		return named(w[i], "curl", "wget", "fetch", "aria2c", "iwr", "irm", "invoke-webrequest", "invoke-restmethod")
	}
	return w.runsOutputOf(downloads) || w.evaluates("downloadstring", "urlopen", "requests.get")
}

// runsOutputOf reports whether a producer is piped into an interpreter, or substituted into one.
func (w words) runsOutputOf(produces func(i int) bool) bool {
	const lookAhead = 16
	producing, substituted := false, false
	for i, word := range w {
		switch {
		case word == "(" && i > 0:
			substituted = substituted || isInterpreter(w[i-1]) || slices.Contains([]string{".", "<", "<<<"}, w[i-1]) ||
				i > 1 && w[i-1][0] == '-' && isInterpreter(w[i-2])
		case word == ")":
			substituted = false
		case word == ";", word == "&" && i > 0 && w[i-1] == "&":
			producing = false
		case word == "|" && producing && isInterpreter(w[i+1:min(i+lookAhead, len(w))].program()):
			return true
		case produces(i):
			producing = true
			if substituted {
				return true
			}
		}
	}
	return false
}

// evaluates reports whether inline code both calls one of these functions and runs text as code.
func (w words) evaluates(functions ...string) bool {
	calls, runs := false, false
	for i, word := range w {
		calls = calls || slices.ContainsFunc(functions, func(name string) bool { return strings.HasSuffix(word, name) }) ||
			word == "base64" && i > 0 && strings.HasSuffix(w[i-1], ",") && slices.Contains(functions, ",base64")
		called := i+1 < len(w) && w[i+1] == "("
		runs = runs || named(word, "iex", "invoke-expression") || called && named(word, "eval", "exec", "function")
	}
	return calls && runs
}
