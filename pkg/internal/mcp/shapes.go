package mcp

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/protocol"
	"mcplumb/pkg/internal/shape"
)

var metaKey = sync.OnceValue(func() *regexp.Regexp {
	const label = `[A-Za-z]([A-Za-z0-9-]*[A-Za-z0-9])?`
	return regexp.MustCompile(`^(` + label + `(\.` + label + `)*/)?([A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?)?$`)
})

var traceParent = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}`)
})

var never = shape.Where(func(gjson.Result) bool { return false })

// MetaShape is the _meta member that results and catalog items may have.
func MetaShape() shape.Shape {
	return shape.Since(protocol.Rev20250618, shape.Optional("_meta", shape.Under("rpc.meta-key-syntax", shape.Map(func(key string) shape.Shape {
		switch {
		case key == metaServerInfo:
			return shape.Present
		case key == "traceparent":
			return shape.Since(protocol.Rev20260728, shape.Under("modern.trace-context", shape.Text(traceParent().MatchString)))
		case key == "tracestate" || key == "baggage":
			return shape.Since(protocol.Rev20260728, shape.Under("modern.trace-context", shape.String))
		case metaKey().MatchString(key):
			return shape.Present
		}
		return never
	}))))
}

var commonResult = sync.OnceValue(func() shape.Shape {
	return shape.Object(MetaShape(), shape.Since(protocol.Rev20260728, shape.Required("resultType", func(value gjson.Result, at shape.Place) {
		switch {
		case value.Type != gjson.String:
			at.Breaks("modern.result-type")
		case value.Str != "complete" && value.Str != "input_required":
			at.Breaks("modern.result-type-known")
		}
	})))
})

// Cacheable is what 2026-07-28 asks of discover and list results.
func Cacheable() shape.Shape {
	hint := func(name, requirement string, inner shape.Shape) shape.Shape {
		return shape.Object(
			shape.Under("cache.hints-present."+name, shape.Required(name, shape.Present)),
			shape.Under(requirement, shape.Optional(name, inner)))
	}
	return shape.Since(protocol.Rev20260728, shape.Object(
		hint("ttlMs", "cache.ttl-range", shape.Count),
		hint("cacheScope", "cache.scope-value", shape.OneOf("public", "private")),
		shape.Under("modern.no-input-required", shape.Optional("resultType",
			shape.Where(func(v gjson.Result) bool { return v.Str != "input_required" })))))
}

var capabilities = sync.OnceValue(func() shape.Shape {
	object, flag := shape.Object(), func(name string) shape.Shape { return shape.Optional(name, shape.Boolean) }
	tasks := shape.Object(shape.Optional("list", object), shape.Optional("cancel", object),
		shape.Optional("requests", shape.Object(shape.Optional("tools", shape.Object(shape.Optional("call", object))))))
	extensions := shape.Map(func(key string) shape.Shape {
		if strings.Contains(key, "/") && metaKey().MatchString(key) {
			return object
		}
		return never
	})
	return shape.Under("cap.shape", shape.Object(
		shape.Optional("tools", shape.Object(flag("listChanged"))),
		shape.Optional("prompts", shape.Object(flag("listChanged"))),
		shape.Optional("resources", shape.Object(flag("listChanged"), flag("subscribe"))),
		shape.Optional("logging", object),
		shape.Optional("experimental", object),
		shape.Since(protocol.Rev20250326, shape.Optional("completions", object)),
		shape.Since(protocol.Rev20251125, shape.Before(protocol.Rev20260728, shape.Under("task.capability-shape", shape.Optional("tasks", tasks)))),
		shape.Since(protocol.Rev20260728, shape.Under("cap.extension-ids", shape.Optional("extensions", extensions))),
	))
})

// firstBreach returns the pointer of the first place that does not have the shape, or "".
func firstBreach(value gjson.Result, want shape.Shape) (pointer string) {
	want(value, shape.Place{Pointer: "/result", Report: func(at shape.Place) {
		if pointer == "" {
			pointer = at.Pointer
		}
	}})
	return pointer
}

func declared(capabilities gjson.Result) []string {
	known := []string{"completions", "logging", "prompts", "resources", "tasks", "tools"}
	return slices.DeleteFunc(known, func(name string) bool { return !capabilities.Get(name).IsObject() })
}
