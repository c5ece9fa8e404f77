package record

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"
)

// decoder fills a record's types from JSON that is known to be valid.
//
// It stands in for encoding/json, which would take an unknown member "URL" for
// "url" and so see another record than jq shows, and which took most of the
// time of score. go-json-experiment/json minds the case, but takes a third
// longer on stored captures. Like jq, it lets the last of two equal keys win.
type decoder struct {
	text string
	at   int
	// mismatch leads to the first value of a wrong type, innermost key first.
	mismatch []string
}

// fieldIndexes caches, for each struct type, its fields by JSON name.
var fieldIndexes sync.Map

func fieldsOf(t reflect.Type) map[string][]int {
	if cached, ok := fieldIndexes.Load(t); ok {
		return cached.(map[string][]int)
	}
	indexes := map[string][]int{}
	for name, field := range jsonFields(t) {
		indexes[name] = field.Index
	}
	fieldIndexes.Store(t, indexes)
	return indexes
}

// value decodes into a zero value, and reports whether the types matched.
func (d *decoder) value(v reflect.Value) bool {
	first := d.peek()
	if first == 'n' {
		d.skip()
		return true
	}
	switch kind := v.Kind(); {
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return d.value(v.Elem())
	case kind == reflect.String && first == '"':
		v.SetString(d.string())
	case kind == reflect.Bool && (first == 't' || first == 'f'):
		v.SetBool(d.skip() == "true")
	case kind == reflect.Int:
		return setInt(v, d.skip())
	case kind == reflect.Float64:
		number, err := strconv.ParseFloat(d.skip(), 64)
		v.SetFloat(number)
		return err == nil
	case kind == reflect.Slice && first == '[':
		return d.slice(v)
	case kind == reflect.Map && first == '{':
		return d.entries(v)
	case kind == reflect.Struct && first == '{' && v.Type() != reflect.TypeFor[time.Time]():
		return d.fields(v)
	default: // a time, or a mismatch
		return json.Unmarshal([]byte(d.skip()), v.Addr().Interface()) == nil
	}
	return true
}

// setInt accepts 200.0 and 2e2 too, as JSON Schema does.
func setInt(v reflect.Value, literal string) bool {
	whole, err := strconv.Atoi(literal)
	if err != nil {
		number, err := strconv.ParseFloat(literal, 64)
		if whole = int(number); err != nil || number != float64(whole) || max(number, -number) > 1<<53 {
			return false
		}
	}
	v.SetInt(int64(whole))
	return true
}

func (d *decoder) slice(v reflect.Value) bool {
	v.Set(reflect.MakeSlice(v.Type(), 0, 4))
	for d.at++; d.more(); {
		v.Grow(1)
		v.SetLen(v.Len() + 1)
		if !d.value(v.Index(v.Len() - 1)) {
			return false
		}
	}
	return true
}

// entries leaves out a null, so that no map holds a nil pointer.
func (d *decoder) entries(v reflect.Value) bool {
	v.Set(reflect.MakeMap(v.Type()))
	key, item := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
	for d.at++; d.more(); {
		key.SetString(d.string())
		item.SetZero()
		if d.peek() == 'n' {
			d.skip()
			v.SetMapIndex(key, reflect.Value{})
		} else if d.value(item) {
			v.SetMapIndex(key, item)
		} else {
			return false
		}
	}
	return true
}

func (d *decoder) fields(v reflect.Value) bool {
	indexes := fieldsOf(v.Type())
	for d.at++; d.more(); {
		name := d.string()
		index, known := indexes[name]
		if !known {
			d.skip()
			continue
		}
		field := v.FieldByIndex(index)
		field.SetZero()
		if !d.value(field) {
			d.mismatch = append(d.mismatch, name)
			return false
		}
	}
	return true
}

// peek moves to the next token. In valid JSON, commas and colons add nothing.
func (d *decoder) peek() byte {
	for d.text[d.at] <= ' ' || d.text[d.at] == ',' || d.text[d.at] == ':' {
		d.at++
	}
	return d.text[d.at]
}

// more reports whether an array or object goes on, and otherwise leaves it.
func (d *decoder) more() bool {
	if next := d.peek(); next != '}' && next != ']' {
		return true
	}
	d.at++
	return false
}

func (d *decoder) string() string {
	quoted := d.skip()
	if strings.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	var unescaped string
	_ = json.Unmarshal([]byte(quoted), &unescaped) // the text is valid
	return unescaped
}

// skip passes one value, and returns its text.
func (d *decoder) skip() string {
	first := d.peek()
	start := d.at
	d.at++
	switch first {
	case '"':
		for escaped := true; escaped; {
			d.at += strings.IndexByte(d.text[d.at:], '"') + 1
			backslashes := 0
			for d.text[d.at-2-backslashes] == '\\' {
				backslashes++
			}
			escaped = backslashes%2 == 1
		}
	case '{', '[':
		for d.more() {
			d.skip()
		}
	default:
		for d.at < len(d.text) && d.text[d.at] > ' ' && d.text[d.at] != ',' && d.text[d.at] != '}' && d.text[d.at] != ']' {
			d.at++
		}
	}
	return d.text[start:d.at]
}
