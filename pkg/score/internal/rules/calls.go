package rules

import (
	"fmt"
	"slices"

	"mcplumb/pkg/internal/clients"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

var callMethods = []string{"tools/call", "resources/read", "prompts/get"}

// largeContent is about what fills a tenth of a model's context.
const largeContent = 100 << 10

func callRules() []Rule {
	return slices.Concat(
		callPair(runtime+"tool_call", "tools/call", legacySpec+"server/tools#calling-tools", "A result without a content array"),
		callPair(runtime+"resource_read", "resources/read", legacySpec+"server/resources#reading-resources", "Contents with neither text nor blob"),
		callPair(runtime+"prompt_get", "prompts/get", legacySpec+"server/prompts#getting-a-prompt", "A message without a role"),
		[]Rule{{
			ID: runtime + "tool_call.skipped", Severity: info, Clients: harmless,
			Summary:  "No tool was called",
			Why:      "Only a tool that declares readOnlyHint is safe to call, so tools/call was not checked.",
			Fix:      "Set annotations.readOnlyHint on the tools that change nothing, or write a call of your own for plan --calls.",
			Example:  "No tool has annotations",
			Citation: legacySpec + "server/tools#tool",
			seen: func(v *view) []hit {
				skipped := func(e *record.Era) bool { c := e.Calls["tools/call"]; return c != nil && c.Exchange == nil }
				if slices.ContainsFunc(v.eras, skipped) && !v.plannedCallWorked("tools/call") {
					return []hit{{message: "no tool declares readOnlyHint: true, so none was called"}}
				}
				return nil
			},
		}, {
			ID: "mcp.call.refused", Severity: info, Clients: harmless,
			Summary:  "A call with made-up arguments was refused",
			Why:      "A well-formed error is no protocol fault, but a successful result could not be checked.",
			Fix:      "Give required arguments a default or an example in the schema, or write a call of your own for plan --calls.",
			Example:  "Error -32602 for a path that does not exist",
			Citation: legacySpec + "server/tools#error-handling",
			seen:     together(refusedSamples, eachReadOnlyCall(describeUnproven)),
		}, {
			ID: "mcp.call.large_content", Severity: info, Clients: harmless,
			Summary:  "A result is very large",
			Why:      "Clients cut it short, or it crowds out the model's context.",
			Fix:      "Return a summary, a page or a resource link.",
			Example:  "A tool returns a whole log file",
			Citation: legacySpec + "server/tools#tool-result",
			seen: eachCall(func(c *record.Call) string {
				switch {
				case c.Exchange.Failure == record.FailureTooLarge:
					return "returned more than 16 MiB, which was not read"
				case c.Bytes > largeContent:
					return fmt.Sprintf("returned %d KiB", c.Bytes>>10)
				}
				return ""
			}, callMethods...),
		}, outputRule()}, plannedCallRules(), readOnlyCallRules())
}

// What a finding says of structuredContent, for a made-up call and a planned one alike.
const (
	outputMissing   = "the result has no structuredContent, although the tool declares an outputSchema"
	outputMismatch  = "the result's structuredContent does not meet the tool's outputSchema"
	outputUnchecked = "the result could not be held to the tool's outputSchema"

	outputRefused = "gave an error in place of its result, since the server's own SDK found that invalid; --show-errors says where"

	outputUncheckedFix = "Make the outputSchema valid, and keep it and the result small. A validation gets 4 MiB and 5 seconds."
)

const outputInvalidID ID = "mcp.call.output_invalid"

const outputUncheckedWhy = "The TypeScript and Python clients validate structuredContent, and it is not known whether this result passes."

func outputRule() Rule {
	return Rule{
		ID: outputInvalidID, Severity: fail, Clients: stopsStrict.blocks(python).spares(clients.ClaudeCode, clients.Codex, clients.CopilotCLI), parts: methodPart("tools/call"),
		Summary:  "A tool's result breaks its outputSchema",
		Why:      "The TypeScript and Python clients validate structuredContent, and fail the call.",
		Fix:      "Return structuredContent that meets the outputSchema, or correct or remove the schema.",
		Example:  "A member that the schema calls a number is null",
		Citation: legacySpec + "server/tools#output-schema",
		seen: together(eachMadeCall(describeOutput), eachCall(func(c *record.Call) string {
			if c.Error == record.CallErrorOutput {
				return outputRefused
			}
			return ""
		}, "tools/call")),
	}.withAdjusted("", func(d record.Deviation, h *hit) {
		if d.Requirement == spec.CallOutputChecked.Name {
			h.severity, h.clients, h.fix = warn, harmless.but(unknown, ts1, ts2, python), outputUncheckedFix
			h.why = outputUncheckedWhy
		}
	}, breach{spec.CallOutputPresent, outputMissing}, breach{spec.CallOutputMatches, outputMismatch}, breach{spec.CallOutputChecked, outputUnchecked})
}

// refusedSamples passes over a method that a planned call has shown to work.
func refusedSamples(v *view) []hit {
	unproven := slices.DeleteFunc(slices.Clone(callMethods), v.plannedCallWorked)
	return eachCall(func(c *record.Call) string {
		switch {
		case c.Error != "" || c.NoArguments && sampleError(c) != "":
		case c.IsError:
			return "returned isError, so no successful call was seen"
		case refusedCall(c.Exchange):
			return outcome(c.Exchange)
		}
		return ""
	}, unproven...)(v)
}

func refusedCall(e *record.Exchange) bool {
	return e.Reply == record.ReplyError && e.Broken == "" && e.Code != spec.CodeUnknownMethod
}

func callPair(id, method, citation, example string) []Rule {
	invalid := Rule{
		ID: ID(id + ".invalid"), Severity: fail, Clients: losing(method), parts: methodPart(method),
		Summary: method + " is missing or malformed",
		Why:     "Clients list the item, and then fail when it is used.",
		Fix:     "Answer the method with a well-formed result.",
		Example: example, Citation: citation,
		seen: eachCall(func(c *record.Call) string {
			if c.Exchange.Failure != "" || c.Exchange.Answered() || refusedCall(c.Exchange) {
				return ""
			}
			return outcome(c.Exchange)
		}, method),
	}
	return []Rule{invalid.withAdjusted(method, explainMember, breach{spec.CallResultShape, "the result is malformed"}), {
		ID: ID(id + ".timeout"), Severity: fail, Clients: losing(method), parts: methodPart(method),
		Summary: method + " did not answer in time",
		Why:     "The model waits, and the client gives up.",
		Fix:     "Answer every request, with an error if need be. For work that is merely slow, raise --timeout.",
		Example: "The handler never returns", Citation: citation,
		seen: eachCall(func(c *record.Call) string { return timedOut(c.Exchange) }, method),
	}}
}

func eachCall(describe func(*record.Call) string, methods ...string) func(*view) []hit {
	return func(v *view) (hits []hit) {
		for _, era := range v.eras {
			for _, method := range methods {
				if c := era.Calls[method]; c != nil && conclusive(c.Exchange) && describe(c) != "" {
					h := about(method, c.Exchange, fmt.Sprintf("%s for %q %s", method, c.Name, describe(c)))
					if c.Name == "" {
						h.message = fmt.Sprintf("%s for the item at index %d %s%s", method, c.Position, describe(c), namesHint)
					}
					if era == v.probe.Modern && v.probe.Legacy.Ready() {
						h.message, h.evidence.Revision = "in "+era.Revision+", "+h.message, era.Revision
					}
					h.subject, h.fix = method, envelopeFix(c.Exchange)
					hits = append(hits, h)
				}
			}
		}
		return hits
	}
}
