package record

import (
	jsonv1 "encoding/json"
	"errors"
	"maps"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// unmarshal must see the record that jq shows. So it refuses a repeated key, and
// avoids encoding/json, which would take an unknown member "URL" for "url".
func (r *Record) unmarshal(path string, text []byte, into any) error {
	err := json.Unmarshal(text, into, decoding)
	if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok { // the text is otherwise valid
		return r.errorf("%.200s appears twice", dotted(path, fault.JSONPointer))
	} else if fault, ok := errors.AsType[*json.SemanticError](err); ok {
		return r.errorf("%.200s has a value of the wrong type", dotted(path, fault.JSONPointer))
	}
	return err
}

func dotted(path string, pointer jsontext.Pointer) string {
	for token := range pointer.Tokens() {
		path += "." + token
	}
	return path
}

var decoding = json.JoinOptions(jsontext.AllowInvalidUTF8(true), json.WithUnmarshalers(json.JoinUnmarshalers(
	json.UnmarshalFromFunc(decodeRaw), json.UnmarshalFromFunc(decodeInt), json.UnmarshalFromFunc(decodeEra))))

// decodeRaw keeps what a server wrote, repeated keys included.
func decodeRaw(d *jsontext.Decoder, raw *jsonv1.RawMessage) error {
	if d.PeekKind() == 'n' {
		return d.SkipValue()
	}
	return json.UnmarshalDecode(d, (*jsontext.Value)(raw), jsontext.AllowDuplicateNames(true))
}

// decodeInt accepts 200.0 and 2e2 too, as JSON Schema does.
func decodeInt(d *jsontext.Decoder, n *int) error {
	var number float64
	err := json.UnmarshalDecode(d, &number)
	if *n = int(number); err == nil && (number != float64(*n) || max(number, -number) > 1<<53) {
		return errors.New("not an integer")
	}
	return err
}

// decodeEra leaves out nulls, so that no map holds a nil pointer.
func decodeEra(d *jsontext.Decoder, e *Era) error {
	type fields Era
	err := json.UnmarshalDecode(d, (*fields)(e))
	dropNil(e.Lists)
	dropNil(e.Calls)
	dropNil(e.Trials)
	return err
}

func dropNil[K comparable, V any](m map[K]*V) {
	maps.DeleteFunc(m, func(_ K, v *V) bool { return v == nil })
}
