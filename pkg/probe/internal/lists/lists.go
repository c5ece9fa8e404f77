// Package lists reads and checks a server's lists, and calls what they hold, over any transport.
package lists

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/text"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/shape"
	"mcplumb/pkg/probe/internal/apps"
	"mcplumb/pkg/record"
)

// Options say what may be kept of a server's text, and how long it may take.
type Options struct {
	RecordNames, RecordCatalog bool
	// Mask removes the credentials that were sent from text that is kept.
	Mask func(string) string
	// ShowError is given the text of a tool's unexpected error.
	ShowError func(what, text string)
	// ShowValue, when set, is given the JSON that a part of an unmet expect stands for.
	ShowValue func(what, part, value string)
	// ReadOnlyTools is how many are held for made-up calls.
	ReadOnlyTools int
	// Timeout is the time for one request, and PagingTime for all the pages of one list.
	Timeout, PagingTime time.Duration
	// Calls are those of the plan.
	Calls []record.PlannedCall
}

// Reader reads the lists of one conversation.
type Reader struct {
	// FirstToolPage is the reply to the first tools/list, without its content.
	FirstToolPage mcp.Reply

	conversation *mcp.Conversation
	options      Options
	listings     []*listing
	tools        toolIndex
	widgets      apps.Index
	// mutated says that a call was made that may have changed the lists.
	mutated bool
}

// listing is one list method, and what reading it gave.
type listing struct {
	method, member, capability string
	// requirement is broken by a malformed list, and declared by one that has items but no capability.
	requirement, declared spec.Requirement
	item                  func(item gjson.Result, at shape.Place)
	// room is how many bytes of its items the catalog takes. It is 0 for a list that is not part of it.
	room int

	facts *record.List
	// first is the first item, and firstPage identifies the first page.
	first     gjson.Result
	firstPage pageIdentity
	// differs says that the first page was another when it was read again.
	differs atomic.Bool
	// digests has one entry for each prompt or template.
	digests []string
	kept    keptItems
}

// New prepares to read the lists that the server declared.
func New(c *mcp.Conversation, options Options) *Reader {
	r := &Reader{conversation: c, options: options, tools: newToolIndex()}
	r.listings = []*listing{
		{method: "tools/list", member: "tools", capability: "tools", requirement: spec.ListTools, declared: spec.CapabilityToolsDeclared, item: r.checkTool, room: maxKeptTools},
		{method: "resources/list", member: "resources", capability: "resources", requirement: spec.ListResources, declared: spec.CapabilityResourcesDeclared, item: resourceShape()},
		{method: "resources/templates/list", member: "resourceTemplates", capability: "resources", requirement: spec.ListTemplates, item: templateShape(), room: maxKeptOthers},
		{method: "prompts/list", member: "prompts", capability: "prompts", requirement: spec.ListPrompts, declared: spec.CapabilityPromptsDeclared, item: promptShape(), room: maxKeptOthers},
	}
	if HasTasks(c) {
		r.listings = append(r.listings, &listing{method: "tasks/list", member: "tasks", capability: "tasks.list", requirement: spec.TaskListShape, item: taskCheck()})
	}
	r.checkGreeting()
	return r
}

// listingOf finds any list but that of tasks, which may be absent.
func (r *Reader) listingOf(member string) *listing {
	return r.listings[slices.IndexFunc(r.listings, func(l *listing) bool { return l.member == member })]
}

// whole reports whether the list was read to its last page.
func (l *listing) whole() bool {
	return l.facts != nil && l.facts.Last.Answered() && !l.facts.Truncated
}

// HasTasks reports whether the server lists tasks, in the one revision that has them.
func HasTasks(c *mcp.Conversation) bool {
	return c.Revision() == spec.Rev20251125 && c.Declares("tasks.list")
}

// Reads returns an independent check for each declared list, and for the tools in any case.
func (r *Reader) Reads(ctx context.Context) []func() {
	var reads []func()
	for _, l := range r.listings {
		if r.conversation.Declares(l.capability) {
			reads = append(reads, func() { r.read(ctx, l) })
		} else if l.member == "tools" { // some clients ask all the same, and the others miss them
			reads = append(reads, func() {
				if r.servesUndeclared(ctx, l) {
					r.read(ctx, l)
				}
			})
		}
	}
	return reads
}

// Lists returns the facts of the lists that were read.
func (r *Reader) Lists() map[string]*record.List {
	lists := map[string]*record.List{}
	for _, l := range r.listings {
		if l.facts != nil {
			lists[l.method] = l.facts
		}
	}
	return lists
}

