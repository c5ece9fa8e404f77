package lists

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"mcplumb/pkg/internal/spec"
	"mcplumb/pkg/internal/wire/shape"
	"mcplumb/pkg/record"
)

// within returns the place of a value, such as a list's item. A deviation that
// is reported from there says what was found and, where it may, names the keys.
func (r *Reader) within(value gjson.Result, at shape.Place, origin record.Deviation) shape.Place {
	start := at.Pointer
	// Repeats are only counted, so only the first is worth searching the value for.
	var located map[spec.Requirement]bool
	at.Report = func(at shape.Place) {
		d := origin
		d.Requirement, d.Pointer = at.Requirement.Name, at.Pointer
		if !located[at.Requirement] {
			if located == nil {
				located = map[spec.Requirement]bool{}
			}
			located[at.Requirement] = true
			named, found := r.follow(value, strings.TrimPrefix(at.Pointer, start))
			d.Pointer, d.Found = start+named, typeOf(found)
		}
		r.conversation.Add(d)
	}
	return at
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// follow returns what a pointer leads to, and the pointer as it may be recorded.
func (r *Reader) follow(value gjson.Result, pointer string) (string, gjson.Result) {
	steps := strings.Split(pointer, "/")
	for i, step := range steps[1:] {
		digits, isPosition := strings.CutPrefix(step, "#")
		if !isPosition {
			value = value.Get(gjson.Escape(step))
			continue
		}
		wanted, _ := strconv.Atoi(digits)
		shape.Each(value, func(position int, key string, member gjson.Result) {
			if position != wanted {
				return
			}
			value = member
			if name := r.Name(key); name != "" {
				steps[i+1] = pointerEscapes.Replace(name)
			}
		})
	}
	return strings.Join(steps, "/"), value
}

func typeOf(value gjson.Result) record.JSONType {
	switch {
	case !value.Exists():
		return record.JSONAbsent
	case value.IsObject():
		return record.JSONObject
	case value.IsArray():
		return record.JSONArray
	case value.IsBool():
		return record.JSONBoolean
	case value.Type == gjson.Number:
		return record.JSONNumber
	case value.Type == gjson.String:
		return record.JSONString
	}
	return record.JSONNull
}
