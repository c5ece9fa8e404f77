package report

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
)

// pool shares the texts and values that most servers of a fleet have in common.
//
// A decoded string is a slice of its member's whole JSON text, and keeps that
// alive. So whatever is kept is copied.
type pool struct {
	texts          map[string]string
	rules          map[Rule]*Rule
	findingDetails map[Details]*Details
	// values holds whole values, by a hash of their type and JSON form.
	values map[[sha256.Size]byte]any
}

func newPool() *pool {
	return &pool{map[string]string{}, map[Rule]*Rule{}, map[Details]*Details{}, map[[sha256.Size]byte]any{}}
}

// share replaces every string that value points to, however deep, with the
// pool's copy. It does not reach into maps or unexported members.
func (p *pool) share(value any) { p.shareValue(reflect.ValueOf(value)) }

func (p *pool) shareValue(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(p.text(v.String()))
	case reflect.Pointer:
		p.shareValue(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			p.shareValue(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				p.shareValue(v.Field(i))
			}
		}
	}
}

func (p *pool) text(s string) string {
	shared, ok := p.texts[s]
	if !ok {
		shared = strings.Clone(s)
		p.texts[shared] = shared
	}
	return shared
}

func (p *pool) rule(key Rule) *Rule {
	if p.rules[key] == nil {
		rule := new(key)
		p.share(rule)
		rule.reference = p.text(rule.reference)
		p.rules[*rule] = rule
	}
	return p.rules[key]
}

// details takes a value whose texts are already the pool's.
func (p *pool) details(key Details) *Details {
	if p.findingDetails[key] == nil {
		p.findingDetails[key] = new(key)
	}
	return p.findingDetails[key]
}

// intern returns the pool's copy of a value whose members are all exported. Nothing may change it afterwards.
func intern[Value any](p *pool, value Value) Value {
	hash := sha256.New()
	fmt.Fprintf(hash, "%T", value)
	if json.NewEncoder(hash).Encode(value) != nil {
		return value
	}
	key := [sha256.Size]byte(hash.Sum(nil))
	if p.values[key] == nil {
		p.share(&value)
		p.values[key] = value
	}
	return p.values[key].(Value)
}
