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

// compare notes a first page that differs from the one that was read, and returns whether it was the same.
func (r *Reader) compare(ctx context.Context, c *mcp.Conversation, l *listing) bool {
	if !l.whole() || l.differs || r.mutated {
		return false
	}
	page, answered := readAgain(ctx, c, l, c == r.conversation)
	if l.differs = answered && page != l.firstPage; l.differs {
		r.conversation.Place(l.method, "").Breaks(spec.ListSameEverywhere)
	}
	return answered && !l.differs
}

// CompareReplicas reads the first page of tools again, since a balancer may send
// each new connection or session to another replica. It asks once through other,
// a second client, or without one on a few new connections.
func (r *Reader) CompareReplicas(ctx context.Context, other *mcp.Conversation) {
	const connections, largePage = 3, 1 << 20
	l := r.listingOf("tools")
	if other != nil {
		r.compare(ctx, other, l)
		return
	}
	for range connections {
		if !r.compare(ctx, r.conversation, l) || l.facts.Bytes/l.facts.Pages > largePage {
			return
		}
	}
}

// Rechecks returns the checks of the full level: that no undeclared list has
// items, and that a modern server lists the same on another connection.
func (r *Reader) Rechecks(ctx context.Context) []func() {
	var checks []func()
	for _, l := range r.listings {
		switch c := r.conversation; {
		case l.member != l.capability:
		case !c.Declares(l.capability):
			checks = append(checks, func() {
				if page, _ := readAgain(ctx, c, l, true); page.items > 0 {
					c.Place(l.method, "").Breaks(l.declared)
				}
			})
		case c.Modern && l.whole() && l.facts.Pages == 1:
			checks = append(checks, func() { r.compare(ctx, c, l) })
		}
	}
	return checks
}
