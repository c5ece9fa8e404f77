package rules

import (
	"fmt"
	"slices"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

var listMethods = []string{"tools/list", "resources/list", "resources/templates/list", "prompts/list", "tasks/list"}

const tasksSpec = legacySpec + "basic/utilities/tasks"

// Each list has two rules, whose ids add .invalid and .timeout to these.
const (
	toolsListID     ID = runtime + "tools_list"
	resourcesListID ID = runtime + "resources_list"
	templatesListID ID = runtime + "resource_templates_list"
	promptsListID   ID = runtime + "prompts_list"
	tasksListID     ID = "mcp.conformance.tasks_list"
)

const notFullyReadID ID = "mcp.catalog.not_fully_read"

func invalidListIDs() []ID {
	return []ID{toolsListID + ".invalid", resourcesListID + ".invalid", templatesListID + ".invalid", promptsListID + ".invalid", tasksListID + ".invalid"}
}

func listRules() []Rule {
	icon := breach{spec.ListIconShape, "has an invalid icon"}
	annotations := breach{spec.ListAnnotationsShape, "an item has invalid annotations"}
	return slices.Concat([]Rule{{
		ID: "mcp.catalog.templates_missing", Severity: warn, parts: methodPart("resources/templates/list"),
		explains: []ID{templatesListID + ".invalid"},
		Summary:  "resources/templates/list is missing",
		Why:      "Clients ask for templates whenever resources are declared, and some show the error.",
		Fix:      "Answer it with an empty resourceTemplates array.",
		Example:  "Error -32601 from a server that declares resources",
		Citation: legacySpec + "server/resources#resource-templates",
		seen: eachList("resources/templates/list", func(e *record.Exchange) string {
			if e.Code == spec.CodeUnknownMethod {
				return "is missing, although resources are declared"
			}
			return ""
		}),
	}},
		listPair(toolsListID, "tools/list", legacySpec+"server/tools#listing-tools", "A tool without an inputSchema",
			breach{spec.ListTools, "the result has no tools array"},
			breach{spec.ToolRequiredMembers, "lacks its name, or has a member of the wrong type"},
			breach{spec.ToolInputRootObject, `has an inputSchema that is not an object schema with "type":"object"`},
			breach{spec.ToolSchemaMembers, "has a schema whose properties or required has the wrong shape"},
			breach{spec.ToolOutputRootObject, `has an outputSchema without "type":"object"`},
			breach{spec.ToolOutputIsSchema, "has an outputSchema that is not an object"},
			breach{spec.ToolAnnotationsShape, "has annotations of the wrong type"}, icon),
		listPair(resourcesListID, "resources/list", legacySpec+"server/resources#listing-resources", "A resource without a name",
			breach{spec.ListResources, "the result has no resources array"},
			breach{spec.ListResourceShape, "a resource lacks its uri or name, or has a member of the wrong type"},
			breach{spec.ListResourceURI, "a resource's uri is not a URI"}, annotations, icon),
		listPair(templatesListID, "resources/templates/list", legacySpec+"server/resources#resource-templates", "A template without a uriTemplate",
			breach{spec.ListTemplates, "the resourceTemplates array is missing, or a template is malformed"}, annotations, icon),
		listPair(promptsListID, "prompts/list", legacySpec+"server/prompts#listing-prompts", `"prompts": null`,
			breach{spec.ListPrompts, "the result has no prompts array"},
			breach{spec.ListPromptShape, "a prompt or one of its arguments is malformed"}, icon),
		listPair(tasksListID, "tasks/list", tasksSpec+"#listing-tasks", "A task without a status",
			breach{spec.TaskListShape, "the tasks array is missing, or a task is malformed"},
			breach{spec.TaskTimestamps, "a task lacks a valid timestamp"},
			breach{spec.TaskIDUnique, "two tasks share an id"}),
		paginationRules())
}

// listPair makes the two rules that each list method has.
func listPair(id ID, method, citation, example string, breaches ...breach) []Rule {
	invalid := Rule{
		ID: id + ".invalid", Severity: fail, parts: methodPart(method),
		Summary: method + " is missing or malformed",
		Why:     "Clients validate the whole list, so one bad item hides all of them.",
		Fix:     "Implement the method for the capability that is declared, and correct the member that the pointer names.",
		Example: example, Citation: citation,
		seen: eachList(method, func(e *record.Exchange) string {
			switch {
			case e.Answered() || e.Failure == record.FailureTimeout:
				return ""
			case e.Code == spec.CodeUnknownMethod:
				return "is missing, although its capability is declared"
			}
			return outcome(e)
		}),
	}
	return []Rule{invalid.withDeviations(method, breaches...), {
		ID: id + ".timeout", Severity: fail, parts: methodPart(method),
		Summary: method + " did not answer in time",
		Why:     "Clients ask for it when they connect, and hang or drop the server.",
		Fix:     "Answer from memory, or in pages. For a server that is merely slow, raise --timeout.",
		Example: method + " waits on a backend that is down", Citation: citation,
		seen: eachList(method, timedOut),
	}}
}

func timedOut(e *record.Exchange) string {
	if e.Failure == record.FailureTimeout {
		return "got no answer in time"
	}
	return ""
}

// eachList reports a list for which describe completes the sentence.
func eachList(method string, describe func(*record.Exchange) string) func(*view) []hit {
	return func(v *view) (hits []hit) {
		for _, era := range v.eras {
			l := era.Lists[method]
			if l == nil || !conclusive(&l.Last) || l.Last.Failure == record.FailureExited || v.keyRefused(&l.Last) {
				continue
			}
			if problem := describe(&l.Last); problem != "" {
				h := about(method, &l.Last, method+" "+problem)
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
		ID: "mcp.catalog.pagination_invalid", Severity: fail, explains: []ID{notFullyReadID, toolNameInvalidID},
		Summary:  "Pagination is broken",
		Why:      "Clients loop for ever on a repeated cursor, and strict ones refuse a null one.",
		Fix:      "Give each page a new cursor, and leave nextCursor out of the last page.",
		Example:  `"nextCursor": null`,
		Citation: citation,
	}.withDeviations("",
		breach{spec.ListCursorType, "nextCursor is null, or otherwise not a string"},
		breach{spec.ListCursorRepeats, "a cursor repeats"},
	).byMethod(), {
		ID: notFullyReadID, Severity: info,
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
