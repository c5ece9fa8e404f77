package lists

import (
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/shape"
)

// The clients check each member that they know, whichever revision brought it, and so do these shapes.

// described is an item with the members that tools, resources, templates and prompts share.
func described(requirement spec.Requirement, members ...shape.Shape) shape.Shape {
	source := func(src gjson.Result, at shape.Place) {
		shape.String(src, at)
		if src.Type == gjson.String && !shape.IsURI(src.Str) {
			at.Breaks(spec.ListIconURI)
		}
	}
	meta := func(item gjson.Result, at shape.Place) {
		if item.Get("_meta").IsObject() {
			mcp.MetaShape()(item, at)
		} else { // it spoils the list, not the response around it
			shape.Optional("_meta", shape.Object())(item, at)
		}
	}
	return shape.Under(requirement, shape.Object(append(members, labels(), shape.Under(spec.ListIconShape, mcp.IconsShape(source)), meta)...))
}

func labels() shape.Shape {
	return shape.Object(shape.Required("name", shape.String), shape.Optional("description", shape.String), shape.Optional("title", shape.String))
}

func annotations() shape.Shape {
	priority := shape.Where(func(v gjson.Result) bool { return v.Type == gjson.Number && v.Num >= 0 && v.Num <= 1 })
	return shape.Optional("annotations", shape.Object(
		shape.Optional("audience", shape.Array(shape.OneOf("user", "assistant"))),
		shape.Optional("priority", priority), shape.Optional("lastModified", shape.Time)))
}

func resourceMembers() shape.Shape {
	return shape.Object(shape.Required("uri", shape.String), shape.Optional("mimeType", shape.String), shape.Optional("size", shape.Where(shape.IsInteger)))
}

var resourceShape = sync.OnceValue(func() shape.Shape {
	return described(spec.ListResourceShape, resourceMembers(), shape.Optional("uri", checkURI), shape.Under(spec.ListAnnotationsShape, annotations()))
})

// checkURI tells a URI that only lacks escapes, which every client takes, from one without a scheme.
func checkURI(uri gjson.Result, at shape.Place) {
	scheme, _, found := strings.Cut(uri.Str, ":")
	switch {
	case uri.Type != gjson.String || shape.IsURI(uri.Str):
	case found && shape.IsURI(scheme+":"):
		at.Breaks(spec.ListURIEscaped)
	default:
		at.Breaks(spec.ListResourceURI)
	}
}

var templateShape = sync.OnceValue(func() shape.Shape {
	return described(spec.ListTemplates, shape.Required("uriTemplate", shape.String), shape.Optional("mimeType", shape.String),
		shape.Under(spec.ListAnnotationsShape, annotations()))
})

var promptShape = sync.OnceValue(func() shape.Shape {
	title := shape.Where(func(v gjson.Result) bool { return v.Type == gjson.String || v.Type == gjson.Null }) // no client minds null here
	argument := shape.Object(shape.Required("name", shape.String), shape.Optional("description", shape.String),
		shape.Optional("required", shape.Boolean), shape.Optional("title", title))
	return described(spec.ListPromptShape, shape.Optional("arguments", shape.Array(argument)))
})

var toolShape = sync.OnceValue(func() shape.Shape {
	hints := []shape.Shape{shape.Optional("title", shape.String)}
	for _, hint := range []string{"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"} {
		hints = append(hints, shape.Optional(hint, shape.Boolean))
	}
	execution := shape.Object(shape.Optional("taskSupport", shape.OneOf("forbidden", "optional", "required")))
	return described(spec.ToolRequiredMembers,
		shape.Under(spec.ToolAnnotationsShape, shape.Optional("annotations", shape.Object(hints...))),
		shape.Before(spec.Rev20260728, shape.Under(spec.TaskSupportValue, shape.Optional("execution", execution))))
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
