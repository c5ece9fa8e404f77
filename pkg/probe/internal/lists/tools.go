package lists

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/http/httpguts"

	"mcplumb/pkg/internal/client/shape"
	"mcplumb/pkg/internal/jq"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/record"
)

// MaxNameLength bounds a name that is recorded.
const MaxNameLength = 80

const maxCanonicalBytes = 128 << 10

// toolIndex is what is kept of the tools once their pages are freed.
type toolIndex struct {
	digests []record.Tool
	listed  map[string]int
	// readOnly holds the first few tools that may be called, by position.
	readOnly map[int]gjson.Result
}

// Tools returns nil unless the whole list was read.
func (r *Reader) Tools() []record.Tool {
	if list := r.listingOf("tools").facts; list == nil || !list.Last.Answered() || list.Truncated {
		return nil
	}
	return append([]record.Tool{}, r.tools.digests...)
}

func (r *Reader) checkTool(tool gjson.Result, at shape.Place) {
	name, input, output := tool.Get("name"), tool.Get("inputSchema"), tool.Get("outputSchema")
	identity := record.Tool{
		NameDigest:        nameDigest(tool),
		SchemaDigest:      record.Digest(append(canonical(input), canonical(output)...)),
		DescriptionDigest: record.Digest([]byte(tool.Get("description").Str)),
	}
	if r.recordNames {
		identity.Name = strings.Clone(text.Bounded(name.Str, MaxNameLength))
	}
	at.Report = func(at shape.Place) {
		r.conversation.Add(record.Deviation{
			Requirement: at.Requirement.Name, Method: "tools/list", Pointer: at.Pointer, Tool: identity.NameDigest, ToolName: identity.Name,
		})
	}
	r.tools.keep(tool, identity)
	toolShape()(tool, at)
	if !tool.IsObject() {
		return
	}
	if name.Type == gjson.String {
		checkName(name.Str, r.tools.listed[identity.NameDigest], at.At("name"))
	}
	checkInputSchema(input, at.At("inputSchema"))
	if output.Exists() && at.Revision >= spec.Rev20250618 {
		checkOutputSchema(output, at.At("outputSchema"))
	}
	support := tool.Get("execution.taskSupport").Str
	if at.Revision == spec.Rev20251125 && (support == "optional" || support == "required") && !r.conversation.Declares("tasks.requests.tools.call") {
		at.At("execution/taskSupport").Breaks(spec.TaskCapabilityDeclared)
	}
}

func (t *toolIndex) keep(tool gjson.Result, identity record.Tool) {
	const mostCandidates = 8
	t.listed[identity.NameDigest]++
	if len(t.readOnly) < mostCandidates && tool.Get("annotations.readOnlyHint").Type == gjson.True &&
		tool.Get("execution.taskSupport").Str != "required" && len(tool.Raw) <= maxCanonicalBytes {
		t.readOnly[len(t.digests)] = gjson.Parse(strings.Clone(tool.Raw))
	}
	t.digests = append(t.digests, identity)
}

// canonical sorts keys, so that a digest does not change with their order.
func canonical(value gjson.Result) []byte {
	if len(value.Raw) > maxCanonicalBytes { // decoding takes many times the size
		return []byte(value.Raw)
	}
	decoded, _ := jq.Decode([]byte(value.Raw)) // an absent value is null
	sorted, _ := json.Marshal(decoded)         // what was just decoded encodes
	return sorted
}

func checkName(name string, timesListed int, at shape.Place) {
	const (
		portable       = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
		portableLength = 64
	)
	switch {
	case timesListed > 1:
		at.Breaks(spec.ToolNameUnique)
	case name == "" || strings.Trim(name, portable+"./") != "":
		at.Breaks(spec.ToolNameCharacters)
	case strings.Trim(name, portable) != "":
		at.Breaks(spec.ToolNamePunctuation)
	case len(name) > portableLength:
		at.Breaks(spec.ToolNameLength)
	}
}

func checkInputSchema(schema gjson.Result, at shape.Place) {
	if !checkObjectRoot(schema, spec.ToolInputRootObject, at) || !checkSchema(schema, at) {
		return
	}
	for _, keyword := range []string{"oneOf", "anyOf", "allOf"} {
		if schema.Get(keyword).Exists() {
			at.At(keyword).Breaks(spec.ToolRootCombinator)
		}
	}
	headers := map[string]bool{}
	visitSubschemas(schema, at, true, func(sub gjson.Result, at shape.Place, reachable bool) {
		if hasType(sub, "array") && !sub.Get("items").Exists() && !sub.Get("prefixItems").Exists() {
			at.At("items").Breaks(spec.ToolArrayItems)
		}
		if header := sub.Get("x-mcp-header"); header.Exists() && at.Revision >= spec.Rev20260728 {
			checkHeader(sub, header, reachable, headers, at.At("x-mcp-header"))
		}
	})
}

func checkOutputSchema(schema gjson.Result, at shape.Place) {
	if at.Revision >= spec.Rev20260728 && !schema.IsObject() {
		at.Breaks(spec.ToolOutputIsSchema)
	} else if at.Revision >= spec.Rev20260728 || checkObjectRoot(schema, spec.ToolOutputRootObject, at) {
		checkSchema(schema, at)
	}
}

// checkObjectRoot reports only the first fault, and returns whether there was none.
func checkObjectRoot(schema gjson.Result, requirement spec.Requirement, at shape.Place) bool {
	valid, report := true, at.Report
	at.Report = func(at shape.Place) {
		if valid {
			report(at)
		}
		valid = false
	}
	shape.Under(requirement, shape.Object(
		shape.Required("type", shape.OneOf("object")),
		shape.Before(spec.Rev20260728, shape.Under(spec.ToolSchemaMembers, shape.Object(
			shape.Optional("properties", shape.MapOf(shape.Object())),
			shape.Optional("required", shape.Array(shape.String)))))))(schema, at)
	return valid
}

func hasType(schema gjson.Result, name string) bool {
	declared := schema.Get("type")
	return declared.Str == name || slices.ContainsFunc(shape.First(8, declared), func(one gjson.Result) bool { return one.Str == name })
}

func checkHeader(property, header gjson.Result, reachable bool, seen map[string]bool, at shape.Place) {
	name := strings.ToLower(header.Str)
	switch {
	case !httpguts.ValidHeaderFieldName(header.Str):
		at.Breaks(spec.ToolHeaderToken)
	case seen[name]:
		at.Breaks(spec.ToolHeaderUnique)
	case !reachable:
		at.Breaks(spec.ToolHeaderReachable)
	case hasType(property, "number") || !hasType(property, "string") && !hasType(property, "integer") && !hasType(property, "boolean"):
		at.Breaks(spec.ToolHeaderType)
	}
	seen[name] = true
}
