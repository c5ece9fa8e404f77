package lists

import (
	"encoding/base64"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/shape"
	"mcplumb/pkg/probe/internal/toolschema"
	"mcplumb/pkg/record"
)

func needsInput(result gjson.Result) bool { return result.Get("resultType").Str == "input_required" }

func isError(result gjson.Result) bool { return result.Get("isError").Type == gjson.True }

func needsTask(tool gjson.Result) bool { return tool.Get("execution.taskSupport").Str == "required" }

func (r *Reader) showError(reply mcp.Reply) {
	what := "tools/call isError"
	if !isError(reply.Result) {
		what = "tools/call task"
	}
	r.options.ShowError(what, errorText(reply))
}

// characters counts a tool's text, or its structuredContent if that is longer, since clients show the model one of the two.
func characters(result gjson.Result) (count int) {
	shape.Each(result.Get("content"), func(_ int, _ string, block gjson.Result) {
		count += utf8.RuneCountInString(block.Get("text").Str) + utf8.RuneCountInString(block.Get("resource.text").Str)
	})
	return max(count, utf8.RuneCountInString(result.Get("structuredContent").Raw))
}

func resultShape(method string) shape.Shape {
	switch method {
	case "resources/read":
		return shape.Required("contents", shape.Array(resourceContents))
	case "prompts/get":
		message := shape.Object(shape.Required("role", shape.OneOf("user", "assistant")), shape.Required("content", contentBlock))
		return shape.Object(shape.Required("messages", shape.Array(message)), shape.Optional("description", shape.String))
	}
	return shape.Object(shape.Required("content", shape.Array(contentBlock)), shape.Optional("isError", shape.Boolean),
		shape.Before(spec.Rev20260728, shape.Optional("structuredContent", shape.Object())))
}

// isBase64 is as lenient as the clients' atob: white space and padding are optional.
func isBase64(data string) bool {
	data = strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "", "\f", "").Replace(data)
	encoding := base64.RawStdEncoding
	if strings.HasSuffix(data, "=") {
		encoding = base64.StdEncoding
	}
	_, err := encoding.DecodeString(data)
	return err == nil
}

func resourceContents(value gjson.Result, at shape.Place) {
	payload := shape.Required("text", shape.String)
	if value.Get("blob").Exists() && value.Get("text").Type != gjson.String {
		payload = shape.Required("blob", shape.Text(isBase64))
	}
	shape.Object(shape.Required("uri", shape.String), payload, shape.Optional("mimeType", shape.String), shape.Optional("_meta", shape.Object()))(value, at)
}

func contentBlock(value gjson.Result, at shape.Place) {
	members := []shape.Shape{
		shape.Required("type", shape.OneOf("text", "image", "audio", "resource", "resource_link")),
		annotations(), shape.Optional("_meta", shape.Object()),
	}
	switch value.Get("type").Str {
	case "text":
		members = append(members, shape.Required("text", shape.String))
	case "image", "audio":
		members = append(members, shape.Required("data", shape.Text(isBase64)), shape.Required("mimeType", shape.String))
	case "resource":
		members = append(members, shape.Required("resource", resourceContents))
	case "resource_link":
		members = append(members, labels(), resourceMembers(), mcp.IconsShape(shape.String))
	}
	shape.Object(members...)(value, at)
}

// checkOutput holds a result to the tool's outputSchema, if it has one. Like
// the clients, it lets an error go without structuredContent.
func (r *Reader) checkOutput(tool, result gjson.Result, ownDraft bool) (outcome record.CallOutcome, pointer string) {
	schema, content := tool.Get("outputSchema"), result.Get("structuredContent")
	switch {
	case !schema.IsObject() || !content.Exists() && isError(result):
		return record.CallOK, ""
	case !content.Exists():
		return record.CallOutputMissing, ""
	}
	err := toolschema.Validate(schema, content, ownDraft)
	if mismatch, found := errors.AsType[*toolschema.Mismatch](err); found {
		pointer, _ = r.follow(schema, mismatch.Pointer)
		return record.CallOutputMismatch, "/outputSchema" + pointer
	} else if err != nil {
		return record.CallOutputUnchecked, ""
	}
	return record.CallOK, ""
}
