// Package lists reads and checks a server's lists, over any transport.
package lists

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/client/mcp"
	"mcplumb/pkg/internal/client/shape"
	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/record"
)

// Reader reads the lists of one conversation.
type Reader struct {
	// FirstToolPage is the reply to the first tools/list, without its content.
	FirstToolPage mcp.Reply

	conversation *mcp.Conversation
	recordNames  bool
	listings     []*listing
	tools        toolIndex
}

// listing is one list method, and what reading it gave.
type listing struct {
	method, member, capability string
	// requirement is broken by a malformed list, and declared by one that has items but no capability.
	requirement, declared spec.Requirement
	item                  func(item gjson.Result, at shape.Place)

	facts *record.List
	// first is the first item, and names has a digest for each.
	first gjson.Result
	names []string
}

// New prepares to read the lists that the server declared.
func New(c *mcp.Conversation, recordNames bool) *Reader {
	r := &Reader{conversation: c, recordNames: recordNames, tools: toolIndex{listed: map[string]int{}, readOnly: map[int]gjson.Result{}}}
	r.listings = []*listing{
		{method: "tools/list", member: "tools", capability: "tools", requirement: spec.ListTools, declared: spec.CapabilityToolsDeclared, item: r.checkTool},
		{method: "resources/list", member: "resources", capability: "resources", requirement: spec.ListResources, declared: spec.CapabilityResourcesDeclared, item: resourceShape()},
		{method: "resources/templates/list", member: "resourceTemplates", capability: "resources", requirement: spec.ListTemplates, item: templateShape()},
		{method: "prompts/list", member: "prompts", capability: "prompts", requirement: spec.ListPrompts, declared: spec.CapabilityPromptsDeclared, item: promptShape()},
	}
	if HasTasks(c) {
		r.listings = append(r.listings, &listing{method: "tasks/list", member: "tasks", capability: "tasks.list", requirement: spec.TaskListShape, item: taskCheck()})
	}
	return r
}

// listingOf finds any list but that of tasks, which may be absent.
func (r *Reader) listingOf(member string) *listing {
	return r.listings[slices.IndexFunc(r.listings, func(l *listing) bool { return l.member == member })]
}

// HasTasks reports whether the server lists tasks, in the one revision that has them.
func HasTasks(c *mcp.Conversation) bool {
	return c.Revision() == spec.Rev20251125 && c.Declares("tasks.list")
}

// Reads returns an independent check for each declared list.
func (r *Reader) Reads(ctx context.Context) []func() {
	var reads []func()
	for _, l := range r.listings {
		if r.conversation.Declares(l.capability) {
			reads = append(reads, func() { r.read(ctx, l) })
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

// maxListBytes bounds all the pages of one list together.
const maxListBytes = 4 * mcp.MaxPageBytes

func (r *Reader) read(ctx context.Context, l *listing) {
	l.facts = new(record.List)
	call := mcp.Call{Method: l.method, Limit: mcp.MaxPageBytes}
	cursors, scope := map[string]bool{}, ""
	for {
		reply := r.conversation.Request(ctx, call)
		l.facts.Last = reply.Exchange
		if !reply.Answered() {
			return
		}
		at := r.conversation.Place(l.method, "")
		if l.facts.Pages == 0 {
			scope = strings.Clone(reply.Result.Get("cacheScope").Str)
			if l.member == "tools" {
				r.FirstToolPage = mcp.Reply{ID: reply.ID, FirstEventID: reply.FirstEventID}
			}
		} else if r.conversation.Modern && reply.Result.Get("cacheScope").Str != scope {
			at.At("cacheScope").Breaks(spec.CacheScopeSamePages)
		}
		l.readPage(ctx, reply.Result, at)
		next := reply.Result.Get("nextCursor")
		cursor := record.Digest([]byte(next.Str))
		switch {
		// Only 2026-07-28 says that an empty cursor is a real one.
		case !next.Exists(), next.Raw == `""` && !r.conversation.Modern:
			return
		case next.Type != gjson.String:
			at.At("nextCursor").Breaks(spec.ListCursorType)
			return
		case cursors[cursor]:
			at.At("nextCursor").Breaks(spec.ListCursorRepeats)
			l.facts.Truncated = true
			return
		case l.facts.Pages == spec.MaxPages || l.facts.Bytes > maxListBytes:
			l.facts.Truncated = true
			return
		}
		cursors[cursor] = true
		call.Params = mcp.Object{"cursor": next.Str}
	}
}

// readPage counts positions across pages, so that a pointer names one item of the whole list.
func (l *listing) readPage(ctx context.Context, page gjson.Result, at shape.Place) {
	const maxItems = 20_000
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
	items.ForEach(func(_, item gjson.Result) bool {
		if l.facts.Items == maxItems || ctx.Err() != nil {
			l.facts.Truncated = true
			return false
		}
		if l.facts.Items == 0 && l.member != "tools" { // a copy, so that the page can be freed
			l.first = gjson.Parse(strings.Clone(item.Get("{name,uri,arguments}").Raw))
		}
		if l.facts.Pages == 1 {
			l.names = append(l.names, nameDigest(item))
		}
		l.item(item, at.AtIndex(l.facts.Items))
		l.facts.Items++
		return true
	})
}

func nameDigest(item gjson.Result) string { return record.Digest([]byte(item.Get("name").Str)) }

// Rechecks returns the checks of the full level: that no undeclared list has
// items, and that a modern server lists the same on another connection.
func (r *Reader) Rechecks(ctx context.Context) []func() {
	var checks []func()
	for _, l := range r.listings {
		switch c := r.conversation; {
		case l.member != l.capability:
		case !c.Declares(l.capability):
			checks = append(checks, func() {
				if len(r.firstPageAgain(ctx, l)) > 0 {
					c.Place(l.method, "").Breaks(l.declared)
				}
			})
		case c.Modern && l.facts.Pages == 1 && !l.facts.Truncated:
			checks = append(checks, func() {
				slices.Sort(l.names)
				if again := r.firstPageAgain(ctx, l); again != nil && !slices.Equal(again, l.names) {
					c.Place(l.method, "").Breaks(spec.ListSameEverywhere)
				}
			})
		}
	}
	return checks
}

// firstPageAgain returns the sorted name digests, or nil when there was no answer.
func (r *Reader) firstPageAgain(ctx context.Context, l *listing) []string {
	reply := r.conversation.Request(ctx, mcp.Call{Method: l.method, Fresh: true})
	if !reply.Answered() {
		return nil
	}
	names := []string{}
	shape.Each(reply.Result.Get(l.member), func(_ int, _ string, item gjson.Result) { names = append(names, nameDigest(item)) })
	slices.Sort(names)
	return names
}
