// Package schemadiff lists the changes between two versions of a JSON Schema,
// and says which of them may break existing callers. It errs on one side only:
// a change that it cannot show to be compatible is breaking.
package schemadiff

import (
	"maps"
	"slices"

	"mcplumb/pkg/internal/document"
)

type node = document.Node

// Role says who has to satisfy a schema.
type Role int

const (
	// Input is satisfied by callers, so it must not narrow.
	Input Role = iota
	// Output is relied on by callers, so it must not widen.
	Output
)

// Change is one difference.
type Change struct {
	// Member is a path from the tool, as if each $ref were replaced by its target.
	Member string
	// Message is a clause, such as "argument path is now required".
	Message string
	// Before and After are nil where the member is absent.
	Before, After *document.Node
	Breaking      bool
}

// effect is what a change does to the set of values that a schema accepts.
type effect uint8

const (
	narrows effect = 1 << iota
	widens
	unclassified

	neutral effect = 0
)

func (e effect) String() string {
	switch e {
	case narrows:
		return "was narrowed"
	case widens:
		return "was widened"
	case unclassified:
		return "changed in a way that cannot be classified"
	}
	return "changed"
}

// The bounds of one comparison. A few references can stand for a vast schema.
const (
	maxSteps = 20_000
	maxDepth = 64
)

type differ struct {
	role          Role
	before, after *version
	references    map[string]reference
	// open holds the pairs that are being compared, so that a recursive schema ends.
	open map[pair]bool
	// unions is how many are being compared, one inside the other.
	unions int
	steps  int
}

type pair struct {
	before, after *node
	peers         int
}

// Compare takes nil for an absent schema. Schemas that differ give at least one change.
func Compare(role Role, before, after *document.Node) []Change {
	if before.Equal(after) {
		return nil
	}
	d := &differ{role: role, before: newVersion(before), after: newVersion(after), references: map[string]reference{}, open: map[pair]bool{}}
	root := rootPlace(role, before)
	if !d.before.comparableTo(d.after) {
		return d.whole(root, unclassified, before, after)
	}
	changes := d.compare(root, before, after)
	switch {
	case d.steps > maxSteps:
		return d.whole(root, unclassified, before, after)
	case len(changes) == 0:
		return []Change{{root.member, root.String() + " was rewritten, and accepts the same values", before, after, false}}
	}
	return changes
}

func (d *differ) compare(at place, before, after *node) []Change {
	key := pair{before, after, len(at.peers)}
	if d.open[key] || d.steps > maxSteps || d.unchanged(before, after) {
		return nil
	}
	if len(d.open) >= maxDepth {
		return d.whole(at, unclassified, before, after)
	}
	d.open[key] = true
	defer delete(d.open, key)
	return d.compareSchemas(at, d.before.load(before), d.after.load(after))
}

func (d *differ) compareSchemas(at place, a, b schema) []Change {
	d.steps++
	switch {
	case a.never && b.never:
		return nil
	case a.unreadable || b.unreadable || a.has(unevaluated...) || b.has(unevaluated...):
		return d.whole(at, unclassified, a.node, b.node)
	case a.never:
		return d.whole(at, widens, a.node, b.node)
	case b.never:
		return d.whole(at, narrows, a.node, b.node)
	}
	changes := d.compareAnnotations(at, a, b)
	if d.before.isUnion(a) || d.after.isUnion(b) {
		return append(changes, d.compareAlternatives(at, d.before.alternatives(a), d.after.alternatives(b))...)
	}
	changes = append(changes, d.compareValues(at, a, b)...)
	// A keyword matters only to the types that both versions admit.
	shared := a.types() & b.types()
	for _, group := range []struct {
		types   typeSet
		compare func(place, schema, schema) []Change
	}{
		{typeNumber, d.compareNumbers},
		{typeString, d.compareStrings},
		{typeObject, d.compareObjects},
		{typeArray, d.compareArrays},
	} {
		if shared&group.types != 0 {
			changes = append(changes, group.compare(at, a, b)...)
		}
	}
	return slices.Concat(changes, d.compareCombinations(at, a, b), d.compareUnclassifiable(at, a, b, conditionals...))
}

func (d *differ) compareAnnotations(at place, a, b schema) (changes []Change) {
	for _, keyword := range Keys(a.keywords, b.keywords) {
		if isAnnotation(keyword) {
			changes = append(changes, d.keyword(at, keyword, neutral, a, b)...)
		}
	}
	return changes
}

// compareUnclassifiable is for keywords under which a wider subschema may mean a narrower whole.
func (d *differ) compareUnclassifiable(at place, a, b schema, keywords ...string) (changes []Change) {
	for _, keyword := range keywords {
		if before, after := a.keywords[keyword], b.keywords[keyword]; !d.unchanged(before, after) {
			changes = append(changes, d.keywordChange(at, keyword, unclassified, before, after))
		}
	}
	return changes
}

// keyword reports a keyword, if its value differs.
func (d *differ) keyword(at place, keyword string, e effect, a, b schema) []Change {
	if before, after := a.keywords[keyword], b.keywords[keyword]; !before.Equal(after) {
		return []Change{d.keywordChange(at, keyword, e, before, after)}
	}
	return nil
}

func (d *differ) keywordChange(at place, keyword string, e effect, before, after *node) Change {
	message := "the " + keyword + " of " + at.String() + " " + e.String()
	switch {
	case e == unclassified:
	case before == nil:
		message = at.String() + " gained the keyword " + keyword
	case after == nil:
		message = at.String() + " lost the keyword " + keyword
	}
	return Change{at.under(keyword).member, message, before, after, d.breaks(e)}
}

func (d *differ) whole(at place, e effect, before, after *node) []Change {
	return []Change{{at.member, at.String() + " " + e.String(), before, after, d.breaks(e)}}
}

func (d *differ) breaks(e effect) bool {
	if d.role == Output {
		return e&(widens|unclassified) != 0
	}
	return e&(narrows|unclassified) != 0
}

func anyBreaking(changes []Change) bool {
	return slices.ContainsFunc(changes, func(c Change) bool { return c.Breaking })
}

// Keys lists the keys of two maps, sorted.
func Keys[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
