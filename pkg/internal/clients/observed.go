package clients

import (
	"fmt"
	"slices"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// The limits that several of the clients that can be run were seen to have.

const (
	oneName         = "Of two tools with one name, it keeps one."
	emptyCursorText = `It takes a nextCursor of "" for a further page, and drops the server when that repeats.`
	structuredText  = "When a result has structuredContent, the model does not see its text."
	passedOnText    = "It passes on a schema that is invalid or incomplete, which a model's API may refuse."
	mendSchema      = "correct the keyword that the finding names"
)

func emptyCursor() check {
	return serverThat("an empty nextCursor", func(s *Server) bool {
		return slices.ContainsFunc(s.probe.Eras(), func(e *record.Era) bool { return e.Lists["tools/list"] != nil && e.Lists["tools/list"].EmptyCursor })
	}).mend("leave it out of the last page")
}

// pagesOver does not count the empty pages at a list's end, nor a page that repeats.
func pagesOver(most int) check {
	return serverThat(fmt.Sprintf("tools on over %s", text.Plural(most, "page")), func(s *Server) bool {
		return s.probe.Tools != nil && slices.ContainsFunc(s.probe.Eras(), func(e *record.Era) bool {
			list := e.Lists["tools/list"]
			return list != nil && list.Pages-list.EmptyPages > most
		})
	}).mend("list them all at once")
}

// sameNames also finds the tools with a trait that gives them one name in the client.
func sameNames(also ...record.Trait) check {
	return withTrait("tool", "with another's name", append(also, record.TraitNameRepeated)...).mend("rename one")
}

func inputNotObject() check {
	return schemas("not of type object", record.TraitRootNotObject).mend(`set "type": "object"`)
}

func withKeywordsBeyond(problem string, kept ...string) check {
	return toolsThat("schema", problem, func(t *record.ToolFacts) bool {
		return slices.ContainsFunc(t.Keywords, func(keyword string) bool { return !slices.Contains(kept, keyword) })
	})
}

func passedOn(traits ...record.Trait) check {
	c := schemas("that a model's API may refuse", traits...).within(BeyondRun)
	c.costly = true
	return c
}

// resultsThat reads the planned calls, since a client is told to make only those.
func resultsThat(problem string, holds func(*record.CallReport) bool) check {
	return check{Reach: InCalls, server: func(s *Server) string {
		count := 0
		for i := range min(len(s.probe.Calls), len(s.Plan.Calls)) {
			if s.Plan.Calls[i].Tool != "" && holds(&s.probe.Calls[i]) {
				count++
			}
		}
		if count == 0 {
			return ""
		}
		return text.Plural(count, "result") + " " + problem
	}}
}

func resultsOver(characters int) check {
	c := resultsThat("cut short", func(c *record.CallReport) bool { return c.Characters > characters }).mend("return less")
	c.costly = true
	return c
}

func textBesideStructured() check {
	return resultsThat("losing its text", func(c *record.CallReport) bool { return c.Structured == record.StructuredApart })
}
