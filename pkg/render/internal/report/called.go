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
	}
	return describeUse(total)
}

// ToolsCalled is empty for a server without tools.
func (s *Subject) ToolsCalled() string { return describeUse(s.Use) }

// ToolsCalledWithHint also says how to call the others.
func (s *Subject) ToolsCalledWithHint() string {
	hint := phrase.If(s.Use.Called < s.Use.Listed, "--call NAME JSON calls one")
	if s.Use.Untried > 0 && !s.Plan.CallReadOnly {
		hint = fmt.Sprintf("--call-read-only --allow-calls tries %d more", s.Use.Untried)
	}
	return phrase.Join([]string{s.ToolsCalled(), hint}, "; ")
}
