package lists

import (
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/mcp"
	"mcplumb/pkg/internal/wire/shape"
	"mcplumb/pkg/record"
)

// pageIdentity tells whether two pages hold the same items, in whatever order.
type pageIdentity struct {
	items int
	// names is a digest of the items' names and of the names of their arguments. Text
	// and enums are left out, since a server may well build them anew for each request.
	names string
}

func identify(items gjson.Result) pageIdentity {
	var digests []string
	for _, item := range shape.First(maxItems, items) {
		var arguments []string
		shape.Each(item.Get("inputSchema.properties"), func(_ int, name string, _ gjson.Result) { arguments = append(arguments, name) })
		slices.Sort(arguments)
		digests = append(digests, record.Digest([]byte(item.Get("name").Str+"\x00"+strings.Join(arguments, "\x00"))))
	}
	slices.Sort(digests)
	return pageIdentity{len(digests), record.Digest([]byte(strings.Join(digests, "")))}
}

// readAgain asks for a list's first page once more.
func readAgain(ctx context.Context, c *mcp.Conversation, l *listing, newConnection bool) (page pageIdentity, answered bool) {
	reply := c.Request(ctx, mcp.Call{Method: l.method, Limit: mcp.MaxPageBytes, Fresh: newConnection})
	return identify(reply.Result.Get(l.member)), reply.Answered()
}

// comparisons returns checks that may run side by side. Together they note once that a first page differs from the one that was read.
func (r *Reader) comparisons(ctx context.Context, c *mcp.Conversation, l *listing, count int) []func() {
	if !l.whole() || r.mutated {
		return nil
	}
	return slices.Repeat([]func(){func() {
		if page, answered := readAgain(ctx, c, l, c == r.conversation); answered && page != l.firstPage && !l.differs.Swap(true) {
			r.conversation.Place(l.method, "").Breaks(spec.ListSameEverywhere)
		}
	}}, count)
}

// Comparisons read the first page of tools again on a few new connections, since a balancer may send each to another replica.
func (r *Reader) Comparisons(ctx context.Context) []func() {
	const largePage = 1 << 20
	l, connections := r.listingOf("tools"), 3
	if l.whole() && l.facts.Bytes/l.facts.Pages > largePage {
		connections = 1
	}
	return r.comparisons(ctx, r.conversation, l, connections)
}

// CompareThrough reads it through a second client, whose session may lead to another replica.
func (r *Reader) CompareThrough(ctx context.Context, other *mcp.Conversation) {
	for _, compare := range r.comparisons(ctx, other, r.listingOf("tools"), 1) {
		compare()
	}
}

// Rechecks returns the checks of the full level: that no undeclared list has
// items, and that a modern server lists the same on another connection.
func (r *Reader) Rechecks(ctx context.Context) []func() {
	var checks []func()
	for _, l := range r.listings {
		switch c := r.conversation; {
		case l.member != l.capability:
		case !c.Declares(l.capability) && l.member != "tools":
			checks = append(checks, func() { r.servesUndeclared(ctx, l) })
		case c.Modern && l.whole() && l.facts.Pages == 1:
			checks = append(checks, r.comparisons(ctx, c, l, 1)...)
		}
	}
	return checks
}

// servesUndeclared asks for a list whose capability is missing, and reports whether it has items.
func (r *Reader) servesUndeclared(ctx context.Context, l *listing) bool {
	page, _ := readAgain(ctx, r.conversation, l, true)
	// A capability of the wrong type has its own finding.
	if page.items > 0 && !r.conversation.Greeting().Get("capabilities."+l.capability).Exists() {
		r.conversation.Place(l.method, "").Breaks(l.declared)
	}
	return page.items > 0
}
