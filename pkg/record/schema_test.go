package record

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

func validator(t *testing.T) func(line string) error {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(Schema("sha256:0")))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("urn:record", document); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("urn:record")
	if err != nil {
		t.Fatal(err)
	}
	return func(line string) error {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(line))
		if err != nil {
			t.Fatal(err)
		}
		return compiled.Validate(value)
	}
}

// fill gives a value random content, and leaves some of its pointers and lists out.
func fill(random *rand.Rand, v reflect.Value) {
	switch target := v.Addr().Interface().(type) {
	case *time.Time:
		*target = time.Unix(random.Int64N(1<<32), random.Int64N(1e9)).UTC()
	case *Status:
		*target = StatusWarn
	case *Severity:
		*target = SeverityInfo
	case *Transport:
		*target = TransportAuto
	case *json.RawMessage:
		*target = json.RawMessage(`{"a":[1]}`)
	case *[]byte:
		*target = []byte("x" + randomText(random))
	default:
		fillKind(random, v)
	}
}

func fillKind(random *rand.Rand, v reflect.Value) {
	kind := v.Kind()
	if (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && random.IntN(4) == 0 {
		return
	}
	switch kind {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(random, v.Elem())
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && field.Tag.Get("json") != "-" {
				fill(random, value)
			}
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(random, v.Index(0))
		fill(random, v.Index(1))
	case reflect.Map:
		key, item := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fill(random, key)
		for fill(random, item); item.Kind() == reflect.Pointer && item.IsNil(); {
			fill(random, item)
		}
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, item)
	case reflect.String:
		v.SetString(randomText(random))
	case reflect.Bool:
		v.SetBool(random.IntN(2) == 0)
	case reflect.Float64:
		v.SetFloat(random.NormFloat64())
	default:
		v.SetInt(random.Int64N(70000) - 35000)
	}
}

func TestSchemaAcceptsWhateverTheTypesHold(t *testing.T) {
	validate, random := validator(t), rand.New(rand.NewPCG(5, 6))
	for range 30 {
		for i, body := range []any{new(Server), new(Source), new(End), new(Frame), new(Attestation)} {
			fill(random, reflect.ValueOf(body).Elem())
			kind := []Kind{KindServer, KindSource, KindEnd, KindFrame, KindAttestation}[i]
			if err := validate(string(New(kind, body).AppendJSON(nil))); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestSchemaIsOpenButTyped(t *testing.T) {
	const server = `{"v":1,"kind":"server","name":"a","plan":{"transport":"http","digest":"d","new":1}`
	validate := validator(t)
	for line, valid := range map[string]bool{
		`{"v":1,"kind":"begin"}`:                                                     true,
		`{"v":1,"kind":"note","name":7}`:                                             true,
		server + `,"probe":{},"stream":{},"new":[]}`:                                 true,
		`{"v":2,"kind":"begin"}`:                                                     false,
		`{"v":1}`:                                                                    false,
		`{"v":1,"kind":"server","name":"a"}`:                                         false,
		`{"v":1,"kind":"end","complete":true}`:                                       false,
		server + `,"probe":{"observedAt":"today"}}`:                                  false,
		server + `,"probe":{"requests":1.5}}`:                                        false,
		server + `,"probe":{"tools":[{"name":7}]}}`:                                  false,
		server + `,"score":{"status":"pass","gate":"pass","findings":[]}}`:           true,
		server + `,"score":{"status":"good","gate":"pass","findings":[]}}`:           false,
		server + `,"score":{"status":"pass","gate":"pass","findings":[{"id":"a"}]}}`: false,
	} {
		if err := validate(line); (err == nil) != valid {
			t.Errorf("%s: got %v, want valid=%v", line, err, valid)
		}
	}
}
