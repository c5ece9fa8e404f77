package lists

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/shape"
	"mcplumb/pkg/probe/internal/toolschema"
	"mcplumb/pkg/record"
)

// maxDescribedTools bounds the tools of which more than three digests is recorded.
const maxDescribedTools = 3000

// toolIndex is what is kept of the tools once their pages are freed.
type toolIndex struct {
	recorded []record.Tool
	// listed counts each name, by its digest.
	listed map[string]int
	// rewritten holds each name as clients rewrite it, by its digest.
	rewritten map[string]bool
	tokens    int
	// readOnly holds the first tools that may get a made-up call.
	readOnly []ReadOnlyTool
	// planned holds the tools that the plan calls, by name.
	planned map[string]gjson.Result
}

func newToolIndex() toolIndex {
	return toolIndex{listed: map[string]int{}, rewritten: map[string]bool{}, planned: map[string]gjson.Result{}}
}

// Tools returns nil unless the whole list is known. It was asked for if listed is true.
func (r *Reader) Tools(listed bool) []record.Tool {
	if !r.known(r.listingOf("tools"), listed) {
		return nil
	}
	return append([]record.Tool{}, r.tools.recorded...)
}

func (r *Reader) checkTool(tool gjson.Result, at shape.Place) {
	name, input, output := tool.Get("name"), tool.Get("inputSchema"), tool.Get("outputSchema")
	facts := describeTool(tool)
	r.noteOptionalMembers(tool, facts)
	identity := record.Tool{
		NameDigest:        nameDigest(tool),
		SchemaDigest:      record.Digest(append(canonical(input), canonical(output)...)),
		DescriptionDigest: record.Digest([]byte(tool.Get("description").Str)),
	}
	if len(r.tools.recorded) < maxDescribedTools {
		identity.Name, identity.Facts = r.Name(name.Str), facts
		identity.TitleDigest = shortDigest(fmt.Appendf(nil, "%q%q", tool.Get("title").Str, tool.Get("annotations.title").Str))
		identity.AnnotationsDigest = hintsDigest(tool.Get("annotations"))
	}
	r.holdForCalls(tool)
	r.tools.recorded = append(r.tools.recorded, identity)
	r.tools.listed[identity.NameDigest]++
	rewritten := identity.NameDigest
	if plain := strings.Map(portable, name.Str); plain != name.Str {
		rewritten = record.Digest([]byte(plain))
	}
	if r.tools.listed[identity.NameDigest] > 1 {
		facts.Traits = append(facts.Traits, record.TraitNameRepeated)
	} else if r.tools.rewritten[rewritten] {
		facts.Traits = append(facts.Traits, record.TraitNameClash)
	}
	r.tools.rewritten[rewritten] = true
	r.tools.tokens += facts.Tokens

	toolShape()(tool, at)
	if !tool.IsObject() {
		return
	}
	if name.Type == gjson.String {
		checkName(facts, r.tools.listed[identity.NameDigest], at.At("name"))
	}
	checkInputSchema(input, at.At("inputSchema"), facts)
	if output.Exists() {
		checkOutputSchema(output, at.At("outputSchema"), facts)
	}
	if at.Revision == spec.Rev20251125 && !r.conversation.Declares("tasks.requests.tools.call") {
		switch at := at.At("execution/taskSupport"); tool.Get("execution.taskSupport").Str {
		case "required":
			at.Breaks(spec.TaskCapabilityDeclared)
		case "optional":
			at.Breaks(spec.TaskCapabilityUnused)
		}
	}
}

func portable(c rune) rune {
	if strings.ContainsRune(toolschema.PortableCharacters, c) {
		return c
	}
	return '_'
}

func isReadOnly(tool gjson.Result) bool {
	return tool.Get("annotations.readOnlyHint").Type == gjson.True
}

// holdForCalls copies a tool that may be called later.
func (r *Reader) holdForCalls(tool gjson.Result) {
	name := tool.Get("name").Str
	if len(r.tools.readOnly) < r.options.ReadOnlyTools && name != "" && isReadOnly(tool) && len(tool.Raw) <= maxCanonicalBytes {
		r.tools.readOnly = append(r.tools.readOnly, ReadOnlyTool{nameDigest(tool), len(r.tools.recorded), gjson.Parse(strings.Clone(tool.Raw))})
	}
	isPlanned := name != "" && slices.ContainsFunc(r.options.Calls, func(c record.PlannedCall) bool { return c.Tool == name })
	// A call might reach either of two tools with one name, so the one that is not read-only counts.
	if earlier, repeated := r.tools.planned[name]; isPlanned && (!repeated || isReadOnly(earlier)) {
		r.tools.planned[strings.Clone(name)] = gjson.Parse(strings.Clone(tool.Raw))
	}
}

