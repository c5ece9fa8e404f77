package report

import (
	"reflect"
	"strings"
)

// pool shares the texts that most servers of a fleet have in common.
//
// A decoded string is a slice of its member's whole JSON text, and keeps that
// alive. So whatever is kept of .probe and .score, which are large, is copied.
type pool struct {
	texts map[string]string
	rules map[Rule]*Rule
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
		p.rules[key] = &key
	}
	return p.rules[key]
}
