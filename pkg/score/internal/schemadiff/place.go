package schemadiff

import (
	"slices"
	"strings"

	"mcplumb/pkg/internal/document"
)

// place is where a comparison stands, in the schema and in the value that it describes.
type place struct {
	role   Role
	member string
	// path leads to the value, as in edits[].oldText. It is empty at the root.
	path string
	// peers are all the subschemas of the old version that describe this value.
	peers []*node
}

func rootPlace(role Role, before *node) place {
	at := place{role: role, member: "inputSchema", peers: []*node{before}}
	if role == Output {
		at.member = "outputSchema"
	}
	return at
}

func (p place) String() string {
	switch {
	case p.path == "":
		return "the " + strings.SplitN(p.member, "/", 2)[0]
	case p.role == Output:
		return "output member " + p.path
	}
	return "argument " + p.path
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// under moves down in the schema, and stays with the same value.
func (p place) under(keys ...string) place {
	for _, key := range keys {
		p.member += "/" + pointerEscapes.Replace(key)
	}
	return p
}

// property moves to a member of the value.
func (d *differ) property(at place, name string, keys ...string) place {
	at = at.under(keys...)
	at.path = strings.TrimPrefix(at.path+"."+name, ".")
	at.peers = d.childPeers(at.peers, func(peer *node) []*node {
		return append([]*node{peer.Get("properties", name), peer.Get("additionalProperties")}, peer.Get("patternProperties").Members()...)
	})
	return at
}

// item moves to an item of the value.
func (d *differ) item(at place, keys ...string) place {
	at = at.under(keys...)
	at.path += "[]"
	at.peers = d.childPeers(at.peers, func(peer *node) []*node {
		single := []*node{peer.Get("items"), peer.Get("additionalItems"), peer.Get("contains")}
		return slices.Concat(single, peer.Get("items").Items(), peer.Get("prefixItems").Items())
	})
	return at
}

func (d *differ) childPeers(peers []*node, children func(*node) []*node) (found []*node) {
	for _, peer := range d.before.applied(peers) {
		found = append(found, children(peer)...)
	}
	return slices.DeleteFunc(found, func(n *node) bool { return !n.Is(document.Object) })
}

// applied adds the subschemas that apply to the same value as the given ones.
func (v *version) applied(schemas []*node) (all []*node) {
	seen := map[*node]bool{}
	for queue := slices.Clone(schemas); len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if !n.Is(document.Object) || seen[n] {
			continue
		}
		seen[n] = true
		all = append(all, n)
		queue = append(queue, v.resolve(n.Get("$ref").Str()), n.Get("if"), n.Get("then"), n.Get("else"), n.Get("not"))
		for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
			queue = append(queue, n.Get(keyword).Items()...)
		}
	}
	return all
}
