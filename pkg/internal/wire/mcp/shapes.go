package mcp

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/wire/shape"
)

const keyLabel = `[A-Za-z]([A-Za-z0-9-]*[A-Za-z0-9])?`

var metaKey = text.Pattern(`^(` + keyLabel + `(\.` + keyLabel + `)*/)?([A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?)?$`)

var traceParent = text.Pattern(`^[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}`)

func invalid(_ gjson.Result, at shape.Place) { at.Report(at) }

// MetaShape is the _meta member that results and catalog items may have.
// Clients check its type whichever revision was agreed.
func MetaShape() shape.Shape {
	return shape.Optional("_meta", func(meta gjson.Result, at shape.Place) {
		if meta.IsObject() {
			metaKeys()(meta, at)
		} else {
			at.Breaks(spec.RPCMetaObject)
		}
	})
}

// IconsShape is the icons member of a server or an item, given the shape of each one's src.
func IconsShape(source shape.Shape) shape.Shape {
	return shape.Optional("icons", shape.Array(shape.Object(shape.Required("src", source), shape.Optional("mimeType", shape.String),
		shape.Optional("sizes", shape.Array(shape.String)), shape.Optional("theme", shape.OneOf("light", "dark")))))
}

var metaKeys = sync.OnceValue(func() shape.Shape {
	return shape.Since(spec.Rev20250618, shape.Under(spec.RPCMetaKeySyntax, shape.Map(func(key string) shape.Shape {
		switch {
		case key == metaServerInfo:
			return shape.Present
		case key == "traceparent":
			return shape.Since(spec.Rev20260728, shape.Under(spec.ModernTraceContext, shape.Text(traceParent().MatchString)))
		case key == "tracestate" || key == "baggage":
			return shape.Since(spec.Rev20260728, shape.Under(spec.ModernTraceContext, shape.String))
		case metaKey().MatchString(key):
			return shape.Present
		}
		return invalid
	})))
})

// reservedMeta checks the two keys of a result's _meta whose values the TypeScript clients validate.
func reservedMeta(result gjson.Result, at shape.Place) {
	meta := result.Get("_meta")
	token, task := meta.Get("progressToken"), meta.Get(gjson.Escape(metaRelatedTask))
	if token.Exists() && token.Type != gjson.String && !shape.IsInteger(token) || task.Exists() && task.Get("taskId").Type != gjson.String {
		at.At("_meta").Breaks(spec.RPCMetaReservedValues)
	}
}

var commonResult = sync.OnceValue(func() shape.Shape {
	return shape.Object(MetaShape(), reservedMeta, shape.Since(spec.Rev20260728, shape.Required("resultType", func(value gjson.Result, at shape.Place) {
		switch {
		case value.Type != gjson.String:
			at.Breaks(spec.ModernResultType)
		case value.Str != "complete" && value.Str != "input_required":
			at.Breaks(spec.ModernResultTypeKnown)
		}
	})))
})

// Cacheable is what 2026-07-28 asks of discover and list results.
func Cacheable() shape.Shape {
	hint := func(name string, present, valid spec.Requirement, inner shape.Shape) shape.Shape {
		return shape.Object(
			shape.Under(present, shape.Required(name, shape.Present)),
			shape.Under(valid, shape.Optional(name, inner)))
	}
	return shape.Since(spec.Rev20260728, shape.Object(
		hint("ttlMs", spec.CacheHintsPresentTTL, spec.CacheTTLRange, shape.Count),
		hint("cacheScope", spec.CacheHintsPresentScope, spec.CacheScopeValue, shape.OneOf("public", "private")),
		shape.Under(spec.ModernNoInputRequired, shape.Optional("resultType",
			shape.Where(func(v gjson.Result) bool { return v.Str != "input_required" })))))
}

// initializeResult is what a handshake cannot go on without.
var initializeResult = sync.OnceValue(func() shape.Shape {
	return shape.Object(
		shape.Required("protocolVersion", shape.Text(func(version string) bool { return isRevision(version) && version != spec.Rev20260728 })),
		shape.Required("capabilities", shape.Object()),
		shape.Required("serverInfo", shape.Object(shape.Required("name", shape.String), shape.Required("version", shape.String))),
		shape.Optional("instructions", shape.String))
})

// greeting is the rest of a handshake's result. Clients check the members of
// every legacy revision, whichever one was agreed.
var greeting = sync.OnceValue(func() shape.Shape {
	serverInfo := shape.Object(shape.Optional("title", shape.String), shape.Optional("description", shape.String),
		shape.Optional("websiteUrl", shape.String), IconsShape(shape.String))
	return shape.Object(
		shape.Required("capabilities", capabilities()),
		shape.Under(spec.InitMemberType, shape.Object(
			shape.Before(spec.Rev20260728, shape.Required("serverInfo", serverInfo)),
			shape.Optional("instructions", shape.String))))
})

func capabilities() shape.Shape {
	object, listChanged := shape.Object(), shape.Optional("listChanged", shape.Boolean)
	tasks := shape.Object(shape.Optional("list", object), shape.Optional("cancel", object),
		shape.Optional("requests", shape.Object(shape.Optional("tools", shape.Object(shape.Optional("call", object))))))
	extensions := shape.Map(func(key string) shape.Shape {
		if strings.Contains(key, "/") && metaKey().MatchString(key) {
			return object
		}
		return shape.Object(shape.Since(spec.Rev20260728, shape.Under(spec.CapabilityExtensionIDs, invalid)))
	})
	return shape.Under(spec.CapabilityShape, shape.Object(
		shape.Optional("tools", shape.Object(listChanged)),
		shape.Optional("prompts", shape.Object(listChanged)),
		shape.Optional("resources", shape.Object(listChanged, shape.Optional("subscribe", shape.Boolean))),
		shape.Optional("logging", object),
		shape.Optional("experimental", shape.MapOf(object)),
		shape.Optional("completions", object),
		shape.Optional("extensions", extensions),
		shape.Before(spec.Rev20260728, shape.Under(spec.TaskCapabilityShape, shape.Optional("tasks", tasks))),
	))
}

// firstMismatch returns the pointer of the first place that does not have the shape, or "".
func firstMismatch(value gjson.Result, want shape.Shape) (pointer string) {
	want(value, shape.Place{Pointer: "/result", Report: func(at shape.Place) { pointer = cmp.Or(pointer, at.Pointer) }})
	return pointer
}

func declared(capabilities gjson.Result) []string {
	known := []string{"completions", "logging", "prompts", "resources", "tasks", "tools"}
	return slices.DeleteFunc(known, func(name string) bool { return !capabilities.Get(name).IsObject() })
}
