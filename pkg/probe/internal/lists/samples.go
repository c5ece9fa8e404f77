package lists

import (
	"context"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/shape"
	"mcplumb/pkg/probe/internal/toolschema"
	"mcplumb/pkg/record"
)

// CallSamples calls one read-only tool, reads the first resource and gets the
// first prompt, with made-up arguments. A remote server never gets these.
func (r *Reader) CallSamples(ctx context.Context) map[string]*record.Call {
	calls := map[string]*record.Call{}
	resource, prompt := r.listingOf("resources").first, r.listingOf("prompts").first
	// On a page that was not read, a name might be listed again.
	if r.listingOf("tools").whole() {
		calls["tools/call"] = r.callSampleTool(ctx)
	}
	if uri := resource.Get("uri"); uri.Type == gjson.String {
		calls["resources/read"] = r.callSample(ctx, "resources/read", resource, mcp.Object{"uri": uri.Str})
	}
	if name := prompt.Get("name"); name.Type == gjson.String {
		calls["prompts/get"] = r.callSample(ctx, "prompts/get", prompt, mcp.Object{"name": name.Str, "arguments": promptArguments(prompt)})
	}
	return calls
}

func (r *Reader) callSampleTool(ctx context.Context) *record.Call {
	for position, identity := range r.tools.recorded {
		tool := r.tools.samples[position]
		// Under a name that is listed twice, the call might reach the other tool.
		if name := tool.Get("name").Str; name != "" && r.tools.listed[identity.NameDigest] == 1 {
			call := r.callSample(ctx, "tools/call", tool, mcp.Object{"name": name, "arguments": toolschema.Sample(tool.Get("inputSchema"))})
			call.Position = position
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

func (r *Reader) callSample(ctx context.Context, method string, item gjson.Result, params mcp.Object) *record.Call {
	reply := r.conversation.Request(ctx, mcp.Call{Method: method, Params: params})
	call := &record.Call{Exchange: reply.Fact(), Bytes: len(reply.Result.Raw), Name: r.Name(item.Get("name").Str)}
	if !reply.Answered() || needsInput(reply.Result) {
		return call
	}
	origin := record.Deviation{Method: method}
	shape.Under(spec.CallResultShape, resultShape(method))(reply.Result, r.within(reply.Result, r.conversation.Place(method, "/result"), origin))
	if method != "tools/call" {
		return call
	}
	if call.IsError = isError(reply.Result); call.IsError {
		r.showError(reply.Result)
	}
	if outcome, pointer := r.checkOutput(item, reply.Result); outcome != record.CallOK {
		r.conversation.Add(record.Deviation{
			Requirement: outputRequirements[outcome].Name, Method: method, Pointer: pointer, Tool: nameDigest(item), ToolName: call.Name,
		})
	}
	return call
}

func promptArguments(prompt gjson.Result) mcp.Object {
	const mostArguments = 32
	arguments := mcp.Object{}
	for _, argument := range shape.First(mostArguments, prompt.Get("arguments")) {
		if argument.Get("required").Type == gjson.True {
			arguments[argument.Get("name").Str] = toolschema.SampleText
		}
	}
	return arguments
}
