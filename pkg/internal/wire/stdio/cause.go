package stdio

import (
	"bufio"
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// sign is the wording by which a line shows a cause.
type sign struct {
	cause   record.Cause
	pattern func() *regexp.Regexp
}

func signOf(cause record.Cause, wordings ...string) sign {
	return sign{cause, text.Pattern(strings.Join(wordings, "|"))}
}

const (
	lacking = `(?i:missing|required|not (?:been )?(?:set|defined|found|provided|configured|specified|present)|must be (?:set|provided|defined|specified)|unset|undefined|is empty)`
	setting = `(?:\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b|(?i:env(?:ironment)?[ _-]?var\w*|api[ _-]?key|\btoken\b|credentials?))`
)

// toolSigns are the messages of runtimes, shells, package managers and argument parsers. The first that fits a line counts.
var toolSigns = []sign{
	signOf(record.CauseLineEnds, `\^M: bad interpreter`, `env: .{1,20}(?:\\r|\r).{0,3}: No such file`, `\$'\\r': command not found`, `\r: not found`),
	signOf(record.CauseOldRuntime,
		`(?i)\b(?:requires?|needs?) (?:at least )?(?:a different )?(?:node(?:\.?js)?|python|go|java|bun|deno)\b[ :]*(?:version )?[v>=^~ ]*\d`,
		`(?i)\b(?:node(?:\.?js)?|python) (?:version )?[v>= ]*\d[\d.x]*\+? (?:or (?:higher|later|newer|above) )?is (?:required|not supported|too old)`,
		`(?i)unsupported (?:node(?:\.?js)?|python) version`, `does not satisfy Python`, `UnsupportedClassVersionError`, `You must install or update \.NET`,
		"version `GLIBC(?:XX)?_[\\d.]+' not found", `ERR_UNKNOWN_BUILTIN_MODULE`, `Cannot find (?:module|package) '(?:node:|(?:fs|stream|timers)/promises')`,
		`module 'node:\S+ does not provide an export`, `SyntaxError: Unexpected token '?(?:\?|\.|\?\?=|\|\|=|with)'?$`,
		`ReferenceError: (?:fetch|Headers|Request|Response|File|Blob|FormData|AbortController|(?:Readable|Writable|Transform)Stream|structuredClone|crypto) is not defined`,
		`TypeError: .*\.(?:replaceAll|at|hasOwn|findLast|toSorted|toReversed|withResolvers|groupBy) is not a function`,
		`unsupported operand type\(s\) for \|: '(?:type|\w*Meta\w*|types\.GenericAlias)'`, `'type' object is not subscriptable`, `No module named '?(?:tomllib|zoneinfo|dataclasses)\b`,
		`cannot import name '\w+' from '(?:typing|enum|datetime|asyncio)'`, `future feature annotations is not defined`),
	signOf(record.CauseWrongBuild, `NODE_MODULE_VERSION`, `(?i)exec format error`, `invalid ELF header`, `incompatible architecture`, `Bad CPU type`, `no matching manifest for`),
	signOf(record.CauseNoEngine, `(?i)(?:cannot|failed to) connect to (?:the docker (?:daemon|API)|podman)`),
	signOf(record.CausePortInUse, `EADDRINUSE`, `(?i)(?:address|port(?: \d+)?) (?:is )?already (?:in use|allocated)`),
	signOf(record.CauseNoPackage,
		`npm (?:error|ERR!) (?:code (?:E404|ETARGET|ENOVERSIONS)|404|notarget|could not determine executable)`, `ERR_PNPM_(?:FETCH_404|NO_MATCHING_VERSION)`,
		`not found in the package registry`, `No solution found when resolving`, `No matching distribution found`, `is not provided by package`,
		`pull access denied`, `manifest (?:unknown|for \S+ not found)`),
	signOf(record.CauseNoDownload,
		`npm (?:error|ERR!) (?:network|code (?:ENOTCACHED|E40[137]|\w*CERT\w*)|.*\b(?:ENOTFOUND|EAI_AGAIN|ETIMEDOUT|ECONN\w+|ENETUNREACH)\b)`,
		"Failed to (?:fetch|download):? `", `Could not fetch URL`, `module lookup disabled`, `Error response from daemon: Get "`),
	signOf(record.CauseNoPermission, `\bE(?:ACCES|PERM|ROFS)\b`, `(?i)permission denied|operation not permitted|read-only file system`),
	signOf(record.CauseNoModule,
		`Cannot find (?:module|package) ['"][^/.]`, `Cannot find module '.*' imported from`, `Cannot find module '\.`, `ERR_PACKAGE_PATH_NOT_EXPORTED`, `No module named`, `ImportError: cannot import name`,
		`no required module provides package`, `missing go\.sum entry`, `package \S+ is not in std`, `ClassNotFoundException|NoClassDefFoundError`,
		`cannot load such file`, `error while loading shared libraries`, `Library not loaded`),
	signOf(record.CauseNoProgram,
		`: command not found`, `^\S+: (?:line )?\d+: (?:exec: )?\S+: not found`, `^\S*env: .*No such file`, `bad interpreter`, `spawn(?:Sync)? \S+ ENOENT`,
		`executable file not found`, `Failed to spawn`),
	signOf(record.CauseNoFile, `Cannot find module '/`, `\bENOENT\b`, `(?i)no such file|can't open file`, `Unable to access jarfile`, `go\.mod file not found`),
	signOf(record.CauseNoVariable, `KeyError: '[A-Z][A-Z0-9_]+'`, `: (?:unbound variable|parameter (?:null or )?not set)`, `validation errors? for \w*(?:Settings|Config)`, `\bNotPresent\b`),
	signOf(record.CauseBadArgument,
		`(?i)\b(?:unknown|unrecogni[sz]ed|unexpected|invalid|illegal|bad|no such) (?:shorthand )?(?:option|flag|argument|(?:sub)?command|choice)s?\b`,
		`flag provided but not defined`, `flag needs an argument`, `invalid value .* for (?:flag|'-)`, `arguments (?:are required|were not provided)`, `ERR_PARSE_ARGS`,
		`error: argument `, `(?i)missing (?:required )?(?:argument|option)`, `(?i)required (?:option|flag)`),
	signOf(record.CauseNoMemory, `(?i)out of memory`, `MemoryError`),
	signOf(record.CauseNoService,
		`\b(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ETIMEDOUT)\b`, `(?i)connection refused|connect call failed|no such host|name or service not known|failure in name resolution`),
}

// What a server's author may write. Being loose, these count only near the end.
var (
	lacksSetting = text.Pattern(setting + `.*` + lacking + `|(?:` + lacking + `|(?i:\b(?:set|provide|export|no|needs?|requires)\b)).*` + setting)
	usage        = text.Pattern(`(?i)^usage\b|\B--[a-z][\w-]+.* is required`)
)

// waitSigns show what a server does that neither answers nor ends.
var waitSigns = []sign{
	signOf(record.CauseServesHTTP, `(?i)\b(?:listening|running|serving|started|starting)\b.*(?:https?://|\bport:? \d|:\d{2,5}\b)`),
	signOf(record.CausePrompt, `(?i)\(y(?:es)?(?:/no?)?\)|\[y/n\]|ok to proceed|press (?:enter|any key)|(?:visit|open)\w* .*(?:URL|browser|https://)|(?:authori[sz]e|sign in|log in) .*(?:visit|https://)`),
	signOf(record.CauseDownloading, `(?i)^\s*(?:go: )?(?:downloading|downloaded|collecting|fetching|resolving dependencies)\b`, `will be installed`, `Unable to find image|Pulling from|Trying to pull`, `npm http fetch`),
}

var (
	// harmless is a line about something that the server got over.
	harmless = text.Pattern(`(?i)^\W*(?:npm )?(?:[\d:.,TZ/ +-]+\W*)?(?:warn(?:ing)?|info|debug|notice|hint)\b|\w+Warning:|"level":"(?:warn|info|debug)|\b(?:optional|falling back|using (?:the )?default|skipping|continuing|ignoring)\b`)
	// oldEngine is npm's warning, after which a package may well crash.
	oldEngine   = text.Pattern(`EBADENGINE|Unsupported engine`)
	syntaxError = text.Pattern(`^(?:Syntax|Indentation)Error\b|(?i:: syntax error)`)
	// badJSON is a SyntaxError in data, which the code has read.
	badJSON = text.Pattern(`is not valid JSON|in JSON at position|end of JSON input|after JSON at position`)
	// newSyntax is a line of source that an older Python or Node cannot parse.
	newSyntax = text.Pattern(`^\s*(?:match .*:$|except\*|type \w+ =|async def |(?:def|class) \w+\[)|:=|\?\?|\?\.|#\w+ ?[=;(]`)
	exception = text.Pattern(`^(?:[\w.]*(?:Error|Exception)(?: \[\w+\])?:|panic: |Exception in thread|Unhandled exception|thread '.*panicked)`)
)

// The exit codes of a shell, or of env, that cannot run a program.
const (
	shellCannotRun = 126
	shellNotFound  = 127
)

// cause classifies the output of a server that hung up, or never answered.
func (p *Process) cause(hungUp, unanswered bool) record.Cause {
	if !hungUp && !unanswered {
		return ""
	}
	logged, stray := p.LastLines()
	lines := append(stray, logged...)
	switch {
	case p.port != 0:
		return record.CauseServesHTTP
	case hungUp:
		return causeOfExit(lines, p.exitCode)
	case len(lines) == 0:
		return record.CauseSilent
	}
	return cmp.Or(lastSign(waitSigns, lines), lastSign(toolSigns, slices.DeleteFunc(lines, harmless().MatchString)), record.CauseUnknown)
}

func causeOfExit(lines []string, code int) record.Cause {
	complaints := slices.DeleteFunc(slices.Clone(lines), harmless().MatchString)
	// Tracebacks indent the source that they quote, and help texts their options.
	outer := slices.DeleteFunc(slices.Clone(complaints), func(line string) bool { return line[0] == ' ' || line[0] == '\t' })
	cause := cmp.Or(lastComplaint(outer), lastSign(toolSigns, complaints))
	crashed := cause == "" || cause == record.CauseException || cause == record.CauseSyntax
	switch {
	case crashed && slices.ContainsFunc(lines, oldEngine().MatchString), cause == record.CauseSyntax && slices.ContainsFunc(lines, newSyntax().MatchString):
		return record.CauseOldRuntime
	case cause == record.CauseNoFile && slices.ContainsFunc(lines, func(line string) bool { return strings.HasSuffix(line, "in _execute_child") }):
		return record.CauseNoProgram // of Python's subprocess
	case cause != "":
		return cause
	case code == shellNotFound:
		return record.CauseNoProgram
	case code == shellCannotRun:
		return record.CauseNoPermission
	case len(lines) == 0:
		return record.CauseSilent
	}
	return record.CauseUnknown
}

// lastComplaint reads from the end, since the last complaint is the one that a server did not get over.
func lastComplaint(lines []string) record.Cause {
	const nearEnd = 8
	var vague record.Cause
	for i, line := range slices.Backward(lines) {
		switch cause := signIn(toolSigns, line); {
		case cause != "":
			return cause
		case syntaxError().MatchString(line) && !badJSON().MatchString(line):
			return record.CauseSyntax
		case vague != record.CauseException && i >= len(lines)-nearEnd && lacksSetting().MatchString(line):
			if lastSign(toolSigns, lines[:i]) != record.CauseBadArgument { // or else the line is part of a help text
				return record.CauseNoVariable
			}
		case vague == "" && usage().MatchString(line):
			vague = record.CauseBadArgument
		case vague == "" && exception().MatchString(line):
			vague = record.CauseException
		}
	}
	return vague
}

func signIn(signs []sign, line string) record.Cause {
	for _, s := range signs {
		if s.pattern().MatchString(line) {
			return s.cause
		}
	}
	return ""
}

func lastSign(signs []sign, lines []string) record.Cause {
	for _, line := range slices.Backward(lines) {
		if cause := signIn(signs, line); cause != "" {
			return cause
		}
	}
	return ""
}

// causeOfRefusal looks at a file that the system would not run.
func causeOfRefusal(path string) record.Cause {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	first, _ := bufio.NewReader(file).ReadSlice('\n') // what was read is enough
	interpreter, isScript := strings.CutPrefix(string(first), "#!")
	words := strings.Fields(interpreter)
	switch {
	case isScript && strings.HasSuffix(interpreter, "\r\n"):
		return record.CauseLineEnds
	case !isScript && !text.Valid(first):
		return record.CauseWrongBuild
	case !isScript || len(words) == 0:
		return record.CauseSyntax
	}
	if _, err := os.Stat(words[0]); err != nil {
		return record.CauseNoProgram
	}
	return ""
}
