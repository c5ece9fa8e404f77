package lists

import (
	"sync"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/client/mcp"
	"mcplumb/pkg/internal/client/shape"
	"mcplumb/pkg/internal/spec"
)

// described is an item with the members that tools, resources, templates and prompts share.
func described(requirement spec.Requirement, members ...shape.Shape) shape.Shape {
	icon := shape.Object(shape.Required("src", shape.URI), shape.Optional("mimeType", shape.String),
		shape.Optional("sizes", shape.Array(shape.String)), shape.Optional("theme", shape.OneOf("light", "dark")))
	return shape.Under(requirement, shape.Object(append(members,
		shape.Required("name", shape.String),
		shape.Optional("description", shape.String),
		shape.Since(spec.Rev20250618, shape.Optional("title", shape.String)),
		shape.Since(spec.Rev20251125, shape.Under(spec.ListIconShape, shape.Optional("icons", shape.Array(icon)))),
		mcp.MetaShape())...))
}

func annotations() shape.Shape {
	priority := shape.Where(func(v gjson.Result) bool { return v.Type == gjson.Number && v.Num >= 0 && v.Num <= 1 })
	return shape.Under(spec.ListAnnotationsShape, shape.Optional("annotations", shape.Object(
		shape.Optional("audience", shape.Array(shape.OneOf("user", "assistant"))),
		shape.Optional("priority", priority),
		shape.Since(spec.Rev20250618, shape.Optional("lastModified", shape.String)))))
}

var resourceShape = sync.OnceValue(func() shape.Shape {
	wellFormed := shape.Where(func(v gjson.Result) bool { return v.Type != gjson.String || shape.IsURI(v.Str) })
	return described(spec.ListResourceShape,
		shape.Required("uri", shape.String), shape.Under(spec.ListResourceURI, shape.Optional("uri", wellFormed)),
		shape.Optional("mimeType", shape.String), shape.Optional("size", shape.Count), annotations())
})

var templateShape = sync.OnceValue(func() shape.Shape {
	return described(spec.ListTemplates, shape.Required("uriTemplate", shape.String), shape.Optional("mimeType", shape.String), annotations())
})

var promptShape = sync.OnceValue(func() shape.Shape {
	argument := shape.Object(shape.Required("name", shape.String), shape.Optional("description", shape.String), shape.Optional("required", shape.Boolean))
	return described(spec.ListPromptShape, shape.Optional("arguments", shape.Array(argument)))
})

var toolShape = sync.OnceValue(func() shape.Shape {
	hints := []shape.Shape{shape.Optional("title", shape.String)}
	for _, hint := range []string{"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"} {
		hints = append(hints, shape.Optional(hint, shape.Boolean))
	}
	execution := shape.Object(shape.Optional("taskSupport", shape.OneOf("forbidden", "optional", "required")))
	return described(spec.ToolRequiredMembers,
		shape.Since(spec.Rev20250326, shape.Under(spec.ToolAnnotationsShape, shape.Optional("annotations", shape.Object(hints...)))),
		shape.Since(spec.Rev20251125, shape.Before(spec.Rev20260728, shape.Under(spec.TaskSupportValue, shape.Optional("execution", execution)))))
})

// taskCheck remembers ids, so each list needs its own.
func taskCheck() shape.Shape {
	seen := map[string]bool{}
	unique := func(id gjson.Result, at shape.Place) {
		if seen[id.Str] {
			at.Breaks(spec.TaskIDUnique)
		}
		seen[id.Str] = true
	}
	lifetime := shape.Where(func(v gjson.Result) bool { return v.Raw == "null" || v.Type == gjson.Number })
	return shape.Under(spec.TaskListShape, shape.Object(
		shape.Required("taskId", shape.String), shape.Optional("taskId", unique),
		shape.Required("status", shape.OneOf("working", "input_required", "completed", "failed", "cancelled")),
		shape.Under(spec.TaskTimestamps, shape.Object(shape.Required("createdAt", shape.Time), shape.Required("lastUpdatedAt", shape.Time))),
		shape.Required("ttl", lifetime), shape.Optional("statusMessage", shape.String), shape.Optional("pollInterval", shape.Number)))
}

func resourceContents(value gjson.Result, at shape.Place) {
	payload := "text"
	if value.Get("blob").Exists() {
		payload = "blob"
	}
	shape.Object(shape.Required("uri", shape.String), shape.Required(payload, shape.String), shape.Optional("mimeType", shape.String))(value, at)
}

func contentBlock(value gjson.Result, at shape.Place) {
	members := []shape.Shape{shape.Required("type", shape.OneOf("text", "image", "audio", "resource", "resource_link"))}
	switch value.Get("type").Str {
	case "text":
		members = append(members, shape.Required("text", shape.String))
	case "image", "audio":
		members = append(members, shape.Required("data", shape.String), shape.Required("mimeType", shape.String))
	case "resource":
		members = append(members, shape.Required("resource", resourceContents))
	case "resource_link":
		members = append(members, shape.Required("uri", shape.String), shape.Required("name", shape.String))
	}
	shape.Object(members...)(value, at)
}
