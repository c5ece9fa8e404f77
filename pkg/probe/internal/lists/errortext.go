package lists

import (
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/record"
)

// The SDKs check a handler's result themselves, and send an error in its place. They also send an exception's text as a tool's error.
var (
	refusedOutput = text.Pattern(`Output validation error|Invalid structured content for tool|has an output schema but no structured content|` +
		`Invalid tools/call result|validating tool output|marshaling output|output schema validation failed`)
	exception = text.Pattern(`Cannot (?:read|set) propert(?:y|ies)\b.*\b(?:undefined|null)|Cannot destructure| is not (?:a function|a constructor|defined|iterable)|` +
		`'NoneType' object|object has no attribute|object is not (?:callable|subscriptable)|unsupported operand type|division by zero|Traceback \(most recent|` +
		`nil pointer dereference|index out of range|NullPointerException|NullReferenceException|Object reference not set`)
)

// maxErrorBytes is how much of an error is read.
const maxErrorBytes = 4 << 10

func errorText(reply mcp.Reply) string {
	if isError(reply.Result) {
		return reply.Result.Get(`content.#(type=="text").text`).Str
	}
	return reply.Error.Get("message").Str
}

// classifyError reads the start of a tool's error, if the reply is one.
func classifyError(tool gjson.Result, reply mcp.Reply) record.CallError {
	message := errorText(reply)
	message = message[:min(len(message), maxErrorBytes)]
	// Pydantic names the model that it checked, which is also the schema's title.
	model := " for " + tool.Get("outputSchema.title").Str + "\n"
	switch {
	case message == "":
	case refusedOutput().MatchString(message), strings.Contains(message, "validation error"+model), strings.Contains(message, "validation errors"+model):
		return record.CallErrorOutput
	case exception().MatchString(message):
		return record.CallErrorException
	}
	return ""
}
