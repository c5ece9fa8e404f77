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

// readAgain asks for a list's first page on a new connection.
func readAgain(ctx context.Context, c *mcp.Conversation, l *listing) (page pageIdentity, answered bool) {
	reply := c.Request(ctx, mcp.Call{Method: l.method, Limit: mcp.MaxPageBytes, Fresh: true})
	return identify(reply.Result.Get(l.member)), reply.Answered()
}

// CompareReplicas reads the first page of tools a few more times, since a balancer
// may send each new connection or session to another replica. Other is a second
// client's conversation, or nil.
func (r *Reader) CompareReplicas(ctx context.Context, other *mcp.Conversation) {
	const largePage = 1 << 20
	l, readers := r.listingOf("tools"), []*mcp.Conversation{other, r.conversation, r.conversation}
	if !l.whole() {
		return
	}
	if other == nil {
		readers[0] = r.conversation
	}
	if l.facts.Bytes/l.facts.Pages > largePage {
		readers = readers[:1]
	}
	for _, c := range readers {
		page, answered := readAgain(ctx, c, l)
		if answered && page != l.firstPage {
			r.conversation.Place(l.method, "").Breaks(spec.ListSameEverywhere)
		}
		if !answered || page != l.firstPage {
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
				if page, _ := readAgain(ctx, c, l); page.items > 0 {
					c.Place(l.method, "").Breaks(l.declared)
				}
			})
		case c.Modern && l.whole() && l.facts.Pages == 1:
			checks = append(checks, func() {
				if page, answered := readAgain(ctx, c, l); answered && page != l.firstPage {
					c.Place(l.method, "").Breaks(spec.ListSameEverywhere)
				}
			})
		}
	}
	return checks
}
