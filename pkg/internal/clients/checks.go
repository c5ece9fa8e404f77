package clients

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"mcplumb/pkg/record"
)

// The words of limits that several clients have.
const (
	remoteOnly       = "It reaches only remote servers, and starts no command."
	legacyOnly       = "It speaks no revision after 2025-11-25."
	plainText        = "A tool's name has only letters, digits, _ and -."
	rewrittenText    = "Other characters than letters, digits, _ and - become _ in a tool's name."
	objectRoots      = "One inputSchema or outputSchema whose type is not object loses the whole list."
	objectProperties = "One property whose schema is true or false loses the whole list."

	serveHTTP   = "serve Streamable HTTP"
	serveLegacy = "also serve 2025-11-25"
	unbounded   = math.MaxInt
)

func stdioOnly() check {
	return serverThat("stdio only", func(s *Server) bool { return s.transport == stdio }).mend(serveHTTP)
}

func oldSSE() check {
	return serverThat("HTTP+SSE only", func(s *Server) bool { return s.transport == sse }).mend(serveHTTP)
}

func modernOnly() check { return serverThat("2026-07-28 only", (*Server).modernOnly).mend(serveLegacy) }

func revisionUnknown() Limit {
	return Limit{"revision.unknown", "Whether it speaks 2026-07-28 is not known.", unknown, nothingFound, modernOnly()}
}

func plainNames(also ...record.Trait) check {
	return withTrait("name", "with other characters", append(also, record.TraitNameDot, record.TraitNameSlash, record.TraitNameColon, record.TraitNameOther)...).mend("use letters, digits, _ and -")
}

func oddArgument() check {
	return withTrait("tool", "with an odd argument name", record.TraitArgumentName).mend("use up to 64 letters, digits, _ and -")
}

func rootNotObject() check {
	return schemas("not of type object", record.TraitRootNotObject, record.TraitOutputNotObject).mend(`set "type": "object"`)
}

func rootCombinator(also ...record.Trait) check {
	return schemas("with a combinator at the root", append(also, record.TraitRootCombinator)...).mend("move it into a property")
}

func booleanProperty() check {
	return schemas("with true or false as a property", record.TraitBooleanProperty, record.TraitOutputBooleanProperty).mend("write {} for true")
}

func noItems() check {
	return schemas("with an array that has no items", record.TraitArrayNoItems).mend("add items")
}

func typeArray() check { return schemas("with a list of types", record.TraitTypeArray) }

func uncompilableOutput() check {
	return withTrait("outputSchema", "that cannot be compiled", record.TraitOutputUncompilable)
}

func schemas(problem string, traits ...record.Trait) check {
	return withTrait("schema", problem, traits...)
}

func summarised(problem string, holds func(*record.CatalogSummary) bool) check {
	return serverThat(problem, func(s *Server) bool { return s.probe.Summary != nil && holds(s.probe.Summary) })
}

// around is the length of the server's name with what a client puts around it.
func around(affixes string) func(*Server) int {
	return func(s *Server) int { return len(affixes) + s.aliasLength }
}

func serverThat(problem string, holds func(*Server) bool) check {
	return check{server: func(s *Server) string {
		if holds(s) {
			return problem
		}
		return ""
	}}
}

func toolsThat(noun, problem string, holds func(*record.ToolFacts) bool) check {
	return check{noun: noun, problem: problem, tool: func(_ *Server, t *record.ToolFacts) bool { return holds(t) }}
}

func withTrait(noun, problem string, traits ...record.Trait) check {
	return toolsThat(noun, problem, func(t *record.ToolFacts) bool { return t.Has(traits...) })
}

func withKeyword(problem string, keywords ...string) check {
	return toolsThat("schema", problem, func(t *record.ToolFacts) bool {
		return slices.ContainsFunc(t.Keywords, func(keyword string) bool { return slices.Contains(keywords, keyword) })
	})
}

// keywordsBeyond names the keywords, since a schema's author cannot guess which they are.
func keywordsBeyond(allowed ...string) check {
	return check{server: func(s *Server) string {
		const shown = 4
		var others []string
		for _, tool := range s.probe.Tools {
			if tool.Facts == nil {
				continue
			}
			for _, keyword := range tool.Facts.Keywords {
				if len(others) < shown && !slices.Contains(allowed, keyword) && !slices.Contains(others, keyword) {
					others = append(others, keyword)
				}
			}
		}
		if others == nil {
			return ""
		}
		return "schemas use " + strings.Replace(strings.Join(others, ", "), "other", "unknown keywords", 1)
	}}
}

func namesOver(most int) check {
	return toolsThat("name", "too long", func(t *record.ToolFacts) bool { return t.NameLength > most }).mend("use a shorter name")
}

// prefixedNames counts the names whose length, with the client's prefix, lies above least and at or below most.
func prefixedNames(problem string, least, most int, prefix func(*Server) int) check {
	return check{noun: "name", problem: problem, fix: "use a shorter name for the tool or the server", Prefixed: true, tool: func(s *Server, t *record.ToolFacts) bool {
		length := prefix(s) + t.NameLength
		return length > least && length <= most
	}}
}

func toolsOver(most int) check {
	return check{mostTools: most, costly: true, fix: "offer fewer", server: func(s *Server) string {
		if count := s.probe.ModelTools(); count > most {
			return fmt.Sprintf("%d tools, over %d", count, most)
		}
		return ""
	}}
}

func startOver(seconds float64) check {
	return check{fix: "answer the handshake sooner", server: func(s *Server) string {
		if took := s.startMillis / 1000; took > seconds {
			return fmt.Sprintf("took %.0f s to start", took)
		}
		return ""
	}}
}
