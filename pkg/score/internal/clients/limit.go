package clients

import (
	"fmt"
	"slices"
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// Limit is one thing that some clients refuse or alter.
type Limit struct {
	ID string `json:"id"`
	// Text states the limit.
	Text string `json:"text"`
	// Verdict is what breaking it gives.
	Verdict record.Fit `json:"verdict"`
	evidence

	clients []record.ClientName
	test    test
}

// evidence is what a limit rests on.
type evidence struct {
	Source string `json:"source"`
	// Date is the month of the source, or that in which an undated one was read.
	Date       string     `json:"date"`
	Confidence confidence `json:"confidence"`
}

type confidence string

const (
	// run is behaviour seen by running the client.
	run        confidence = "run"
	sourceCode confidence = "source"
	// documented is the vendor's own word, at times through another's copy of it.
	documented confidence = "documentation"
	// reported is users' reports of the failure.
	reported confidence = "reports"
	// weak is a lone or outdated report, a third party's table, or no word either way. It never blocks.
	weak confidence = "weak"
)

const (
	blocked  = record.FitBlocked
	degraded = record.FitDegraded
	unknown  = record.FitUnknown
)

// test has one of its two checks.
type test struct {
	// server returns a few words on the breach, or nothing.
	server func(*facts) string
	// tool tells whether one tool breaks the limit. Those that do are counted as noun, and described by problem.
	tool          func(*facts, *record.ToolFacts) bool
	noun, problem string
	// prefixed marks a limit on the name that a client makes of the server's and the tool's.
	prefixed bool
	// mostTools is set by a limit on their number.
	mostTools int
}

// breach is empty for a limit that is kept.
type breach struct {
	message string
	// count is how many tools break the limit, and first is the position of the first.
	count, first int
}

func (t test) apply(f *facts) (b breach) {
	if t.server != nil {
		return breach{message: t.server(f)}
	}
	for i, tool := range f.probe.Tools {
		if tool.Facts != nil && t.tool(f, tool.Facts) {
			if b.count++; b.count == 1 {
				b.first = i
			}
		}
	}
	if b.count > 0 {
		b.message = text.Plural(b.count, t.noun) + " " + t.problem
	}
	return b
}

func serverThat(problem string, holds func(*facts) bool) test {
	return test{server: func(f *facts) string {
		if holds(f) {
			return problem
		}
		return ""
	}}
}

func toolsThat(noun, problem string, holds func(*record.ToolFacts) bool) test {
	return test{noun: noun, problem: problem, tool: func(_ *facts, t *record.ToolFacts) bool { return holds(t) }}
}

func withTrait(noun, problem string, traits ...record.Trait) test {
	return toolsThat(noun, problem, func(t *record.ToolFacts) bool { return t.Has(traits...) })
}

func withKeyword(problem string, keywords ...string) test {
	return toolsThat("schema", problem, func(t *record.ToolFacts) bool {
		return slices.ContainsFunc(t.Keywords, func(keyword string) bool { return slices.Contains(keywords, keyword) })
	})
}

// keywordsBeyond names the keywords, since a schema's author cannot guess which they are.
func keywordsBeyond(allowed ...string) test {
	return test{server: func(f *facts) string {
		const shown = 4
		var others []string
		for _, tool := range f.probe.Tools {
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

func namesOver(most int) test {
	return toolsThat("name", "too long", func(t *record.ToolFacts) bool { return t.NameLength > most })
}

// prefixedNames counts the names whose length, with the client's prefix, lies above least and at or below most.
func prefixedNames(problem string, least, most int, prefix func(*facts) int) test {
	return test{noun: "name", problem: problem, prefixed: true, tool: func(f *facts, t *record.ToolFacts) bool {
		length := prefix(f) + t.NameLength
		return length > least && length <= most
	}}
}

func toolsOver(most int) test {
	return test{mostTools: most, server: func(f *facts) string {
		if count := len(f.probe.Tools); count > most {
			return fmt.Sprintf("%d tools, over %d", count, most)
		}
		return ""
	}}
}

func startOver(seconds float64) test {
	return test{server: func(f *facts) string {
		if took := f.startMillis / 1000; took > seconds {
			return fmt.Sprintf("took %.0f s to start", took)
		}
		return ""
	}}
}
