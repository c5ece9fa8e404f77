package main

import (
	"cmp"
	"context"
	"encoding/json"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// widgetServer has a tool with a widget of MCP Apps. The variables WIDGET_TOOL,
// WIDGET_LISTED and WIDGET_CONTENT hold JSON that replaces members of the tool, the resource and its content.
func widgetServer() *mcp.Server {
	const address, mimeType = "ui://chart/view.html", "text/html;profile=mcp-app"
	s := mcp.NewServer(&mcp.Implementation{Name: "charts", Version: "1.0.0"}, nil)
	tool := overlaid("WIDGET_TOOL", &mcp.Tool{
		Name: "chart", Title: "Chart", Description: "Draw a chart", Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
		Meta: mcp.Meta{"ui": map[string]any{"resourceUri": address}},
	})
	mcp.AddTool(s, tool, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "Drawn."}}}, nil, nil
	})
	content := overlaid("WIDGET_CONTENT", &mcp.ResourceContents{URI: address, MIMEType: mimeType, Text: "<!doctype html><p>A chart"})
	s.AddResource(overlaid("WIDGET_LISTED", &mcp.Resource{Name: "view", URI: address, Description: "The chart", MIMEType: mimeType}),
		func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{content}}, nil
		})
	return s
}

func overlaid[T any](variable string, value *T) *T {
	if err := json.Unmarshal([]byte(cmp.Or(os.Getenv(variable), "{}")), value); err != nil {
		panic(err)
	}
	return value
}

func serveWidgets() error {
	return serveAt("/mcp", mcp.NewStreamableHTTPHandler(always(widgetServer()), &mcp.StreamableHTTPOptions{Stateless: true}))
}
