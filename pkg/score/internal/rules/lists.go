package rules

import (
	"slices"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/verdict"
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

func invalidListIDs() []ID {
	return []ID{toolsListID + ".invalid", resourcesListID + ".invalid", templatesListID + ".invalid", promptsListID + ".invalid", tasksListID + ".invalid"}
}

func listRules() []Rule {
	icon := breach{spec.ListIconShape, "has an invalid icon"}
	annotations := breach{spec.ListAnnotationsShape, "an item has invalid annotations"}
	return slices.Concat([]Rule{{
		ID: "mcp.catalog.templates_missing", Severity: warn, Clients: harmless, parts: methodPart("resources/templates/list"),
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
			annotations, icon),
		listPair(templatesListID, "resources/templates/list", legacySpec+"server/resources#resource-templates", "A template without a uriTemplate",
			breach{spec.ListTemplates, "the resourceTemplates array is missing, or a template is malformed"}, annotations, icon),
		listPair(promptsListID, "prompts/list", legacySpec+"server/prompts#listing-prompts", `"prompts": null`,
			breach{spec.ListPrompts, "the result has no prompts array"},
			breach{spec.ListPromptShape, "a prompt or one of its arguments is malformed"}, icon),
		listPair(tasksListID, "tasks/list", tasksSpec+"#listing-tasks", "A task without a status",
			breach{spec.TaskListShape, "the tasks array is missing, or a task is malformed"},
			breach{spec.TaskTimestamps, "a task lacks a valid timestamp"},
			breach{spec.TaskIDUnique, "two tasks share an id"}),
		paginationRules(), []Rule{uriRule(), replicasRule(), erasRule(), slowListRule(), toolsGoneRule()}, textRules(), adviceRules())
}

// listPair makes the two rules that each list method has.
func listPair(id ID, method, citation, example string, breaches ...breach) []Rule {
	var effects, timeoutEffects []ID
	if method == "tools/list" {
		effects = []ID{callNotMadeID}
		// A server that is silent on tools/list, and on other lists too, has one fault.
		timeoutEffects = []ID{callNotMadeID, resourcesListID + ".timeout", templatesListID + ".timeout", promptsListID + ".timeout"}
	}
	invalid := Rule{
		ID: id + ".invalid", Severity: fail, Clients: losing(method), parts: methodPart(method), explains: effects,
		Summary: method + " is missing or malformed",
		Why:     "Clients validate the whole list, so one bad item hides all of them.",
		Fix:     "Answer the method with a well-formed list, or do not declare its capability.",
		Example: example, Citation: citation,
		seen: eachList(method, func(e *record.Exchange) string {
			switch {
			case e.Answered() || e.Failure == record.FailureTimeout:
				return ""
			case e.Code == spec.CodeUnknownMethod:
				return "is missing, although its capability is declared"
			case failedInside(e):
				return outcome(e) + ", a failure inside the server"
			}
			return outcome(e)
		}),
	}
	return []Rule{invalid.withAdjusted(method, explainMember, breaches...), {
		ID: id + ".timeout", Severity: fail, Clients: losing(method), parts: methodPart(method), explains: timeoutEffects,
		Summary: method + " did not answer in time",
		Why:     "Clients ask for it when they connect, and hang or drop the server.",
		Fix:     "Answer from memory, or in pages. For a server that is merely slow, raise --timeout.",
		Example: method + " waits on a backend that is down", Citation: citation,
		seen: eachList(method, timedOut),
	}}
}

// replyFix suits a reply that is no result. It is empty where the rule's own fix will do.
func replyFix(e *record.Exchange) string {
	switch {
	case e.Status == statusAccepted:
		return "Send each response as the reply to its own POST."
	case failedInside(e) && e.Broken == "":
		return "Look for the failure in the server's log. probe --show-errors prints the start of the error's text."
	}
	return envelopeFix(e)
}

// failedInside reports whether the server's own handler failed, so that no member of a reply is at fault.
func failedInside(e *record.Exchange) bool {
	const internalError = -32603
	return e.Code == internalError || e.Status == statusInternalServerError || e.Reply == record.ReplyError && e.Code == 0 && e.Broken == ""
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
				h.fix = replyFix(&l.Last)
				if !l.Last.Answered() && l.Last.Failure != record.FailureTimeout {
					h.why = "Clients ask for the list when they connect, and get an error or nothing that they can read."
				}
				if method == "tools/list" {
					h.clients = unreadReply(l.Last.Broken)
				}
				hits = append(hits, h)
			}
		}
		return hits
	}
}

