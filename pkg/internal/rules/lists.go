package rules

import (
	"fmt"
	"slices"

	"mcplumb/pkg/internal/protocol"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

var listMethods = []string{"tools/list", "resources/list", "resources/templates/list", "prompts/list", "tasks/list"}

const tasksSpec = legacySpec + "basic/utilities/tasks"

func listRules() []Rule {
	icon := breach{"list.icon-shape", "has an invalid icon"}
	annotations := breach{"list.annotations-shape", "an item has invalid annotations"}
	return slices.Concat([]Rule{{
		ID: "mcp.catalog.templates_missing", Severity: warn, parts: methodPart("resources/templates/list"),
		explains: []string{runtime + "resource_templates_list.invalid"},
		Summary:  "resources/templates/list is missing",
		Why:      "Clients ask for templates whenever resources are declared, and some show the error.",
		Fix:      "Answer it with an empty resourceTemplates array.",
		Example:  "Error -32601 from a server that declares resources",
		Citation: legacySpec + "server/resources#resource-templates",
		seen: eachList("resources/templates/list", func(l *record.List) string {
			if l.Last.Code == protocol.CodeUnknownMethod {
				return "is missing, although resources are declared"
			}
			return ""
		}),
	}},
		listPair(runtime+"tools_list", "tools/list", legacySpec+"server/tools#listing-tools", "A tool without an inputSchema",
			breach{"list.tools", "the result has no tools array"},
			breach{"tool.required-members", "lacks its name, or has a member of the wrong type"},
			breach{"tool.input-root-object", `has an inputSchema that is not an object schema with "type":"object"`},
			breach{"tool.schema-members", "has a schema whose properties or required has the wrong shape"},
			breach{"tool.output-root-object", `has an outputSchema without "type":"object"`},
			breach{"tool.output-is-schema", "has an outputSchema that is not an object"},
			breach{"tool.annotations-shape", "has annotations of the wrong type"}, icon),
		listPair(runtime+"resources_list", "resources/list", legacySpec+"server/resources#listing-resources", "A resource without a name",
			breach{"list.resources", "the result has no resources array"},
			breach{"list.resource-shape", "a resource lacks its uri or name, or has a member of the wrong type"},
			breach{"list.resource-uri", "a resource's uri is not a URI"}, annotations, icon),
		listPair(runtime+"resource_templates_list", "resources/templates/list", legacySpec+"server/resources#resource-templates", "A template without a uriTemplate",
			breach{"list.templates", "the resourceTemplates array is missing, or a template is malformed"}, annotations, icon),
		listPair(runtime+"prompts_list", "prompts/list", legacySpec+"server/prompts#listing-prompts", `"prompts": null`,
			breach{"list.prompts", "the result has no prompts array"},
			breach{"list.prompt-shape", "a prompt or one of its arguments is malformed"}, icon),
		listPair("mcp.conformance.tasks_list", "tasks/list", tasksSpec+"#listing-tasks", "A task without a status",
			breach{"task.list-shape", "the tasks array is missing, or a task is malformed"},
			breach{"task.timestamps", "a task lacks a valid timestamp"},
			breach{"task.id-unique", "two tasks share an id"}),
		paginationRules())
}

// listPair makes the two rules that each list method has.
func listPair(id, method, citation, example string, breaches ...breach) []Rule {
	invalid := Rule{
		ID: id + ".invalid", Severity: fail, parts: methodPart(method),
		Summary: method + " is missing or malformed",
		Why:     "Clients validate the whole list, so one bad item hides all of them.",
		Fix:     "Implement the method for the capability that is declared, and correct the member that the pointer names.",
		Example: example, Citation: citation,
		seen: eachList(method, func(l *record.List) string {
			switch {
			case l.Last.Answered() || l.Last.Failure == record.FailureTimeout:
				return ""
			case l.Last.Code == protocol.CodeUnknownMethod:
				return "is missing, although its capability is declared"
			}
			return outcome(&l.Last)
		}),
	}
	return []Rule{invalid.noting(method, breaches...), {
		ID: id + ".timeout", Severity: fail, parts: methodPart(method),
		Summary: method + " did not answer in time",
		Why:     "Clients ask for it when they connect, and hang or drop the server.",
		Fix:     "Answer from memory, or in pages. For a server that is merely slow, raise --timeout.",
		Example: method + " waits on a backend that is down", Citation: citation,
		seen: eachList(method, func(l *record.List) string {
			if l.Last.Failure == record.FailureTimeout {
				return "got no answer in time"
			}
			return ""
		}),
	}}
}

// eachList reports a list for which describe completes the sentence.
func eachList(method string, describe func(*record.List) string) func(*view) []hit {
	return func(v *view) (hits []hit) {
		for _, era := range v.eras {
			l := era.Lists[method]
			if l == nil || !conclusive(&l.Last) || l.Last.Failure == record.FailureExited || v.keyRefused(&l.Last) {
				continue
			}
			if looks := describe(l); looks != "" {
				h := about(method, &l.Last, method+" "+looks)
				h.evidence.Revision = era.Revision
				if l.Last.Status == statusAccepted {
					h.fix = "Send each response as the reply to its own POST."
				}
				hits = append(hits, h)
			}
		}
		return hits
	}
}

func paginationRules() []Rule {
	const citation = legacySpec + "server/utilities/pagination"
	return []Rule{Rule{
		ID: "mcp.catalog.pagination_invalid", Severity: fail, explains: []string{"mcp.catalog.not_fully_read", "mcp.tool.name_invalid"},
		Summary:  "Pagination is broken",
		Why:      "Clients loop for ever on a repeated cursor, and strict ones refuse a null one.",
		Fix:      "Give each page a new cursor, and leave nextCursor out of the last page.",
		Example:  `"nextCursor": null`,
		Citation: citation,
	}.noting("",
		breach{"list.cursor-type", "nextCursor is null, or otherwise not a string"},
		breach{"list.cursor-repeats", "a cursor repeats"},
	).byMethod(), {
		ID: "mcp.catalog.not_fully_read", Severity: info,
		Summary:  "A list is longer than is read",
		Why:      "Only the first 100 pages, 20,000 items and 32 MiB are checked.",
		Fix:      "Use larger pages, or a smaller catalog.",
		Example:  "A list of 150 pages",
		Citation: citation,
		seen: func(v *view) (hits []hit) {
			for _, era := range v.eras {
				for _, method := range listMethods {
					if l := era.Lists[method]; l != nil && l.Truncated && l.Items > 0 {
						hits = append(hits, hit{
							subject: method, evidence: record.Evidence{Method: method, Count: l.Pages},
							message: fmt.Sprintf("%s goes on after %s; the rest was not checked", method, text.Plural(l.Pages, "page")),
						})
					}
				}
			}
			return hits
		},
	}}
}

// byMethod makes each finding set the scorecard entry of the method that it concerns.
func (r Rule) byMethod() Rule {
	check := r.seen
	r.seen = func(v *view) []hit {
		hits := check(v)
		for i := range hits {
			hits[i].parts = methodPart(hits[i].evidence.Method)
		}
		return hits
	}
	return r
}