func hintsDigest(annotations gjson.Result) string {
	hint := func(name, byDefault string) string { return cmp.Or(annotations.Get(name).Raw, byDefault) }
	return shortDigest([]byte(hint("readOnlyHint", "false") + hint("destructiveHint", "true") + hint("idempotentHint", "false") + hint("openWorldHint", "true")))
}

// describeTool gives the facts that need no look into the schemas.
func describeTool(tool gjson.Result) *record.ToolFacts {
	name, description := tool.Get("name").Str, tool.Get("description")
	facts := &record.ToolFacts{
		NameLength:        utf8.RuneCountInString(name),
		DescriptionLength: utf8.RuneCountInString(description.Str),
		Tokens:            estimateTokens(tool.Get("{name,description,inputSchema}|@ugly").Raw),
		SchemaBytes:       len(tool.Get("inputSchema|@ugly").Raw),
	}
	note := func(trait record.Trait, holds bool) {
		if holds {
			facts.Traits = append(facts.Traits, trait)
		}
	}
	note(record.TraitNameDash, strings.Contains(name, "-"))
	note(record.TraitNameDot, strings.Contains(name, "."))
	note(record.TraitNameSlash, strings.Contains(name, "/"))
	note(record.TraitNameColon, strings.Contains(name, ":"))
	note(record.TraitNameOther, strings.Trim(name, toolschema.PortableCharacters+"./:") != "")
	note(record.TraitNameStart, name == "" || name[0] != '_' && (name[0]|0x20 < 'a' || name[0]|0x20 > 'z'))
	note(record.TraitNoDescription, description.Type != gjson.String)
	note(record.TraitEmptyDescription, description.Raw == `""`)
	note(record.TraitNoHints, !tool.Get("annotations.readOnlyHint").Exists() && !tool.Get("annotations.destructiveHint").Exists())
	note(record.TraitReadOnly, isReadOnly(tool))
	return facts
}

func checkName(facts *record.ToolFacts, timesListed int, at shape.Place) {
	switch {
	case timesListed > 1:
		at.Breaks(spec.ToolNameUnique)
	case facts.NameLength == 0 || facts.Has(record.TraitNameOther, record.TraitNameColon):
		at.Breaks(spec.ToolNameCharacters)
	case facts.Has(record.TraitNameDot, record.TraitNameSlash):
		at.Breaks(spec.ToolNamePunctuation)
	case facts.NameLength > toolschema.PortableLength:
		at.Breaks(spec.ToolNameLength)
	}
}

func checkInputSchema(schema gjson.Result, at shape.Place, facts *record.ToolFacts) {
	if schema.Get("type").Str != "object" {
		facts.Traits = append(facts.Traits, record.TraitRootNotObject)
	}
	at = checkRoot(schema, spec.ToolInputRootObject, at)
	if schema.IsObject() {
		toolschema.CheckInput(schema, at, facts)
	}
}

func checkOutputSchema(schema gjson.Result, at shape.Place, facts *record.ToolFacts) {
	if at.Revision < spec.Rev20260728 {
		at = checkRoot(schema, spec.ToolOutputRootObject, at)
		if schema.Get("type").Str != "object" {
			facts.Traits = append(facts.Traits, record.TraitOutputNotObject)
		}
	} else if !schema.IsObject() {
		at.Breaks(spec.ToolOutputIsSchema)
	}
	shape.Each(schema.Get("properties"), func(_ int, _ string, property gjson.Result) {
		if property.IsBool() && !facts.Has(record.TraitOutputBooleanProperty) {
			facts.Traits = append(facts.Traits, record.TraitOutputBooleanProperty)
		}
	})
	if schema.IsObject() {
		facts.Traits = append(facts.Traits, toolschema.CheckOutput(schema, at)...)
	}
}

// checkRoot checks what the protocol itself asks of a schema, and reports only
// the first fault. After one, the place that it returns reports nothing more.
func checkRoot(schema gjson.Result, requirement spec.Requirement, at shape.Place) shape.Place {
	first := at
	first.Report = func(fault shape.Place) {
		at.Report(fault)
		at.Report = func(shape.Place) {}
	}
	shape.Under(requirement, shape.Object(
		shape.Required("type", shape.OneOf("object")),
		shape.Before(spec.Rev20260728, shape.Under(spec.ToolSchemaMembers, shape.Object(
			shape.Optional("properties", shape.MapOf(shape.Object())),
			shape.Optional("required", shape.Array(shape.String)))))))(schema, first)
	return at
}