func uriRule() Rule {
	return Rule{
		ID: "mcp.catalog.uri_invalid", Severity: warn, Clients: harmless.but(degraded, python),
		Summary:  "A listed URI is not well formed",
		Why:      "The Python client refuses the whole list when a resource's uri has no scheme.",
		Fix:      "Give each URI a scheme, such as file: or note:, and percent-encode spaces and the like.",
		Example:  `"uri": "my notes"`,
		Citation: legacySpec + "server/resources#common-uri-schemes",
	}.withDeviations("",
		breach{spec.ListResourceURI, "a resource's uri is not a URI"},
		breach{spec.ListURIEscaped, "a resource's uri has a space, or another character that must be percent-encoded"},
		breach{spec.ListIconURI, "has an icon whose src is not a URI"},
	).lowered(info, spec.ListURIEscaped, spec.ListIconURI).byMethod()
}

func replicasRule() Rule {
	return Rule{
		ID: "mcp.catalog.replicas_differ", Severity: warn, Clients: hampersAll,
		Summary:  "A list differs from one connection to the next",
		Why:      "A client may list a tool on one replica, and call it on another that lacks it.",
		Fix:      "Run one version on every replica. If a rollout is under way, check again when it has ended.",
		Example:  "Two releases behind one balancer",
		Citation: modernSpec + "server/tools#listing-tools",
	}.withDeviations("", breach{spec.ListSameEverywhere, "a new connection got other items or arguments, perhaps from a replica that runs another version"})
}

func erasRule() Rule {
	return Rule{
		ID: "mcp.catalog.modern_without_tools", Severity: warn, Clients: unsure.blocks(ts2, goSDK),
		Summary:  "Clients of 2026-07-28 get none of the tools",
		Why:      "A client that knows that revision prefers it, and never sees the tools that older clients get.",
		Fix:      "Declare the tools capability in server/discover, and list the same tools in every revision.",
		Example:  "initialize declares tools, and server/discover does not",
		Citation: modernSpec + "server/tools#listing-tools",
		seen: func(v *view) []hit {
			legacy, modern := v.probe.Legacy, v.probe.Modern
			if !legacy.Ready() || !modern.Ready() || legacy.Lists["tools/list"] == nil || legacy.Lists["tools/list"].Items == 0 {
				return nil
			}
			list := modern.Lists["tools/list"]
			empty := list != nil && list.Last.Answered() && list.Items == 0 || !slices.Contains(modern.Capabilities, "tools")
			if !empty || len(modern.Deviations) > 0 { // a malformed reply has a finding of its own
				return nil
			}
			return []hit{{message: "tools are listed after initialize, and none after server/discover", evidence: record.Evidence{Revision: spec.Rev20260728}}}
		},
	}
}

// ToolsGoneID is the rule that [Verdict.LoseTools] applies.
const ToolsGoneID ID = "mcp.catalog.tools_gone"

func toolsGoneRule() Rule {
	return Rule{
		ID: ToolsGoneID, Severity: warn, Clients: stopsAll,
		Summary:  "The server lists no tools, and did in the baseline",
		Why:      "Clients connect, and have nothing to call.",
		Fix:      "Look in the server's log for tools that failed to load, and check the credential's scopes. If they were removed on purpose, stop declaring the capability.",
		Example:  "A backend is down at start-up, and no tool is registered",
		Citation: legacySpec + "server/tools#listing-tools",
	}
}

// LoseTools adds the finding for a server that declares tools and lists none, where a baseline had some.
func (v *Verdict) LoseTools(s *record.Server, former int) {
	rule := toolsGoneRule()
	h := hit{message: "tools/list is empty, and the baseline had " + text.Plural(former, "tool"), evidence: record.Evidence{Method: "tools/list", Count: former}}
	v.Findings = append(v.Findings, findings([]match{{&rule, h}}, s)...)
	slices.SortStableFunc(v.Findings, verdict.WorstFirst)
	v.Harms = append(v.Harms, Harm{Rule: &rule, Effect: rule.Clients, Reach: clients.BeyondRun})
}

// byMethod makes each finding set the scorecard entry of the method that it concerns.
func (r Rule) byMethod() Rule {
	return r.adjusted(func(_ *view, h *hit) { h.parts = methodPart(h.evidence.Method) })
}
