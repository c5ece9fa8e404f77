package schemadiff

import (
	"math/big"
	"slices"

	"mcplumb/pkg/internal/document"
)

// typeSet is a set of JSON types.
type typeSet uint8

const (
	typeNull typeSet = 1 << iota
	typeBoolean
	typeInteger
	typeFraction
	typeString
	typeArray
	typeObject

	typeNumber = typeInteger | typeFraction
	anyType    = typeNull | typeBoolean | typeNumber | typeString | typeArray | typeObject
)

var typesByName = map[string]typeSet{
	"null": typeNull, "boolean": typeBoolean, "integer": typeInteger, "number": typeNumber,
	"string": typeString, "array": typeArray, "object": typeObject,
}

func typeOf(value *node) typeSet {
	switch n := number(value); {
	case n != nil && n.IsInt():
		return typeInteger
	case n != nil:
		return typeFraction
	}
	return map[document.Kind]typeSet{
		document.Null: typeNull, document.Literal: typeBoolean, document.String: typeString, document.List: typeArray, document.Object: typeObject,
	}[value.Kind]
}

// declaredTypes is what the type keyword admits. A name that is no type admits nothing.
func (s schema) declaredTypes() typeSet {
	if !s.has("type") {
		return anyType
	}
	types := typesByName[s.keywords["type"].Text]
	for _, name := range s.keywords["type"].Items() {
		types |= typesByName[name.Text]
	}
	return types
}

// types also takes enum and const into account.
func (s schema) types() (types typeSet) {
	values := s.values()
	if values == nil {
		return s.declaredTypes()
	}
	for _, t := range values {
		types |= t
	}
	return types
}

// values maps the JSON of each value that enum and const admit to its type. It is nil without them.
func (s schema) values() map[string]typeSet {
	if !s.has("enum", "const") {
		return nil
	}
	candidates, constant := s.keywords["enum"].Items(), s.keywords["const"]
	if !s.has("enum") {
		candidates = []*node{constant}
	}
	values := map[string]typeSet{}
	for _, value := range candidates {
		if typeOf(value)&s.declaredTypes() != 0 && (constant == nil || JSON(constant) == JSON(value)) {
			values[JSON(value)] = typeOf(value)
		}
	}
	return values
}

func effectOf(lost, gained bool) (e effect) {
	if lost {
		e |= narrows
	}
	if gained {
		e |= widens
	}
	return e
}

func (d *differ) compareValues(at place, a, b schema) (changes []Change) {
	if before, after := a.types(), b.types(); before != after {
		changes = d.keyword(at, "type", effectOf(before&^after != 0, after&^before != 0), a, b)
	}
	before, after := a.values(), b.values()
	if e := effectOf(lacksSome(after, before), lacksSome(before, after)); e != neutral {
		changes = slices.Concat(changes, d.keyword(at, "enum", e, a, b), d.keyword(at, "const", e, a, b))
	}
	// Some validators honour OpenAPI's nullable, and others ignore it.
	was, is := isLiteral(a.keywords["nullable"], "true"), isLiteral(b.keywords["nullable"], "true")
	changes = append(changes, d.keyword(at, "nullable", effectOf(was && !is, is && !was), a, b)...)
	return append(changes, d.compareConstraint(at, "format", a, b)...)
}

// lacksSome reports whether a set of values leaves out any of another. Nil is every value.
func lacksSome(set, other map[string]typeSet) bool {
	if set == nil || other == nil {
		return set != nil
	}
	for value := range other {
		if set[value] == 0 {
			return true
		}
	}
	return false
}

// compareConstraint is for a keyword whose values have no order.
func (d *differ) compareConstraint(at place, keyword string, a, b schema) []Change {
	if a.has(keyword) && b.has(keyword) {
		return d.keyword(at, keyword, unclassified, a, b)
	}
	return d.keyword(at, keyword, effectOf(b.has(keyword), a.has(keyword)), a, b)
}

func (d *differ) compareNumbers(at place, a, b schema) []Change {
	return slices.Concat(
		d.compareBound(at, a, b, lower, "minimum", "exclusiveMinimum"),
		d.compareBound(at, a, b, upper, "maximum", "exclusiveMaximum"),
		d.compareConstraint(at, "multipleOf", a, b))
}

func (d *differ) compareStrings(at place, a, b schema) []Change {
	return append(d.compareSizes(at, a, b, "minLength", "maxLength"), d.compareConstraint(at, "pattern", a, b)...)
}

func (d *differ) compareSizes(at place, a, b schema, least, most string) []Change {
	// No size is below 0, so that minimum says nothing.
	effective := func(s schema) schema {
		return s.filter(func(keyword string) bool { return keyword != least || !isLiteral(s.keywords[least], "0") })
	}
	return append(d.compareBound(at, effective(a), effective(b), lower, least), d.compareBound(at, a, b, upper, most)...)
}

// side is the direction in which a bound gets tighter.
type side int

const (
	lower side = 1
	upper side = -1
)

// bound has no value when there is none.
type bound struct {
	value     *big.Float
	exclusive bool
}

func (s side) tighter(a, b bound) bool {
	if a.value == nil || b.value == nil {
		return a.value != nil
	}
	order := a.value.Cmp(b.value) * int(s)
	return order > 0 || order == 0 && a.exclusive && !b.exclusive
}

// tightest reads an inclusive keyword, and then any exclusive one. It fails on draft 4's booleans.
func (s side) tightest(of schema, keywords []string) (tightest bound, ok bool) {
	for i, keyword := range keywords {
		candidate := bound{number(of.keywords[keyword]), i > 0}
		if candidate.value == nil && of.has(keyword) {
			return bound{}, false
		}
		if s.tighter(candidate, tightest) {
			tightest = candidate
		}
	}
	return tightest, true
}

func (d *differ) compareBound(at place, a, b schema, s side, keywords ...string) (changes []Change) {
	before, readBefore := s.tightest(a, keywords)
	after, readAfter := s.tightest(b, keywords)
	e := effectOf(s.tighter(after, before), s.tighter(before, after))
	if !readBefore || !readAfter {
		e = unclassified
	}
	for _, keyword := range keywords {
		changes = append(changes, d.keyword(at, keyword, e, a, b)...)
	}
	return changes
}