// Name returns a server's name for something as it may be recorded: masked and
// bounded under --record-names, and otherwise empty.
func (r *Reader) Name(name string) string {
	const maxLength = 80
	if !r.options.RecordNames {
		return ""
	}
	return strings.Clone(text.Bounded(r.options.Mask(name), maxLength))
}

// The bounds on all the pages of one list together.
const (
	maxListBytes = 4 * mcp.MaxPageBytes
	maxItems     = 20_000
)

func (r *Reader) read(ctx context.Context, l *listing) {
	l.facts = new(record.List)
	call := mcp.Call{Method: l.method, Limit: mcp.MaxPageBytes}
	cursors, scope := map[string]bool{}, ""
	var spent time.Duration
	for {
		reply := r.conversation.Request(ctx, call)
		l.facts.Last = reply.Exchange
		if !reply.Answered() {
			return
		}
		spent += record.Duration(reply.Millis)
		l.facts.Millis = record.Millis(spent)
		at := r.conversation.Place(l.method, "")
		if l.facts.Pages == 0 {
			scope = strings.Clone(reply.Result.Get("cacheScope").Str)
			l.firstPage = identify(reply.Result.Get(l.member))
			if l.member == "tools" {
				r.FirstToolPage = mcp.Reply{ID: reply.ID, FirstEventID: reply.FirstEventID}
			}
		} else if r.conversation.Modern && reply.Result.Get("cacheScope").Str != scope {
			at.At("cacheScope").Breaks(spec.CacheScopeSamePages)
		}
		r.readPage(ctx, l, reply.Result, at)
		next := reply.Result.Get("nextCursor")
		cursor := record.Digest([]byte(next.Str))
		switch {
		// Only 2026-07-28 says that an empty cursor is a real one.
		case !next.Exists(), next.Raw == `""` && !r.conversation.Modern:
			l.facts.EmptyCursor = next.Exists()
			return
		case next.Type != gjson.String:
			r.within(reply.Result, at, record.Deviation{Method: l.method}).At("nextCursor").Breaks(spec.ListCursorType)
			return
		case cursors[cursor]:
			at.At("nextCursor").Breaks(spec.ListCursorRepeats)
			l.facts.Truncated = true
			return
		case l.facts.Pages == spec.MaxPages || l.facts.Bytes > maxListBytes:
			l.facts.Truncated = true
			return
		case spent > r.options.PagingTime:
			l.facts.Truncated, l.facts.Slow = true, true
			return
		}
		cursors[cursor] = true
		call.Params = mcp.Object{"cursor": next.Str}
	}
}

// readPage counts positions across pages, so that a pointer names one item of the whole list.
func (r *Reader) readPage(ctx context.Context, l *listing, page gjson.Result, at shape.Place) {
	l.facts.Pages++
	l.facts.Bytes += len(page.Raw)
	mcp.Cacheable()(page, at)
	at = at.At(l.member)
	items := page.Get(l.member)
	if !items.IsArray() {
		at.Breaks(l.requirement)
		l.facts.Truncated = true
		return
	}
	l.facts.EmptyPages++
	items.ForEach(func(_, item gjson.Result) bool {
		if l.facts.Items == maxItems || ctx.Err() != nil {
			l.facts.Truncated = true
			return false
		}
		r.readItem(l, item, at.AtIndex(l.facts.Items))
		l.facts.Items++
		l.facts.EmptyPages = 0
		return true
	})
}

func (r *Reader) readItem(l *listing, item gjson.Result, at shape.Place) {
	name := r.Name(item.Get("name").Str)
	origin := record.Deviation{Method: l.method, ItemName: name}
	if l.member == "tools" {
		origin = record.Deviation{Method: l.method, Tool: nameDigest(item), ToolName: name}
	} else if l.facts.Items == 0 { // a copy, so that the page can be freed
		l.first = gjson.Parse(strings.Clone(item.Get("{name,uri,arguments}").Raw))
	}
	at = r.within(item, at, origin)
	l.item(item, at)
	if l.member == "resources" {
		r.widgets.NoteResource(item)
	}
	if l.member != "tasks" {
		checkText("", item, at)
	}
	if l.room == 0 {
		return
	}
	if l.member != "tools" {
		l.digests = append(l.digests, shortDigest(canonical(item)))
	}
	if r.options.RecordCatalog {
		l.kept.add(item, l.room, r.options.Mask)
	}
}
