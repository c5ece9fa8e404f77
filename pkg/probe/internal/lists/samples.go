package lists

import (
	"context"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/guess"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/shape"
	"mcplumb/pkg/record"
)

// CallSamples calls one read-only tool, reads the first resource and gets the first prompt, with
// made-up arguments, unless its method is skipped. A remote server never gets these.
func (r *Reader) CallSamples(ctx context.Context, skipped map[string]bool) map[string]*record.Call {
	calls := map[string]*record.Call{}
	resource, prompt := r.listingOf("resources").first, r.listingOf("prompts").first
	if r.listingOf("tools").whole() && !skipped["tools/call"] {
		calls["tools/call"] = r.callSampleTool(ctx)
	}
	if uri := resource.Get("uri"); uri.Type == gjson.String && !skipped["resources/read"] {
		calls["resources/read"], _ = r.callSample(ctx, "resources/read", resource, mcp.Object{"uri": uri.Str})
	}
	if name := prompt.Get("name"); name.Type == gjson.String && !skipped["prompts/get"] {
		calls["prompts/get"], _ = r.callSample(ctx, "prompts/get", prompt, mcp.Object{"name": name.Str, "arguments": guess.PromptArguments(prompt)})
	}
	return calls
}

func (r *Reader) callSampleTool(ctx context.Context) *record.Call {
	for _, t := range r.ReadOnlyTools() {
		if !needsTask(t.tool) {
			made := t.madeUpCall()
			call, reply := r.callSample(ctx, "tools/call", t.tool, mcp.Object{"name": made.Tool, "arguments": made.Arguments})
			call.Position, call.Tool, call.Error = t.position, t.Digest, classifyError(t.tool, reply)
			call.NoArguments = (call.IsError || call.Exchange.Reply == record.ReplyError) && t.nothingGuessed(made, errorText(reply))
			return call
		}
	}
	return new(record.Call)
}

var outputRequirements = map[record.CallOutcome]spec.Requirement{
	record.CallOutputMissing:   spec.CallOutputPresent,
	record.CallOutputMismatch:  spec.CallOutputMatches,
	record.CallOutputUnchecked: spec.CallOutputChecked,
}

func (r *Reader) callSample(ctx context.Context, method string, item gjson.Result, params mcp.Object) (*record.Call, mcp.Reply) {
	reply := r.conversation.Request(ctx, mcp.Call{Method: method, Params: params})
	call := &record.Call{Exchange: reply.Fact(), Bytes: len(reply.Result.Raw), Name: r.Name(item.Get("name").Str)}
	if !reply.Answered() || needsInput(reply.Result) {
		return call, reply
	}
	origin := record.Deviation{Method: method}
	shape.Under(spec.CallResultShape, resultShape(method))(reply.Result, r.within(reply.Result, r.conversation.Place(method, "/result"), origin))
	if method != "tools/call" {
		return call, reply
	}
	if call.IsError = isError(reply.Result); call.IsError {
		r.showError(reply)
	}
	if outcome, pointer := r.checkOutput(item, reply.Result, r.conversation.Modern); outcome != record.CallOK {
		r.conversation.Add(record.Deviation{
			Requirement: outputRequirements[outcome].Name, Method: method, Pointer: pointer, Tool: nameDigest(item), ToolName: call.Name,
		})
	}
	return call, reply
}
