package lists

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/guess"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/shape"
	"mcplumb/pkg/probe/internal/toolschema"
	"mcplumb/pkg/record"
)

// ReadOnlyTool is a tool that may be called with made-up arguments.
type ReadOnlyTool struct {
	// Digest is that of its name.
	Digest   string
	position int
	tool     gjson.Result
}

// ReadOnlyTools gives them in the order of the list.
func (r *Reader) ReadOnlyTools() []ReadOnlyTool {
	// Under a name that is listed twice, perhaps on a page that was not read, a call might reach the other tool.
	if !r.listingOf("tools").whole() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.tools.readOnly), func(t ReadOnlyTool) bool { return r.tools.listed[t.Digest] > 1 })
}

func (t ReadOnlyTool) madeUpCall() record.PlannedCall {
	arguments, _ := json.Marshal(guess.Arguments(t.tool.Get("inputSchema"))) // each is valid JSON
	return record.PlannedCall{Tool: t.tool.Get("name").Str, Arguments: arguments}
}

// nothingGuessed reports whether a call has no arguments, and neither the schema nor its error asks for one.
func (t ReadOnlyTool) nothingGuessed(call record.PlannedCall, errorText string) bool {
	schema := t.tool.Get("inputSchema")
	if string(call.Arguments) != "{}" {
		return false
	}
	words := strings.FieldsFunc(errorText[:min(len(errorText), maxErrorBytes)], func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	named := false // as in "give either id or url"
	shape.Each(schema.Get("properties"), func(_ int, name string, _ gjson.Result) { named = named || slices.Contains(words, name) })
	return !named && toolschema.Validate(schema, gjson.Parse("{}"), true) == nil
}

// CallReadOnly calls a tool once, in a conversation of the era that listed it.
func (r *Reader) CallReadOnly(ctx context.Context, c *mcp.Conversation, t ReadOnlyTool) record.ReadOnlyCall {
	call := t.madeUpCall()
	request := r.request(c, call, t.tool)
	request.Once = true // a call that crashed one replica must not be sent to the next
	report, reply := r.send(ctx, c, call, t.tool, request)
	return record.ReadOnlyCall{
		CallReport: report, Tool: t.Digest, Name: r.Name(call.Tool), Position: t.position,
		NoArguments: report.Outcome != record.CallOK && t.nothingGuessed(call, errorText(reply)),
	}
}
