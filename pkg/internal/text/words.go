package text

import (
	"slices"
	"strings"
)

// OneOf reports whether word is in a list that white space separates.
func OneOf(word, list string) bool {
	return strings.Contains(list, word) && slices.Contains(strings.Fields(list), word) // most words fail the cheap test
}

// ContainsAny reports whether s holds any of the parts.
func ContainsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
