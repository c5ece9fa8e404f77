package main

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// faultyServer has a read-only tool for each way in which a call goes wrong.
func faultyServer() *mcp.Server {
	s := mcp.NewServer(&mcp.Implementation{Name: "gosdk-faulty", Version: "1.0.0"}, nil)
	add := func(name string, readOnly bool, outputSchema any, run func(context.Context) (any, error)) {
		tool := &mcp.Tool{Name: name, Description: name, OutputSchema: outputSchema, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: readOnly}}
		mcp.AddTool(s, tool, func(ctx context.Context, _ *mcp.CallToolRequest, _ greeting) (*mcp.CallToolResult, any, error) {
			output, err := run(ctx)
			return nil, output, err
		})
	}
	counts := map[string]any{"type": "object", "properties": map[string]any{"count": map[string]any{"type": "number"}}}
	works := func(context.Context) (any, error) { return map[string]int{"count": 1}, nil }
	add("refuses", true, nil, func(context.Context) (any, error) { return nil, errors.New("no such note") })
	add("wrong", true, counts, func(context.Context) (any, error) { return map[string]string{"count": "many"}, nil })
	add("hangs", true, nil, func(ctx context.Context) (any, error) { <-ctx.Done(); return nil, ctx.Err() })
	add("works", true, counts, works)
	add("crashes", true, nil, func(context.Context) (any, error) { panic("crashed") })
	add("last", true, nil, works)
	add("writes", false, nil, func(context.Context) (any, error) { panic("called on a guess") })
	return s
}
