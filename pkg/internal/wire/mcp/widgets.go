package mcp

import (
	"context"
	"maps"

	"mcplumb/pkg/internal/spec"
)

type widgetsKey struct{}

// ShowingWidgets has every conversation under the context declare MCP Apps, since
// a server may name its widgets only to a client that shows them.
func ShowingWidgets(ctx context.Context) context.Context {
	return context.WithValue(ctx, widgetsKey{}, true)
}

func showsWidgets(ctx context.Context) bool { return ctx.Value(widgetsKey{}) != nil }

// declareWidgets adds the extension to a client's capabilities.
func declareWidgets(capabilities Object) {
	extensions := Object{spec.AppsExtension: Object{"mimeTypes": []string{spec.WidgetMIMEType}}}
	others, _ := capabilities["extensions"].(Object)
	maps.Copy(extensions, others)
	capabilities["extensions"] = extensions
}
