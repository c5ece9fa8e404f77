// Package shape checks JSON against the types of the MCP schema, and reports
// places without quoting anything.
package shape

import (
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
)

// Place is a position in a message, and the requirement that holds there.
type Place struct {
	Revision, Pointer string
	Requirement       spec.Requirement
	// Report is called for each place that breaks its requirement.
	Report func(Place)
}

// At returns the place of a member whose name is the protocol's.
func (p Place) At(member string) Place {
	p.Pointer += "/" + member
	return p
}

// AtIndex returns the place of an array's item.
func (p Place) AtIndex(i int) Place { return p.At(strconv.Itoa(i)) }

// AtKey returns the place of a member that the server named, by its position.
func (p Place) AtKey(i int) Place { return p.At("#" + strconv.Itoa(i)) }

// Breaks reports that the place breaks a requirement.
func (p Place) Breaks(requirement spec.Requirement) {
	p.Requirement = requirement
	p.Report(p)
}

// Shape checks a value, which may be absent.
type Shape func(value gjson.Result, at Place)

// Where makes a shape of a predicate.
func Where(holds func(gjson.Result) bool) Shape {
	return func(value gjson.Result, at Place) {
		if !holds(value) {
			at.Report(at)
		}
	}
}

// Text is a string for which holds is true.
func Text(holds func(string) bool) Shape {
	return Where(func(v gjson.Result) bool { return v.Type == gjson.String && holds(v.Str) })
}

// The plain shapes.
var (
	Present = Where(gjson.Result.Exists)
	Boolean = Where(gjson.Result.IsBool)
	String  = Text(func(string) bool { return true })
	Number  = Where(func(v gjson.Result) bool { return v.Type == gjson.Number })
	Count   = Where(IsCount)
	Time    = Text(func(s string) bool { _, err := time.Parse(time.RFC3339, s); return err == nil })
)

// IsInteger reports whether v is a whole number.
func IsInteger(v gjson.Result) bool { return v.Type == gjson.Number && v.Num == math.Trunc(v.Num) }

// IsCount reports whether v is a whole number of zero or more.
func IsCount(v gjson.Result) bool { return IsInteger(v) && v.Num >= 0 }

// IsURI reports whether s has a scheme, and no character that a URI cannot hold.
func IsURI(s string) bool {
	scheme, _, found := strings.Cut(s, ":")
	parsed, err := url.Parse(scheme + ":x")
	return found && err == nil && len(parsed.Scheme) == len(scheme) && !strings.ContainsFunc(s, func(r rune) bool {
		return r <= ' ' || r == 0x7f || strings.ContainsRune("<>\"{}|\\^`", r)
	})
}

// OneOf is one of the given strings.
func OneOf(values ...string) Shape {
	return Text(func(s string) bool { return slices.Contains(values, s) })
}

// Under names the requirement that a shape stands for.
func Under(requirement spec.Requirement, inner Shape) Shape {
	return func(value gjson.Result, at Place) {
		at.Requirement = requirement
		inner(value, at)
	}
}

// Since limits a shape to a revision and the later ones.
func Since(revision string, inner Shape) Shape {
	return func(value gjson.Result, at Place) {
		if at.Revision >= revision {
			inner(value, at)
		}
	}
}

// Before limits a shape to the revisions before one.
func Before(revision string, inner Shape) Shape {
	return func(value gjson.Result, at Place) {
		if at.Revision < revision {
			inner(value, at)
		}
	}
}

// Object is an object that has all the given shapes, such as Required and Optional members.
func Object(members ...Shape) Shape {
	return func(value gjson.Result, at Place) {
		if !value.IsObject() {
			at.Report(at)
			return
		}
		for _, member := range members {
			member(value, at)
		}
	}
}

// Required is a member that must be there.
func Required(name string, inner Shape) Shape {
	return func(object gjson.Result, at Place) { inner(object.Get(name), at.At(name)) }
}

// Optional is a member that may be absent, though not null.
func Optional(name string, inner Shape) Shape {
	return func(object gjson.Result, at Place) {
		if value := object.Get(name); value.Exists() {
			inner(value, at.At(name))
		}
	}
}

// Array is an array of items.
func Array(item Shape) Shape {
	return func(value gjson.Result, at Place) {
		if !value.IsArray() {
			at.Report(at)
			return
		}
		Each(value, func(i int, _ string, v gjson.Result) { item(v, at.AtIndex(i)) })
	}
}

// Map is an object whose keys are the server's choice.
func Map(entry func(key string) Shape) Shape {
	return Object(func(value gjson.Result, at Place) {
		Each(value, func(i int, key string, v gjson.Result) { entry(key)(v, at.AtKey(i)) })
	})
}

// MapOf is a Map whose values all have one shape.
func MapOf(inner Shape) Shape { return Map(func(string) Shape { return inner }) }

// First returns the first few items of an array. Unlike gjson's Array, its memory does not grow with the input.
func First(most int, array gjson.Result) (items []gjson.Result) {
	if array.IsArray() {
		array.ForEach(func(_, item gjson.Result) bool {
			items = append(items, item)
			return len(items) < most
		})
	}
	return items
}

// Each visits the items of an array or the members of an object, in order.
func Each(value gjson.Result, visit func(position int, key string, item gjson.Result)) {
	if value.Type != gjson.JSON {
		return
	}
	position := 0
	value.ForEach(func(key, item gjson.Result) bool {
		visit(position, key.Str, item)
		position++
		return true
	})
}

// HasType reports whether a schema's type is, or includes, the named one.
func HasType(schema gjson.Result, name string) bool {
	declared := schema.Get("type")
	return declared.Str == name || slices.ContainsFunc(First(8, declared), func(one gjson.Result) bool { return one.Str == name })
}
