package main

import (
	"context"
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

func mcpGoServer() *server.MCPServer {
	s := server.NewMCPServer("mcpgo-notes", "1.0.0")
	s.AddTool(
		mcp.NewTool("greet", mcp.WithDescription("Greet someone by name"), mcp.WithString("name", mcp.Required()),
			mcp.WithReadOnlyHintAnnotation(true), mcp.WithDestructiveHintAnnotation(false)),
		func(_ context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			name, err := r.RequireString("name")
			if err != nil {
				return mcp.NewToolResultError(err.Error()), nil
			}
			return mcp.NewToolResultText("Hello, " + name), nil
		})
	read := func(_ context.Context, r mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		return []mcp.ResourceContents{mcp.TextResourceContents{URI: r.Params.URI, MIMEType: "text/plain", Text: "A note."}}, nil
	}
	s.AddResource(mcp.NewResource("notes://welcome", "welcome", mcp.WithResourceDescription("The first note"), mcp.WithMIMEType("text/plain")), read)
	s.AddResourceTemplate(mcp.NewResourceTemplate("notes://by-id/{id}", "note", mcp.WithTemplateDescription("One note")), read)
	s.AddPrompt(
		mcp.NewPrompt("summarize", mcp.WithPromptDescription("Summarize a topic"), mcp.WithArgument("topic", mcp.RequiredArgument())),
		func(_ context.Context, r mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			content := mcp.NewTextContent("Summarize " + r.Params.Arguments["topic"])
			return mcp.NewGetPromptResult("A summary", []mcp.PromptMessage{mcp.NewPromptMessage(mcp.RoleUser, content)}), nil
		})
	return s
}

func mcpGoHandler(options ...server.StreamableHTTPOption) http.Handler {
	return server.NewStreamableHTTPServer(mcpGoServer(), options...)
}
