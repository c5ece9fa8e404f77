package report

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
)

// pool shares the values that most servers of a fleet have in common. Nothing may change one afterwards.
type pool map[any]any

// pointerTo returns the one pointer to a comparable value.
func pointerTo[Value comparable](p pool, value Value) *Value {
	if p[value] == nil {
		p[value] = &value
	}
	return p[value].(*Value)
}

// intern returns the pool's copy of any value whose members are all exported.
func intern[Value any](p pool, value Value) Value {
	hash := sha256.New()
	fmt.Fprintf(hash, "%T", value)
	if json.NewEncoder(hash).Encode(value) != nil {
		return value
	}
	key := [sha256.Size]byte(hash.Sum(nil))
	if p[key] == nil {
		p[key] = value
	}
	return p[key].(Value)
}
