package audit

import (
	"maps"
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
	facts := f.shellFacts(code, record.PackageShellOption, record.PackageRoutineShell, "it starts a program through a shell", shellOptions(code))
	// The pattern is slow, and few files name either shell.
	if lower := strings.ToLower(code); !strings.Contains(lower, "cmd") && !strings.Contains(lower, "powershell") && !strings.Contains(lower, "pwsh") {
		return facts
	}
	isComparison := func(offset int) bool { return strings.HasSuffix(strings.TrimRight(code[:offset], " "), "==") }
	offsets := slices.DeleteFunc(starts(shellCommand().FindAllStringIndex(code, -1)), isComparison)
	return append(facts, f.shellFacts(code, record.PackageShellCommand, record.PackageRoutineCommand, "it hands a command line to cmd or PowerShell", offsets)...)
}

var (
	// onlyOnWindows is how npm's and other .cmd launchers have to be started.
	onlyOnWindows = text.Pattern(`^\.?shell["']?\s*[:=]\s*[\w.()]*(?:platform(?:\(\))?\s*===?|(?i:is_?win))`)
	toolingScript = text.Pattern(`(?i)(?:^|[-_.])(?:(?:un|post|pre)?install(?:er)?|setup|build|release|publish|bump|bootstrap)[-_.]`)
	// fixedCall is the arguments of a call whose command line is all literal, up to its options.
	fixedCall = text.Pattern(`^\((?:[\s,\[\]]|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`[^`$]*`" + `)+[{)]`)
)

// shellFacts sets apart the places where nothing shows that outside text can reach the shell.
func (f file) shellFacts(code string, kind, routine record.PackageFactKind, detail string, offsets []int) (facts []fact) {
	const minified = 1000
	byReason := map[string][]int{}
	for _, offset := range offsets {
		reason := ""
		switch call := openCall(code[:offset+1]); {
		case call >= 0 && fixedCall().MatchString(code[call:min(len(code), offset+minified)]):
			reason = ", with a fixed command line"
		case onlyOnWindows().MatchString(code[offset:min(len(code), offset+100)]):
			reason = ", only on Windows"
		case len(lineAt(code, offset)) >= minified:
			reason = ", in bundled code"
		case toolingScript().MatchString(filepath.Base(f.path)):
			reason = ", in a script for building or installing"
		}
		byReason[reason] = append(byReason[reason], offset)
	}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		if reason != "" {
			kind = routine
		}
		facts = append(facts, f.factsAt(kind, detail+reason, byReason[reason]...)...)
	}
	return facts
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
	const maxName = 40
	call := max(0, openCall(code))
	return code[max(0, call-maxName):call]
}

// openCall finds that parenthesis, or gives -1.
func openCall(code string) int {
	const maxCall = 1000
	for i, depth := len(code)-1, 0; i >= max(0, len(code)-maxCall); i-- {
		switch code[i] {
		case ')':
			depth++
		case '(':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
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
