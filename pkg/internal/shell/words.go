package shell

import (
	"slices"
	"strings"
)

// words is a command line in lower case and without quotes, split at spaces and around
// the shell's operators. It finds patterns in what no POSIX shell parses: cmd,
// PowerShell, inline code and plain arguments.
type words []string

func split(values []string) words {
	var spaced strings.Builder
	for _, value := range values {
		for _, r := range strings.ToLower(value) {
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

func takesScript(option string) bool {
	return slices.Contains([]string{"/c", "/k", "-command", "-e", "--eval"}, option) ||
		option[0] == '-' && len(option) <= 4 && strings.HasSuffix(option, "c")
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
	return slices.Contains(w, "-encodedcommand") || w.runsOutputOf(w.decodes) ||
		w.evaluates("frombase64string", "b64decode", "atob", "decode64", "base64_decode", "decode_base64", ",base64", "fromhex")
}

// decodes reports whether the word at i starts a decoder.
func (w words) decodes(i int) bool {
	return named(w[i], "base64", "base32", "basenc", "xxd", "openssl") && slices.ContainsFunc(w[i+1:min(i+5, len(w))], func(option string) bool {
		return strings.HasPrefix(option, "-d") || strings.HasPrefix(option, "--d") || strings.HasPrefix(option, "-r") && named(w[i], "xxd")
	})
}

func (w words) holdsDecoder() bool {
	for i := range w {
		if w.decodes(i) {
			return true
		}
	}
	return false
}

// runs gives the origins of the text that the words run as code.
func (w words) runs() (code origin) {
	if w.encoded() {
		code |= decoded
	}
	if w.runsOutputOf(func(i int) bool { return isDownloader(w[i]) }) || w.evaluates("downloadstring", "urlopen", "requests.get") {
		code |= downloaded
	}
	return code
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
		case word == "|" && producing && w[i+1:min(i+lookAhead, len(w))].starts(isInterpreter):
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
