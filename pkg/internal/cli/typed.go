package cli

import (
	"os"
	"regexp"
	"strings"
	"sync"

	"mcplumb/pkg/internal/text"
)

// commandVariable is set by the wrapper when it hands a command, such as fix, to the stage that has it.
const commandVariable = "MCPLUMB_COMMAND"

var isWrapped = sync.OnceValue(func() bool { return os.Getenv(positionVariable)+os.Getenv(commandVariable) != "" })

// rewordings take the names of stages out of advice, in this order.
var rewordings = []struct {
	pattern     func() *regexp.Regexp
	replacement string
}{
	{text.Pattern(`run probe first, or pass --plan-only`), "the run stopped before its checks were finished"},
	{text.Pattern(` In a pipeline, [^.]*\.`), ""},
	{text.Pattern(`((?:--[a-z-]+|the flag)(?: \S+)??) (?:to|of) (?:(?:both )?probe and sse-observe|probe|plan|score)\b`), "$1"},
	{text.Pattern(`(^|[ ("])(?:plan (fix|export|init)|score (rules|explain|clients|suppress|metrics)|probe (doctor))\b`), "${1}mcplumb $2$3$4"},
	{text.Pattern(`(^|[ ("])(?:plan|probe|score|render) (--[a-z])`), "${1}mcplumb $2"},
	{text.Pattern(`\b([Rr]un|[Gg]ive|file to|flags of) (?:plan|probe|score)\b`), "$1 mcplumb"},
}

// AsTyped fits advice to the command that was typed: the wrapper's user runs no stage.
func AsTyped(advice string) string {
	if !isWrapped() {
		return advice
	}
	return withoutStages(advice)
}

func withoutStages(advice string) string {
	has := func(word string) bool { return strings.Contains(advice, word) }
	if !has("plan") && !has("probe") && !has("score") && !has("render") {
		return advice
	}
	for _, r := range rewordings {
		advice = r.pattern().ReplaceAllString(advice, r.replacement)
	}
	return advice
}
