package trial

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/clients"
)

// api is as much of a model's API as a trial needs.
type api struct {
	// path ends the URL of a turn.
	path  string
	tools func(request gjson.Result) []offered
	// result finds what the client says of the latest call.
	result func(request gjson.Result) gjson.Result
	// reply is the event stream that orders a call.
	reply func(order) string
}

// offered is a tool as the model gets it.
type offered struct {
	// namespace is set by a client that groups its tools, in place of a prefix.
	namespace, name, description string
	schema                       gjson.Result
}

type order struct {
	offered
	id, arguments string
}

var apis = [...]api{
	clients.Messages: {
		path:  "/messages",
		tools: func(r gjson.Result) []offered { return functions(r.Get("tools"), "input_schema") },
		result: func(r gjson.Result) gjson.Result {
			return last(r.Get(`messages.#.content|@flatten|#(type=="tool_result")#`)).Get("content")
		},
		reply: func(o order) string {
			return typed("message_start", `"message":{"id":"msg_%s","type":"message","role":"assistant","model":"stand-in","content":[],"usage":{"input_tokens":1,"output_tokens":1}}`, o.id) +
				typed("content_block_start", `"index":0,"content_block":{"type":"tool_use","id":%q,"name":%s,"input":{}}`, o.id, quote(o.name)) +
				typed("content_block_delta", `"index":0,"delta":{"type":"input_json_delta","partial_json":%s}`, quote(o.arguments)) +
				typed("content_block_stop", `"index":0`) +
				typed("message_delta", `"delta":{"stop_reason":"tool_use"},"usage":{"output_tokens":1}`) +
				"event: message_stop\n" + data(`{"type":"message_stop"}`)
		},
	},
	clients.Responses: {
		path: "/responses",
		tools: func(r gjson.Result) []offered {
			tools := functions(r.Get(`tools.#(type=="function")#`), "parameters")
			for _, group := range r.Get(`tools.#(type=="namespace")#`).Array() {
				for _, tool := range functions(group.Get("tools"), "parameters") {
					tool.namespace = group.Get("name").Str
					tools = append(tools, tool)
				}
			}
			return tools
		},
		result: func(r gjson.Result) gjson.Result {
			return last(r.Get(`input.#(type=="function_call_output")#`)).Get("output")
		},
		reply: func(o order) string {
			namespace := ""
			if o.namespace != "" {
				namespace = `"namespace":` + quote(o.namespace) + ","
			}
			return typed("response.created", `"response":{"id":"resp_%s"}`, o.id) +
				typed("response.output_item.done", `"output_index":0,"item":{"type":"function_call","call_id":%q,%s"name":%s,"arguments":%s}`, o.id, namespace, quote(o.name), quote(o.arguments)) +
				typed("response.completed", `"response":{"id":"resp_%s","usage":{"input_tokens":1,"output_tokens":1,"total_tokens":2}}`, o.id)
		},
	},
	clients.ChatCompletions: {
		path:   "/chat/completions",
		tools:  func(r gjson.Result) []offered { return functions(r.Get("tools.#.function"), "parameters") },
		result: func(r gjson.Result) gjson.Result { return last(r.Get(`messages.#(role=="tool")#`)).Get("content") },
		reply: func(o order) string {
			const chunk = `{"id":"chat_%s","object":"chat.completion.chunk","created":1,"model":"stand-in","choices":[{"index":0,%s}]}`
			call := fmt.Sprintf(`{"index":0,"id":%q,"type":"function","function":{"name":%s,"arguments":%s}}`, o.id, quote(o.name), quote(o.arguments))
			return data(chunk, o.id, `"delta":{"role":"assistant","tool_calls":[`+call+`]},"finish_reason":null`) +
				data(chunk, o.id, `"delta":{},"finish_reason":"tool_calls"`) + data("[DONE]")
		},
	},
	clients.GenerateContent: {
		path: ":streamGenerateContent",
		tools: func(r gjson.Result) []offered {
			return functions(r.Get("tools.#.functionDeclarations|@flatten"), "parametersJsonSchema")
		},
		result: func(r gjson.Result) gjson.Result {
			return last(r.Get("contents.#.parts|@flatten|#.functionResponse")).Get("response")
		},
		reply: func(o order) string {
			return data(`{"candidates":[{"index":0,"finishReason":"STOP","content":{"role":"model","parts":[{"functionCall":{"name":%s,"args":%s}}]}}]}`, quote(o.name), o.arguments)
		},
	},
}

func functions(list gjson.Result, schema string) (tools []offered) {
	for _, f := range list.Array() {
		tools = append(tools, offered{name: f.Get("name").Str, description: f.Get("description").Str, schema: f.Get(schema)})
	}
	return tools
}

func last(list gjson.Result) gjson.Result {
	items := append([]gjson.Result{{}}, list.Array()...)
	return items[len(items)-1]
}

func data(format string, args ...any) string { return "data: " + fmt.Sprintf(format, args...) + "\n\n" }

// typed is an event whose data repeats its name.
func typed(name, members string, args ...any) string {
	return "event: " + name + "\n" + data(`{"type":%q,%s}`, name, fmt.Sprintf(members, args...))
}

func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // it repairs invalid UTF-8
	return string(quoted)
}
