package report

import (
	"fmt"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/verdict"
	"mcplumb/pkg/render/internal/phrase"
)

// describeUse says how many tools were called, since a pass may mean only that they were listed.
func describeUse(use verdict.ToolUse) string {
	switch {
	case use.Unlisted && use.Called == 0:
		return "no tool was called"
	case use.Unlisted:
		return text.Plural(use.Called, "tool") + " called"
	case use.Listed == 0:
		return ""
	case use.Called == 0:
		return fmt.Sprintf("no tool was called (0 of %d)", use.Listed)
	}
	return fmt.Sprintf("%d of %s called", use.Called, text.Plural(use.Listed, "tool"))
}

func (r *Report) toolsCalled() string {
	var total verdict.ToolUse
	for _, s := range r.Servers {
		total.Listed, total.Called = total.Listed+s.Use.Listed, total.Called+s.Use.Called
		total.Unlisted = total.Unlisted || s.Use.Unlisted
	}
	return describeUse(total)
}

// ToolsCalled also says how to call the others. It is empty for a server without tools.
func (s *Subject) ToolsCalled() string {
	hint := phrase.If(s.Use.Called < s.Use.Listed, "--call NAME JSON calls one")
	if s.Use.Untried > 0 && !s.Plan.CallReadOnly {
		hint = fmt.Sprintf("--call-read-only --allow-calls tries %d more", s.Use.Untried)
	}
	return phrase.Join([]string{describeUse(s.Use), hint}, "; ")
}
