package schemadiff

import (
	"slices"
	"strconv"

	"mcplumb/pkg/internal/document"
)

// maxAlternatives bounds the branches of a union, each of which is tried against each.
const maxAlternatives = 128

// alternative is one branch of a union.
type alternative struct {
	schema
	// keys lead from the union to the branch.
	keys []string
}

// isUnion reports whether a schema is nothing but a choice of branches, any of which suffices.
func (v *version) isUnion(s schema) bool {
	keyword := s.onlyAssertion()
	return keyword == "anyOf" || keyword == "oneOf" && v.exclusive(s.keywords[keyword])
}

// alternatives spells out any schema as a union, so that it can be compared with one.
func (v *version) alternatives(s schema) []alternative {
	if v.isUnion(s) {
		return v.branches(s, s.onlyAssertion())
	}
	return splitByType(alternative{schema: s.filter(func(keyword string) bool { return !isAnnotation(keyword) })})
}

// branches takes an absent keyword for one branch that accepts everything.
func (v *version) branches(s schema, keyword string) (list []alternative) {
	items := s.keywords[keyword].Items()
	switch {
	case !s.has(keyword):
		return []alternative{{schema: read(nil)}}
	case len(items) == 0 || len(items) > maxAlternatives:
		return []alternative{{schema: schema{node: s.node, unreadable: true}}}
	}
	for i, item := range items {
		list = append(list, splitByType(alternative{v.load(item), []string{keyword, strconv.Itoa(i)}})...)
	}
	return list
}

// splitByType makes "type": ["string", "null"] two branches.
func splitByType(whole alternative) (list []alternative) {
	names := whole.keywords["type"].Items()
	if len(names) < 2 || len(names) > len(typesByName) {
		return []alternative{whole}
	}
	for _, name := range names {
		part := alternative{whole.filter(func(string) bool { return true }), whole.keys}
		part.keywords["type"], part.node = name, name
		list = append(list, part)
	}
	return list
}

// compareAlternatives needs a counterpart for each branch that callers may
// meet: each old branch of an input, and each new branch of an output.
func (d *differ) compareAlternatives(at place, before, after []alternative) (changes []Change) {
	// Unions can hold each other without passing through compare.
	if d.unions++; d.unions > maxDepth {
		d.steps = maxSteps + 1
	}
	defer func() { d.unions-- }()
	needed, offered := before, after
	if d.role == Output {
		needed, offered = after, before
	}
	unmatched := func(branch alternative, e effect) Change {
		member := at.under(branch.keys...).member
		if e == narrows {
			return Change{member, "an alternative of " + at.String() + " was removed", branch.node, nil, d.breaks(e)}
		}
		return Change{member, "an alternative of " + at.String() + " was added", nil, branch.node, d.breaks(e)}
	}
	harmful, harmless := narrows, widens
	if d.role == Output {
		harmful, harmless = widens, narrows
	}
	used := make([]bool, len(offered))
	for _, branch := range needed {
		if i, differences := d.closest(at, branch, offered); i >= 0 {
			used[i] = true
			changes = append(changes, differences...)
		} else {
			changes = append(changes, unmatched(branch, harmful))
		}
	}
	for i, branch := range offered {
		if !used[i] {
			changes = append(changes, unmatched(branch, harmless))
		}
	}
	return changes
}

// closest finds the candidate that differs least from a branch, a compatible one if there is any.
// It gives -1 when every candidate describes something else altogether.
func (d *differ) closest(at place, branch alternative, candidates []alternative) (best int, differences []Change) {
	best = -1
	for i, candidate := range candidates {
		before, after := branch, candidate
		if d.role == Output {
			before, after = candidate, branch
		}
		if d.steps > maxSteps || disjoint(d.before, before.schema, d.after, after.schema) {
			continue
		}
		changes := d.compareSchemas(at.under(after.keys...), before.schema, after.schema)
		breaking, bestBreaking := anyBreaking(changes), anyBreaking(differences)
		if best < 0 || bestBreaking && !breaking || breaking == bestBreaking && len(changes) < len(differences) {
			best, differences = i, changes
		}
		if len(changes) == 0 {
			break
		}
	}
	return best, differences
}

// exclusive reports whether no value can match two branches, which makes a oneOf an anyOf.
func (v *version) exclusive(oneOf *node) bool {
	if len(oneOf.Items()) > maxAlternatives {
		return false
	}
	var earlier []schema
	for _, item := range oneOf.Items() {
		branch := v.load(item)
		if slices.ContainsFunc(earlier, func(other schema) bool { return !disjoint(v, branch, v, other) }) {
			return false
		}
		earlier = append(earlier, branch)
	}
	return true
}

// disjoint is true only where types, values or a required discriminator show it.
func disjoint(ofA *version, a schema, ofB *version, b schema) bool {
	if a.has("$ref") || b.has("$ref") || a.types()&b.types() != typeObject {
		return disjointValues(a, b)
	}
	requiredInB := b.keywords["required"].Names()
	for name := range a.keywords["required"].Names() {
		if requiredInB[name] && disjointValues(ofA.load(a.keywords["properties"].Get(name)), ofB.load(b.keywords["properties"].Get(name))) {
			return true
		}
	}
	return false
}

func disjointValues(a, b schema) bool {
	if a.has("$ref") || b.has("$ref") { // draft 7 ignores what stands beside it
		return false
	}
	valuesOfA, valuesOfB := a.values(), b.values()
	if valuesOfA == nil || valuesOfB == nil {
		return a.types()&b.types() == 0
	}
	for value := range valuesOfA {
		if valuesOfB[value] != 0 {
			return false
		}
	}
	return true
}

// compareCombinations is for the combinators that stand beside other keywords.
func (d *differ) compareCombinations(at place, a, b schema) (changes []Change) {
	for _, keyword := range []string{"anyOf", "oneOf"} {
		before, after := a.keywords[keyword], b.keywords[keyword]
		switch {
		case d.unchanged(before, after):
		case keyword == "anyOf" || d.before.exclusive(before) && d.after.exclusive(after):
			changes = append(changes, d.compareAlternatives(at, d.before.branches(a, keyword), d.after.branches(b, keyword))...)
		default:
			changes = append(changes, d.keywordChange(at, keyword, unclassified, before, after))
		}
	}
	before, after := a.keywords["allOf"].Items(), b.keywords["allOf"].Items()
	for i := range max(len(before), len(after)) {
		changes = append(changes, d.compare(at.under("allOf", strconv.Itoa(i)), itemAt(before, i), itemAt(after, i))...)
	}
	return append(changes, d.compareReference(at, a.keywords["$ref"], b.keywords["$ref"])...)
}

func (d *differ) compareReference(at place, before, after *node) []Change {
	if d.unchanged(before, after) {
		return nil
	}
	if before.Is(document.String) && after.Is(document.String) {
		if from, to := d.before.resolve(before.Text), d.after.resolve(after.Text); from != nil && to != nil {
			return d.compare(at, from, to)
		}
	}
	return []Change{d.keywordChange(at, "$ref", unclassified, before, after)}
}

func itemAt(items []*node, i int) *node {
	if i < len(items) {
		return items[i]
	}
	return nil
}
