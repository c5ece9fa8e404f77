package rules

import (
	"fmt"
	"strconv"
	"strings"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

func adviceRules() []Rule {
	const citation = legacySpec + "server/tools#tool"
	return []Rule{{
		ID: "mcp.tool.description_missing", Severity: info, Clients: harmless,
		Summary:  "A tool has no description",
		Why:      "A model chooses a tool by its description.",
		Fix:      "Say what each tool does, and when to use it.",
		Example:  `{"name": "run", "inputSchema": {"type": "object"}}`,
		Citation: citation,
		seen:     toolsWith("no description", record.TraitNoDescription, record.TraitEmptyDescription),
	}, {
		ID: "mcp.tool.annotations_missing", Severity: info, Clients: harmless,
		Summary:  "A tool does not say whether it changes anything",
		Why:      "Clients must then take it to be destructive, and ask the user before each call.",
		Fix:      "Set annotations.readOnlyHint, and destructiveHint on the tools that are not read-only.",
		Example:  "A search tool without annotations",
		Citation: citation,
		seen:     toolsWith("neither readOnlyHint nor destructiveHint", record.TraitNoHints),
	}}
}

// toolsWith gives one finding for all the tools that have any of the traits.
func toolsWith(problem string, traits ...record.Trait) func(*view) []hit {
	const mostShown = 5
	return func(v *view) []hit {
		var shown []string
		count, hint := 0, ""
		for i, tool := range v.probe.Tools {
			if !tool.Facts.Has(traits...) {
				continue
			}
			count++
			switch {
			case count > mostShown:
			case tool.Name != "":
				shown = append(shown, strconv.Quote(tool.Name))
			default:
				shown, hint = append(shown, fmt.Sprint("index ", i)), namesHint
			}
		}
		if count == 0 {
			return nil
		}
		if count > mostShown {
			shown = append(shown, fmt.Sprintf("and %d more", count-mostShown))
		}
		return []hit{{
			message:  fmt.Sprintf("%s on %d of %s: %s%s", problem, count, text.Plural(len(v.probe.Tools), "tool"), strings.Join(shown, ", "), hint),
			evidence: record.Evidence{Method: "tools/list", Count: count},
		}}
	}
}
