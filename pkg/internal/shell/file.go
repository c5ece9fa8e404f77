package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// RunsFile reports whether a command line is a shell and a script file, with no inline code.
func RunsFile(argv []string) bool {
	for _, word := range argv[1:] {
		switch word = strings.ToLower(word); {
		case word == "" || takesScript(word):
			return false
		case word[0] != '-' && strings.ContainsAny(word, "./"):
			return isShell(strings.ToLower(argv[0])) && Operators(argv[0]+word) == 0
		}
	}
	return false
}

// Risk is a place in a script that runs code which no reviewer can read.
type Risk struct {
	Reason string
	Offset int
}

// Script is what a whole script does.
type Script struct {
	Risks []Risk
	// Started holds the words that may name another script that it runs.
	Started []string
}

var (
	fetchesOrDecodes = text.Pattern(`(?i)\b(?:curl|wget|aria2c|iwr|irm|invoke-(?:webrequest|restmethod)|downloadstring|urlopen|requests\.get|base(?:64|32|nc)|xxd|openssl|atob|b64decode|frombase64string|powershell|pwsh)\b`)
	inlineFetch      = text.Pattern(`(?i)urlopen|requests\.get|b64decode|atob|base64`)
	checksSum        = text.Pattern(`\b(?:sha(?:256|512)sum|shasum|cosign|gpg)\b`)
	// onlyText is a line of PowerShell or cmd that is a comment or a message.
	onlyText = text.Pattern(`(?i)^\s*(?:#|::|@?rem\b|["']|(?:@?echo|printf|throw|write-\w+)\b)`)
)

// Read traces a script one pipeline at a time. Unlike [Follow], it is for whole files,
// whose messages and search patterns often quote the very commands that are looked for.
func Read(script string) Script {
	// The parser recurses, so its input is bounded.
	if len(script) > maxParsedBytes {
		return ReadLines(script)
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return ReadLines(script)
	}
	r := scriptReader{verifies: checksSum().MatchString(script)}
	syntax.Walk(file, func(n syntax.Node) bool {
		if function, ok := n.(*syntax.FuncDecl); ok && function.End().Offset()-function.Pos().Offset() < maxEarlier {
			var source strings.Builder
			_ = syntax.NewPrinter().Print(&source, function) // to memory
			r.function(source.String())
		}
		statement, ok := n.(*syntax.Stmt)
		if !ok || !isPipeline(statement.Cmd) {
			return true
		}
		var line strings.Builder
		_ = syntax.NewPrinter().Print(&line, statement) // to memory
		if offset := int(statement.Pos().Offset()); line.Len() > maxScriptBytes {
			for _, risk := range ReadLines(script[offset:max(offset, int(statement.End().Offset()))]).Risks {
				r.Risks = append(r.Risks, Risk{risk.Reason, offset + risk.Offset})
			}
		} else {
			r.pipeline(line.String(), offset)
		}
		return false
	})
	return r.Script
}

// ReadLines is [Read] by words alone, for PowerShell, cmd, and what is too long to parse.
func ReadLines(script string) (s Script) {
	offset := 0
	for line := range strings.Lines(script) {
		if fetchesOrDecodes().MatchString(line) && !onlyText().MatchString(line) {
			for _, reason := range Follow([]string{"pwsh", "-command", line}, nil).Risks {
				s.Risks = append(s.Risks, Risk{reason, offset})
			}
		}
		offset += len(line)
	}
	return s
}

func isPipeline(command syntax.Command) bool {
	switch c := command.(type) {
	case *syntax.CallExpr, *syntax.DeclClause:
		return true
	case *syntax.BinaryCmd:
		return c.Op == syntax.Pipe || c.Op == syntax.PipeAll
	}
	return false
}

type scriptReader struct {
	Script
	// earlier holds the assignments and downloads so far, which a later command may run.
	earlier  string
	fetched  bool
	retraced int
	// verifies says that the script checks a digest or a signature, and so may run what it has saved.
	verifies bool
}

const maxEarlier, maxRetraced = 4 << 10, 200

// function keeps one that downloads, for the commands that call it. One that also runs the download is found by its own lines.
func (r *scriptReader) function(source string) {
	if len(r.earlier)+len(source) < maxEarlier && fetchesOrDecodes().MatchString(source) && ScriptRisks(source) == nil {
		r.earlier, r.fetched = r.earlier+source+"\n", true
	}
}

// runsURL reports whether a runtime fetches its own script, at no fixed version.
func runsURL(argv []string) bool {
	script := slices.IndexFunc(argv[1:], func(word string) bool { return word != "run" && !strings.HasPrefix(word, "-") }) + 1
	return named(argv[0], "deno", "uv") && strings.HasPrefix(argv[script], "http") && strings.Contains(argv[script], "://") && !strings.Contains(argv[script], "@")
}

func (r *scriptReader) pipeline(line string, offset int) {
	trace := Follow([]string{"sh", "-c", line}, nil)
	commands := trace.Commands[1:] // after sh itself
	starts := func(is func(string) bool) bool {
		return slices.ContainsFunc(commands, func(argv []string) bool { return is(strings.ToLower(argv[0])) })
	}
	evaluates := starts(func(program string) bool { return isEvaluator(program) || program == "." })
	fetches := starts(fetchesOrDecodes().MatchString)
	for _, argv := range commands {
		if program := strings.ToLower(argv[0]); isInterpreter(program) || program == "." || strings.ContainsAny(program, "/$") || named(program, "uv", "npx", "tsx") {
			r.Started = append(r.Started, argv...)
		}
	}
	risks := trace.Risks
	if inline := starts(isInterpreter) && inlineFetch().MatchString(line); !evaluates && !fetches && !inline {
		risks = nil // the words are only quoted
	}
	if risks == nil && slices.ContainsFunc(commands, runsURL) {
		risks = []string{record.RiskPipeInstall}
	}
	runsScript := evaluates || starts(func(program string) bool {
		return strings.HasSuffix(program, ".sh") || strings.Contains(program, "/") && !strings.Contains(program, "$") && !fetches
	})
	assigns := len(commands) == 0 && strings.Contains(line, "=") && !strings.Contains(line, " ")
	switch {
	case risks != nil || r.verifies:
	case runsScript && r.fetched && r.retraced < maxRetraced:
		r.retraced++
		risks = ScriptRisks(r.earlier + line)
	case (fetches || assigns) && len(r.earlier)+len(line) < maxEarlier:
		r.earlier, r.fetched = r.earlier+line+"\n", r.fetched || fetches
	}
	for _, reason := range risks {
		r.Risks = append(r.Risks, Risk{reason, offset})
	}
}
