package lists

import (
	"context"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/client/mcp"
	"mcplumb/pkg/internal/client/shape"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// Try calls one read-only tool, reads the first resource and gets the
// first prompt, with made-up arguments. A remote server never gets these.
func (r *Reader) Try(ctx context.Context) map[string]*record.Call {
	calls := map[string]*record.Call{}
	resources, prompts := r.listingOf("resources"), r.listingOf("prompts")
	// On a page that was not read, a name might be listed again.
	if r.Tools() != nil {
		calls["tools/call"] = r.callTool(ctx)
	}
	if uri := resources.first.Get("uri"); uri.Type == gjson.String {
		calls["resources/read"] = r.call(ctx, "resources/read", mcp.Object{"uri": uri.Str},
			shape.Required("contents", shape.Array(resourceContents)))
	}
	if name := prompts.first.Get("name"); name.Type == gjson.String {
		message := shape.Object(shape.Required("role", shape.OneOf("user", "assistant")), shape.Required("content", contentBlock))
		calls["prompts/get"] = r.call(ctx, "prompts/get", mcp.Object{"name": name.Str, "arguments": promptArguments(prompts.first)},
			shape.Required("messages", shape.Array(message)))
	}
	return calls
}

func (r *Reader) callTool(ctx context.Context) *record.Call {
	for position, identity := range r.tools.digests {
		tool := r.tools.readOnly[position]
		// Under a name that is listed twice, the call might reach the other tool.
		if name := tool.Get("name").Str; name != "" && r.tools.listed[identity.NameDigest] == 1 {
			call := r.call(ctx, "tools/call", mcp.Object{"name": name, "arguments": sampleArguments(tool.Get("inputSchema"))},
				shape.Object(shape.Required("content", shape.Array(contentBlock)), shape.Optional("isError", shape.Boolean)))
			call.Position = position
			return call
		}
	}
	return new(record.Call)
}

func (r *Reader) call(ctx context.Context, method string, params mcp.Object, want shape.Shape) *record.Call {
	reply := r.conversation.Request(ctx, mcp.Call{Method: method, Params: params})
	if reply.Answered() && reply.Result.Get("resultType").Str != "input_required" {
		shape.Under(spec.CallResultShape, want)(reply.Result, r.conversation.Place(method, "/result"))
	}
	return &record.Call{Exchange: reply.Fact(), Bytes: len(reply.Result.Raw)}
}

func promptArguments(prompt gjson.Result) mcp.Object {
	arguments := mcp.Object{}
	for _, argument := range shape.First(maxSampleWidth, prompt.Get("arguments")) {
		if argument.Get("required").Type == gjson.True {
			arguments[argument.Get("name").Str] = sampleText
		}
	}
	return arguments
}
