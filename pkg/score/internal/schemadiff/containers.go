package schemadiff

import (
	"slices"
	"strconv"

	"mcplumb/pkg/internal/document"
)

func (d *differ) compareObjects(at place, a, b schema) (changes []Change) {
	before, after := a.keywords["properties"].ByKey(), b.keywords["properties"].ByKey()
	wasRequired, isRequired := a.keywords["required"].Names(), b.keywords["required"].Names()
	names := slices.Concat(Keys(before, after), Keys(wasRequired, isRequired))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if wasRequired[name] == isRequired[name] && d.unchanged(before[name], after[name]) {
			continue
		}
		property := d.property(at, name, "properties", name)
		newlyRequired := isRequired[name] && !wasRequired[name]
		switch {
		case before[name] != nil && after[name] == nil:
			changes = append(changes, Change{property.member, property.String() + " was removed", before[name], nil, true})
			continue
		case before[name] == nil && after[name] != nil && newlyRequired && d.role == Input:
			changes = append(changes, Change{property.member, property.String() + " was added, and is required", nil, after[name], true})
			continue
		case before[name] == nil && after[name] != nil:
			changes = append(changes, d.addedProperty(at, property, a, after[name]))
			newlyRequired = false
		default:
			changes = append(changes, d.compare(property, before[name], after[name])...)
		}
		required := Change{Member: at.under("required").member, Before: a.keywords["required"], After: b.keywords["required"]}
		if newlyRequired {
			required.Message, required.Breaking = property.String()+" is now required", d.breaks(narrows)
			changes = append(changes, required)
		} else if wasRequired[name] && !isRequired[name] {
			required.Message, required.Breaking = property.String()+" is no longer required", d.breaks(widens)
			changes = append(changes, required)
		}
	}
	return slices.Concat(changes, d.compareOtherMembers(at, a, b), d.compareSizes(at, a, b, "minProperties", "maxProperties"),
		d.compareUnclassifiable(at, a, b, "patternProperties", "dependencies", "dependentRequired", "dependentSchemas"))
}

// addedProperty takes it that callers send only what a schema declares. So a new
// name is harmless, unless the old version invited them to send it already.
func (d *differ) addedProperty(object, property place, before schema, added *node) Change {
	change := Change{Member: property.member, Message: property.String() + " was added", After: added}
	others := before.keywords["additionalProperties"]
	switch {
	case before.has("patternProperties"):
		change.Breaking = true
	case isLiteral(others, "false"):
	case d.role == Output && len(others.Members()) == 0:
	case isFreeForm(object, before) || d.invited(object, added.Key):
		change.Breaking = anyBreaking(d.compare(property, others, added))
	}
	if change.Breaking {
		change.Message += ", and changes what that name could hold before"
	}
	return change
}

// isFreeForm reports whether an object takes any members. A bare root just takes no arguments.
func isFreeForm(at place, s schema) bool {
	return len(s.keywords["properties"].Members()) == 0 && (at.path != "" || s.has("additionalProperties"))
}

// invited reports whether any part of the old version names a member, or speaks of members that it does not name.
func (d *differ) invited(at place, name string) bool {
	return slices.ContainsFunc(d.before.applied(at.peers), func(peer *node) bool {
		return peer.Get("properties", name) != nil || peer.Get("required").Names()[name] ||
			len(peer.Get("additionalProperties").Members()) > 0 ||
			read(peer).has("patternProperties", "propertyNames", "minProperties", "dependencies", "dependentRequired", "dependentSchemas", "enum", "const")
	})
}

func (d *differ) compareOtherMembers(at place, a, b schema) (changes []Change) {
	const others, names = "additionalProperties", "propertyNames"
	before, after := a.keywords[others], b.keywords[others]
	wasClosed, isClosed := isLiteral(before, "false"), isLiteral(after, "false")
	switch {
	case wasClosed && d.role == Output: // as harmless as a new member
		changes = d.keyword(at, others, neutral, a, b)
	case wasClosed || isClosed:
		changes = d.keyword(at, others, effectOf(isClosed, wasClosed), a, b)
	default:
		changes = d.compare(d.property(at, "*", others), before, after)
	}
	// Every name is a string, so saying so changes nothing.
	saysNothing := func(n *node) bool { return n == nil || JSON(n) == `{"type":"string"}` }
	if saysNothing(a.keywords[names]) && saysNothing(b.keywords[names]) {
		return changes
	}
	return append(changes, d.compareUnclassifiable(at, a, b, names)...)
}

func (d *differ) compareArrays(at place, a, b schema) (changes []Change) {
	for _, keyword := range []string{"prefixItems", "items", "additionalItems"} {
		before, after := a.keywords[keyword], b.keywords[keyword]
		switch wasTuple, isTuple := before.Is(document.List), after.Is(document.List); {
		case !wasTuple && !isTuple:
			changes = append(changes, d.compare(d.item(at, keyword), before, after)...)
		case wasTuple != isTuple || len(before.Items()) != len(after.Items()):
			changes = append(changes, d.keywordChange(at, keyword, unclassified, before, after))
		default:
			for i := range before.Items() {
				changes = append(changes, d.compare(d.item(at, keyword, strconv.Itoa(i)), before.Items()[i], after.Items()[i])...)
			}
		}
	}
	was, is := isLiteral(a.keywords["uniqueItems"], "true"), isLiteral(b.keywords["uniqueItems"], "true")
	return slices.Concat(changes, d.keyword(at, "uniqueItems", effectOf(is && !was, was && !is), a, b),
		d.compareSizes(at, a, b, "minItems", "maxItems"), d.compareUnclassifiable(at, a, b, "contains", "minContains", "maxContains"))
}
