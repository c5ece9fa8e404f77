package record

import (
	"cmp"
	"encoding/json"
	"reflect"
	"strings"
	"time"
)

// Schema returns the JSON Schema (2020-12) of one record, stamped with the
// digest of a rule catalog. It is derived from this package's types, and admits
// members and kinds that they do not know.
func Schema(catalogDigest string) json.RawMessage {
	definitions := definitions{}
	root := schema{
		Dialect:       "https://json-schema.org/draft/2020-12/schema",
		Title:         "mcplumb record",
		CatalogDigest: catalogDigest,
		Type:          []string{"object"},
		Required:      []string{"v", "kind"},
		Properties:    map[string]*schema{"v": {Const: encode(Version)}, "kind": {Type: []string{"string"}}},
		Definitions:   definitions,
	}
	for _, body := range []struct {
		kind Kind
		reflect.Type
	}{
		{KindSource, reflect.TypeFor[Source]()},
		{KindServer, reflect.TypeFor[Server]()},
		{KindFrame, reflect.TypeFor[Frame]()},
		{KindEnd, reflect.TypeFor[End]()},
		{KindAttestation, reflect.TypeFor[Attestation]()},
	} {
		root.AllOf = append(root.AllOf, &schema{
			If:   &schema{Properties: map[string]*schema{"kind": {Const: encode(body.kind)}}},
			Then: definitions.describe(body.Type),
		})
	}
	return encode(root)
}

type schema struct {
	Dialect       string             `json:"$schema,omitempty"`
	Title         string             `json:"title,omitempty"`
	CatalogDigest string             `json:"x-ruleCatalogDigest,omitempty"`
	Ref           string             `json:"$ref,omitempty"`
	Type          []string           `json:"type,omitempty"`
	Format        string             `json:"format,omitempty"`
	Encoding      string             `json:"contentEncoding,omitempty"`
	Const         json.RawMessage    `json:"const,omitempty"`
	Enum          json.RawMessage    `json:"enum,omitempty"`
	Required      []string           `json:"required,omitempty"`
	Properties    map[string]*schema `json:"properties,omitempty"`
	Values        *schema            `json:"additionalProperties,omitempty"`
	Items         *schema            `json:"items,omitempty"`
	If            *schema            `json:"if,omitempty"`
	Then          *schema            `json:"then,omitempty"`
	AllOf         []*schema          `json:"allOf,omitempty"`
	AnyOf         []*schema          `json:"anyOf,omitempty"`
	Definitions   definitions        `json:"$defs,omitempty"`
}

// definitions holds the schema of each struct, under its Go name.
type definitions map[string]*schema

func (d definitions) describe(t reflect.Type) *schema {
	if special := specialSchemas[t]; special != nil {
		return special
	}
	switch t.Kind() {
	case reflect.Pointer:
		return d.describe(t.Elem())
	case reflect.Struct:
		d.define(t)
		return &schema{Ref: "#/$defs/" + t.Name()}
	case reflect.Slice:
		return &schema{Type: []string{"array", "null"}, Items: d.describe(t.Elem())}
	case reflect.Map:
		return &schema{Type: []string{"object", "null"}, Values: d.describe(t.Elem())}
	case reflect.String:
		return &schema{Type: []string{"string"}}
	case reflect.Bool:
		return &schema{Type: []string{"boolean"}}
	case reflect.Float64:
		return &schema{Type: []string{"number"}}
	case reflect.Int, reflect.Int64:
		return &schema{Type: []string{"integer"}}
	}
	panic("record: no schema for " + t.String())
}

func (d definitions) define(t reflect.Type) {
	if d[t.Name()] != nil {
		return
	}
	object := &schema{Type: []string{"object"}, Required: requiredMembers[t], Properties: map[string]*schema{}}
	d[t.Name()] = object
	for name, field := range jsonFields(t) {
		property := d.describe(field.Type)
		if field.Type.Kind() == reflect.Pointer && !strings.Contains(field.Tag.Get("json"), ",omit") {
			property = &schema{AnyOf: []*schema{property, {Type: []string{"null"}}}}
		}
		object.Properties[name] = property
	}
}

// jsonFields lists a struct's fields, embedded ones included, by JSON name.
func jsonFields(t reflect.Type) map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.IsExported() && !field.Anonymous && name != "-" {
			fields[cmp.Or(name, field.Name)] = field
		}
	}
	return fields
}

// specialSchemas closes only the sets that verdicts rest on: a later release
// may add to the sets of facts within the same format version.
var specialSchemas = map[reflect.Type]*schema{
	reflect.TypeFor[time.Time]():       {Type: []string{"string"}, Format: "date-time"},
	reflect.TypeFor[json.RawMessage](): {},
	reflect.TypeFor[[]byte]():          {Type: []string{"string"}, Encoding: "base64"},
	reflect.TypeFor[Status]():          {Enum: encode([]Status{StatusPass, StatusWarn, StatusFail, StatusSkipped, StatusUnsupported})},
	reflect.TypeFor[Severity]():        {Enum: encode([]Severity{SeverityFail, SeverityWarn, SeverityInfo})},
	reflect.TypeFor[Transport]():       {Enum: encode([]Transport{TransportHTTP, TransportSSE, TransportAuto, TransportStdio, TransportNone})},
}

// requiredMembers names no fact, since an older capture may lack any of them.
var requiredMembers = map[reflect.Type][]string{
	reflect.TypeFor[Source]():      {"path"},
	reflect.TypeFor[Server]():      {"name", "plan"},
	reflect.TypeFor[Plan]():        {"transport", "digest"},
	reflect.TypeFor[Score]():       {"status", "gate", "findings"},
	reflect.TypeFor[Finding]():     {"id", "severity", "message", "impact", "suggestedFix", "evidence", "fingerprint"},
	reflect.TypeFor[End]():         {"complete", "partial"},
	reflect.TypeFor[Summary]():     {"status", "gate"},
	reflect.TypeFor[Attestation](): {"envelope"},
	reflect.TypeFor[Envelope]():    {"payloadType", "payload", "signatures"},
}
