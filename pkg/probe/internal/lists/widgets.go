package lists

import (
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/record"
)

// noteOptionalMembers adds what MCP Apps and the directories read in a tool.
func (r *Reader) noteOptionalMembers(tool gjson.Result, facts *record.ToolFacts) {
	first := record.Widget{Tool: nameDigest(tool), Position: len(r.tools.recorded), ToolName: r.Name(tool.Get("name").Str)}
	facts.Traits = append(facts.Traits, r.widgets.NoteTool(tool, first)...)
	hints := tool.Get("annotations")
	facts.Members = []record.ToolMember{}
	if strings.TrimSpace(tool.Get("title").Str+hints.Get("title").Str) != "" {
		facts.Members = append(facts.Members, record.MemberTitle)
	}
	for _, hint := range []record.ToolMember{record.MemberReadOnly, record.MemberDestructive, record.MemberOpenWorld} {
		if hints.Get(string(hint)).IsBool() {
			facts.Members = append(facts.Members, hint)
		}
	}
	if tool.Get("outputSchema").IsObject() {
		facts.Members = append(facts.Members, record.MemberOutputSchema)
	}
	if isReadOnly(tool) && hints.Get("destructiveHint").Type == gjson.True {
		facts.Traits = append(facts.Traits, record.TraitContraryHints)
	}
}

// ReadWidgets reads each widget that a tool names.
func (r *Reader) ReadWidgets(ctx context.Context) {
	// A widget's policy may stand in its entry of this list.
	if l := r.listingOf("resources"); l.facts == nil && r.widgets.Any() && r.conversation.Declares(l.capability) {
		r.read(ctx, l)
	}
	r.widgets.Check(func(address string) (*record.Exchange, gjson.Result) {
		reply := r.conversation.Request(ctx, r.request(r.conversation, record.PlannedCall{Resource: address}, gjson.Result{}))
		return reply.Fact(), reply.Result
	})
}

// Widgets describes the widgets that the tools name.
func (r *Reader) Widgets() []record.Widget { return r.widgets.Facts() }
