package audit

import (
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
	// stringOrComment takes strings too, so that the // of a URL starts no comment.
	stringOrComment = text.Pattern(`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`(?:[^`\\\\]|\\\\(?s:.))*`" + `|\\.|//.*|/\*(?s:.*?)\*/`)

	importsChildProcess = text.Pattern(`(?:\bfrom|\bimport|[rR]equire\w*|getBuiltinModule)\s*\(?\s*` + quoted(`(?:node:)?child_process`))
	// Minifiers write true as !0.
	shellOption  = text.Pattern(`\bshell["']?\s*:\s*(?:true\b|!0|` + quoted(`[^"'\n]*(?:sh|cmd|powershell)(?:\.exe)?`) + `|[\w.()]*(?:platform(?:\(\))?\s*[!=]==?|(?i:is_?win)))`)
	shellCommand = text.Pattern(`(?i)` + strings.Join([]string{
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
	facts := f.factsAt(record.PackageShellOption, "it starts a program through a shell", starts(shellOption().FindAllStringIndex(code, -1))...)
	// The pattern is slow, and few files name either shell.
	if lower := strings.ToLower(code); !strings.Contains(lower, "cmd") && !strings.Contains(lower, "powershell") && !strings.Contains(lower, "pwsh") {
		return facts
	}
	isComparison := func(offset int) bool { return strings.HasSuffix(strings.TrimRight(code[:offset], " "), "==") }
	offsets := slices.DeleteFunc(starts(shellCommand().FindAllStringIndex(code, -1)), isComparison)
	return append(facts, f.factsAt(record.PackageShellCommand, "it hands a command line to cmd or PowerShell", offsets...)...)
}

func isTest(path string) bool {
	name := path[strings.LastIndexByte(path, '/')+1:]
	return strings.Contains(name, ".test.") || strings.Contains(name, ".spec.")
}

// blankComment keeps offsets as they are.
func blankComment(token string) string {
	if token[0] != '/' {
		return token
	}
	return strings.Repeat(" ", len(token))
}
