package main

import (
	"context"
	"encoding/json"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// brokenHandler shakes hands like a healthy server, but has three common faults:
// one schema says "int" for "integer", another true for "anything", and the web site's
// catch-all route answers the GET that should open the event stream.
func brokenHandler() http.Handler {
	s := goSDKServer()
	for name, properties := range map[string]string{"search": `"query":{"type":"string"},"limit":{"type":"int"}`, "filter": `"value":true`} {
		s.AddTool(
			&mcp.Tool{Name: name, Description: "Find notes", InputSchema: json.RawMessage(`{"type":"object","properties":{` + properties + `}}`)},
			func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "No note matches."}}}, nil
			})
	}
	mux := http.NewServeMux()
	mux.Handle("/", mcp.NewStreamableHTTPHandler(always(s), nil))
	mux.HandleFunc("GET /", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, `<!doctype html><title>Notes</title><div id="app"></div>`)
	})
	return mux
}
