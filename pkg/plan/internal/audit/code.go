package audit

import (
	"path/filepath"
	"slices"
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// quoted matches a JavaScript string with this content.
func quoted(content string) string { return "[\"'`]" + content + "[\"'`]" }

const (
	cmd        = `(?:[^"'\n]*[\\/])?cmd(?:\.exe)?`
	powerShell = `(?:[^"'\n]*[\\/])?(?:powershell|pwsh)(?:\.exe)?`
	inlineFlag = `-(?:c|command|e|ec|enc|encodedcommand)`
)

var (
	// stringOrComment takes strings and regular expressions too, so that a // or a quote in one starts nothing.
	stringOrComment = text.Pattern(`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`(?:[^`\\\\]|\\\\(?s:.))*`" +
		`|[(,=:] */(?:[^*/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.)*\])(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.)*\])*/|\\.|//.*|/\*(?s:.*?)\*/`)

	importsChildProcess = text.Pattern(`(?:\bfrom|\bimport|[rR]equire\w*|getBuiltinModule)\s*\(?\s*` + quoted(`(?:node:)?child_process`))
	// shellOption's group is a value that can only mean the option. Minifiers write true as !0, and false as !1.
	shellOption = text.Pattern(`(?:\bshell["']?\s*:|\.shell\s*=)\s*(?:(true\b|!0|[\w.()]*(?:platform(?:\(\))?\s*[!=]==?|(?i:is_?win)))|[^\s=]\w*)`)
	turnsOff    = text.Pattern(`(?:\b(?:false|undefined|null|void|string|boolean)|!1)$`)
	// startsProgram ends with the name of a function of child_process, or of a wrapper for one.
	startsProgram = text.Pattern(`(?i)(?:spawn|exec)\w*\)?\s*$`)
	shellCommand  = text.Pattern(`(?i)` + strings.Join([]string{
		quoted(cmd) + `[^;]{0,200}?` + quoted(`/[ck]`),
		quoted(powerShell) + `[^;]{0,200}?` + quoted(inlineFlag),
		`\(\s*["'` + "`]" + cmd + `(?: +/\w)* +/[ck] `,
		`\(\s*["'` + "`]" + powerShell + `(?: +[\w-]+)*? +` + inlineFlag + ` `,
	}, "|"))
)

// checkCode looks at how JavaScript and TypeScript start other programs.
func (f file) checkCode() []fact {
	if !strings.Contains(f.text, "child_process") || isTest(f.path) {
		return nil
	}
	code := stringOrComment().ReplaceAllStringFunc(f.text, blankComment)
	if !importsChildProcess().MatchString(code) {
		return nil
	}
	facts := f.factsAt(record.PackageShellOption, "it starts a program through a shell", shellOptions(code)...)
	// The pattern is slow, and few files name either shell.
	if lower := strings.ToLower(code); !strings.Contains(lower, "cmd") && !strings.Contains(lower, "powershell") && !strings.Contains(lower, "pwsh") {
		return facts
	}
	isComparison := func(offset int) bool { return strings.HasSuffix(strings.TrimRight(code[:offset], " "), "==") }
	offsets := slices.DeleteFunc(starts(shellCommand().FindAllStringIndex(code, -1)), isComparison)
	return append(facts, f.factsAt(record.PackageShellCommand, "it hands a command line to cmd or PowerShell", offsets...)...)
}

// shellOptions takes a value such as "zsh" or a variable only inside a call that starts a program, since other objects have a shell too.
func shellOptions(code string) (offsets []int) {
	for _, at := range shellOption().FindAllStringSubmatchIndex(code, -1) {
		if at[2] >= 0 || !turnsOff().MatchString(code[at[0]:at[1]]) && startsProgram().MatchString(beforeCall(code[:at[0]])) {
			offsets = append(offsets, at[0])
		}
	}
	return offsets
}

// beforeCall gives the few bytes before the last parenthesis that is still open.
func beforeCall(code string) string {
	const maxCall, maxName = 1000, 40
	for i, depth := len(code)-1, 0; i >= max(0, len(code)-maxCall); i-- {
		switch code[i] {
		case ')':
			depth++
		case '(':
			if depth--; depth < 0 {
				return code[max(0, i-maxName):i]
			}
		}
	}
	return ""
}

func isTest(path string) bool {
	name := filepath.Base(path)
	return strings.Contains(name, ".test.") || strings.Contains(name, ".spec.")
}

// blankComment keeps offsets as they are.
func blankComment(token string) string {
	if token[0] != '/' {
		return token
	}
	return strings.Repeat(" ", len(token))
}
