package shell

import (
	"slices"
	"strings"
)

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

// IsPython reports whether a path names a Python interpreter.
func IsPython(word string) bool { return named(word, "python", "pypy") }

func isPowerShell(word string) bool { return named(word, "powershell", "pwsh") }

func isPOSIXShell(word string) bool { return named(word, "sh", "bash", "zsh", "dash", "ash", "ksh") }

func isShell(word string) bool {
	return isPOSIXShell(word) || isPowerShell(word) || named(word, "fish", "csh", "tcsh", "cmd", "$shell")
}

func isDownloader(word string) bool {
	return named(word, "curl", "wget", "fetch", "aria2c", "iwr", "irm", "invoke-webrequest", "invoke-restmethod")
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

// behindLaunchers skips launchers, with their options, to the command that they run.
func behindLaunchers(argv []string) []string {
	for i, word := range argv {
		isValue := i > 0 && argv[i-1] == "-u" || i > 1 && argv[i-1] == "-d" && named(argv[i-2], "wsl") // a user, or a distribution
		if word == "" || !isLauncher(word) && !isValue && !strings.ContainsAny(word[:1], "-&({0123456789") && !strings.Contains(word, "=") {
			return argv[i:]
		}
	}
	return nil
}

func (w words) starts(isProgram func(string) bool) bool {
	command := behindLaunchers(w)
	return len(command) > 0 && isProgram(command[0])
}
